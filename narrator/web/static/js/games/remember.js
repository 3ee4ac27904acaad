// Remember the Story: only the top card shows, and the story is covered up for a retelling.
import { button, count, h } from "../dom.js";
import { readingAloud } from "../voice.js";
import { backs, cardFace, heap, row } from "../table/cards.js";
import { asking, yourTurn } from "../table/seats.js";
import { game, send } from "../table/session.js";

function stage({ view, cards }) {
  const face = (card) => cardFace(cards[card].kind === "jolly" && view.invented ? { ...cards[card], name: view.invented } : cards[card],
    { marks: [card === view.top && game.before && game.before.view.top !== card && "new"] });
  if (view.story.length) {
    return [
      row(view.story.map(face)),
      view.waiting && !view.outcome && heap([face(view.top)], "The new card", "small"),
    ];
  }
  const under = view.length - (view.waiting ? 0 : 1);
  return h("div.mat",
    heap(backs(view.stack), `${view.stack} left`, "small"),
    heap([...backs(under), face(view.top)], under ? `${count(under, "picture")} underneath` : "The first card"));
}

export const besideSeats = true;

export const isOut = ({ view }, seat) => view.out.includes(seat);
export const standing = (scene, seat) => (isOut(scene, seat) ? "out" : "still in");

export function draw(scene, picked) {
  const parts = { stage: stage(scene) };
  if (scene.waiting.kind === "listen") {
    parts.prompt = `${yourTurn(scene)} ${readingAloud() ? "Listen to" : "Read"} the story, then hide it and tell it back.`;
    parts.offers = button("I'm ready: hide it!", () => send("ready"), { style: "go", picture: "hide", "data-next": true, "data-say": "Tap the closed eye when you are ready." });
  } else if (picked.move) {
    parts.prompt = scene.pieces ? scene.prompt.question : asking(scene);
  }
  return parts;
}
