// Players' faces: a drawing for a storyteller, and a lettered badge for a person.
import { h, image } from "./dom.js";

const BADGES = ["blue", "pink", "green", "yellow", "purple", "red"];

export function face({ name, animal }, seat) {
  if (animal) return image(`/art/teller-${animal}.svg`, "face");
  return h("span.face", { class: BADGES[seat % BADGES.length], "aria-hidden": true }, name === "You" ? "★" : [...name][0]?.toUpperCase());
}
