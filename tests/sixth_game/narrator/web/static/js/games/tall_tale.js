// Tall Tale: the cards told, in a row.
import { cardFace, row } from "../table/cards.js";
import { hand } from "../table/hand.js";
import { asking } from "../table/seats.js";
import { begin, moves } from "../table/session.js";

export function draw(scene) {
  const using = (card) => moves((move) => move.cards[0] === card)[0];
  return {
    stage: row(scene.view.told.map((card) => cardFace(scene.cards[card])), null, "No boasts yet."),
    hand: hand(scene.view.hand, { playable: (card) => Boolean(using(card)), choose: (card) => begin(using(card)) }),
    prompt: scene.prompt && asking(scene),
  };
}
