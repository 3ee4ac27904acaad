// Continue the Story: one colour, one story, laid in a row.
import { button, capital, count, h } from "../dom.js";
import { cardFace, row, tile } from "./cards.js";
import { banner, colourButtons } from "./colours.js";
import { hand } from "./hand.js";
import { yourTurn } from "./seats.js";
import { begin, game, moves, pick } from "./session.js";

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

function prompt(scene, picked) {
  const { phase, colour } = scene.view;
  if (picked.move) return "Now tell your part of the story.";
  if (picked.card) return "Which colour is your jolly?";
  if (phase === "lead") return `${yourTurn(scene)} Begin a new story with any card.`;
  if (phase === "last-call") return `Last call! Play your jolly to take the ${colour} story.`;
  return `${yourTurn(scene)} Go on with a ${colour} card${moves(({ invents }) => invents).length ? " or your jolly" : ""}.`;
}

export function continueGame(scene, picked) {
  const using = (card) => moves((move) => move.cards[0] === card);
  const choose = (card) => (using(card).length > 1 ? pick({ hint: picked.hint, card }) : begin(using(card)[0]));
  const keep = (pass) => button("Keep my jolly", () => begin(pass), { style: picked.hint?.index === pass.index ? "hinted" : "" });
  return {
    stage: stage(scene, picked),
    hand: hand(scene.view.hand, {
      playable: (card) => using(card).length > 0,
      choose,
      whyNot: ({ name, tone }) => `The ${name} is ${tone}, and this story is ${scene.view.colour}.`,
      next: !picked.card,
    }),
    prompt: scene.moves.length > 0 && prompt(scene, picked),
    offers: picked.card && !picked.move ? colourButtons(using(picked.card), begin) : moves(({ kind }) => kind === "pass").map(keep),
  };
}
