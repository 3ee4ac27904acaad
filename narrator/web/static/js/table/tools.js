// The bar along the top: hint, undo, reading aloud and how to play.
import { $, button, capital, dialog, fill, h, toast } from "../dom.js";
import { canSpeak, hush, onVoices, readingAloud, setReadingAloud } from "../voice.js";
import { offerIdeas } from "./composer.js";
import { scoreTable } from "./finale.js";
import { ask, game, moves, pick, send } from "./session.js";
import { readLastTurn } from "./story.js";

const KEYS = "Keys: Tab and the arrows move, Enter chooses, and Esc puts a card back.";

async function hint() {
  if (game.picked.move) return offerIdeas();
  const reply = await ask("hint");
  if (!reply) return;
  pick({ hint: moves()[reply.move] });
  toast(`${reply.reason} Follow the star!`);
}

function undo() {
  hush();
  send("undo");
}

function toggleReading() {
  if (!canSpeak()) return toast("This browser has no English voice that runs on this device, so it cannot read aloud.");
  setReadingAloud(!readingAloud());
  if (readingAloud()) readLastTurn(game.scene);
  drawTools();
}

function howToPlay() {
  const { scene } = game;
  dialog(`How to play ${scene.title}`, [
    h("ol", { tabindex: -1, autofocus: true }, scene.how_to_play.map((rule) => h("li", rule))),
    Object.entries(scene.options).map(([name, help]) => h("p", h("b", `${capital(name.replaceAll("-", " "))}: `), help)),
    scene.series?.points.length > 0 && scoreTable(scene),
    h("p.quiet", game.drawing.keys ?? KEYS),
  ], (close) => button("Got it!", close, { style: "go" }));
}

export function drawTools() {
  const { scene, picked } = game;
  const { series } = scene;
  const canHint = scene.moves.length > 0 && picked.move?.task.kind !== "retelling";
  const notes = [series && `game ${scene.game_number} of ${series.length}`, scene.mock && "mock model"].filter(Boolean);
  document.title = `${scene.title} · Story Narrator`;
  fill($("title"), scene.title, " ", h("small", notes.join(" · ")));
  fill($("tools"),
    !scene.traits.races && button("Hint", hint, { picture: "hint", disabled: !canHint }),
    button("Undo", undo, { picture: "undo", disabled: !scene.can_undo }),
    button("Read aloud", toggleReading, { picture: "speak", "aria-pressed": readingAloud() }),
    button("How to play", howToPlay, { picture: "help" }));
}

onVoices(() => game.scene && drawTools());
