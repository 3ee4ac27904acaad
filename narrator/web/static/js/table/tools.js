// The bar along the top: hint, undo, reading aloud and how to play.
import { $, button, capital, confirmFirst, dialog, fill, h, toast } from "../dom.js";
import { canSpeak, hush, onVoices, readingAloud, setReadingAloud } from "../voice.js";
import { hasUntoldWords, offerIdeas } from "./composer.js";
import { scoreTable } from "./finale.js";
import { announceAfresh } from "./listening.js";
import { ask, game, isOver, moves, pick, send } from "./session.js";

const KEYS = "Keys: Tab and the arrows move, Enter chooses, and Esc puts a card back.";

async function hint() {
  if (game.picked.move) return offerIdeas();
  const reply = await ask("hint");
  if (!reply) return;
  pick({ hint: moves()[reply.move] });
  toast(`${reply.reason} Follow the star!`, { secret: true });
}

const holdsCard = ({ move, unasked }) => Boolean(move) && !unasked;

function undo() {
  hush();
  const takeBack = () => send("undo");
  if (holdsCard(game.picked)) pick({});
  else if (isOver(game.scene)) confirmFirst("Take back the end of the game?", "The result and the storybook go away until you finish it again.", "Take it back", takeBack, "Keep the ending");
  else if (hasUntoldWords()) confirmFirst("Take back the turn before?", "The words that you are writing now will wait for you.", "Take it back", takeBack, "Go on writing");
  else takeBack();
}

function toggleReading() {
  if (!canSpeak()) return toast("This browser has no English voice that runs on this device, so it cannot read aloud.");
  setReadingAloud(!readingAloud());
  announceAfresh();
  game.draw();
}

function howToPlay() {
  const { scene } = game;
  dialog(`How to play ${scene.title}`, [
    h("ol", { tabindex: -1, autofocus: true }, scene.how_to_play.map((rule) => h("li", rule))),
    Object.entries(scene.options).map(([name, help]) => h("p", h("b", `${capital(name.replaceAll("-", " "))}: `), help)),
    scene.series?.points.length > 0 && scoreTable(scene),
    h("p.quiet", game.drawing.keys ?? KEYS),
  ], (close) => button("Got it!", close, { style: "go", picture: "tick" }));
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
    button("Undo", undo, { picture: "undo", disabled: !scene.can_undo && !holdsCard(picked) }),
    button("Read aloud", toggleReading, { picture: "speak", "aria-pressed": readingAloud() }),
    button("How to play", howToPlay, { picture: "help" }));
}

onVoices(() => game.scene && game.draw());
