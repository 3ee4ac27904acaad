// Cards, large and small.
import { h, image } from "../dom.js";

const COLOURS = ["blue", "yellow", "green", "pink"];

export const shape = (tone) => image(`/art/shape-${tone}.svg`, "shape");

export const describe = ({ name, tone }) => (COLOURS.includes(tone) ? `${name}, ${tone}` : name);

const picture = (card) => [image(card.picture, "picture"), shape(card.tone)];

/** A card with its name. With `onclick` it is a button. */
export function cardFace(card, { marks = [], ...attributes } = {}) {
  const kind = attributes.onclick ? { type: "button" } : { role: "img" };
  return h(attributes.onclick ? "button.card" : "div.card",
    { "aria-label": describe(card), class: [card.tone, ...marks], "data-card": card.name, ...kind, ...attributes },
    picture(card), h("span.name", { "--letters": Math.max(...card.name.split(/[ -]/).map((word) => word.length)) }, card.name));
}

export const cardBack = () => h("div.card.back", image("/art/back.svg", "picture"));

export const tile = (card) => h("span.tile", { class: card.tone, role: "img", "aria-label": describe(card), title: card.name, "data-card": card.name }, picture(card));

/** A pile with its caption. The last card is on top. */
export function heap(cards, caption, ...marks) {
  for (const covered of cards.slice(0, -1)) covered.setAttribute("aria-hidden", "true");
  return h("figure.heap", { class: marks }, h("div", cards.slice(-3)), h("figcaption", caption));
}

export const backs = (number) => Array.from({ length: Math.min(number, 3) }, cardBack);

/** Cards side by side on a mat, smaller the more there are. */
export function row(cards, colour, empty) {
  const size = cards.length > 18 ? "packed" : cards.length > 4 && "crowded";
  return h("div.mat", { class: [size, colour, colour && "coloured"] }, cards.length ? cards : h("p", empty));
}
