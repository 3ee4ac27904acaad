// The colour of a story or a call, and choosing one for the jolly.
import { capital, h } from "../dom.js";
import { shape } from "./cards.js";

export const banner = (colour, text) => h("p.banner", { class: colour }, shape(colour), text);

export const colourButtons = (options, choose) => options.map((move) =>
  h("button.button.coloured", { type: "button", class: move.colour, onclick: () => choose(move), "data-next": true, "data-key": move.colour },
    shape(move.colour), capital(move.colour)));
