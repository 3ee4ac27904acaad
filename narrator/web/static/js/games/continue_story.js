// Continue the Story: one colour, one story, laid in a row.
import { button, capital, count, h } from "../dom.js";
import { cardFace, row, tile } from "../table/cards.js";
import { banner, colourButtons } from "../table/colours.js";
import { hand } from "../table/hand.js";
import { asking } from "../table/seats.js";
import { begin, game, moves, pick } from "../table/session.js";

function stage({ view, cards, players }, picked) {
  const last = view.stories.at(-1);
  // A finished story stays on the table until the next one begins.
  const collected = !view.story.length && !picked.move && last;
  const laid = collected ? last.cards : [...view.story, ...(picked.move?.cards ?? [])];
  const colour = collected ? last.colour : view.colour ?? picked.move?.colour ?? cards[laid[0]]?.tone;
  const face = (card) => cardFace(cards[card].kind === "jolly" && view.invented ? { ...cards[card], name: view.invented } : cards[card],
    { marks: [game.before && !collected && !game.before.view.story.includes(card) && "new"] });
  const shownHand = (held, seat) => seat !== view.seat && held.length > 0 && h("li", h("b", players[seat].name), held.map((card) => tile(cards[card])));
  return [
    colour && banner(colour, collected ? `${players[last.seat].name} collected ${count(laid.length, "card")}` : `${capital(colour)} story`),
    row(laid.map(face), colour, "The first card begins a story, and gives it its colour."),
    view.hands.length > 0 && h("ul.shown-hands", { "aria-label": "The other hands" }, view.hands.map(shownHand)),
  ];
}

export const besideSeats = true;

export const standing = ({ view }, seat) => `${count(view.hand_sizes[seat], "card")} · ${view.scores[seat]} won`;

export function draw(scene, picked) {
  const using = (card) => moves((move) => move.cards[0] === card);
  const choose = (card) => (using(card).length > 1 ? pick({ hint: picked.hint, card }) : begin(using(card)[0]));
  const keep = (pass) => button("Keep my jolly", () => begin(pass), { style: picked.hint?.index === pass.index ? "hinted" : "", picture: "hide" });
  return {
    stage: stage(scene, picked),
    hand: hand(scene.view.hand, {
      playable: (card) => using(card).length > 0,
      choose,
      next: !picked.card,
    }),
    prompt: scene.moves.length > 0 && (picked.move ? "Now tell your part of the story." : picked.card ? "Which colour is your jolly?" : asking(scene)),
    offers: picked.card && !picked.move ? colourButtons(using(picked.card), begin) : moves(({ kind }) => kind === "pass").map(keep),
  };
}
