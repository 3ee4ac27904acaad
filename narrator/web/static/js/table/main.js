// The table page: draws each part from the scene, and keeps the keyboard where the next move is.
import { $, button, dots, fill, h } from "../dom.js";
import { offerDownload } from "../download.js";
import { drafts } from "../kept.js";
import { say } from "../voice.js";
import { composer, draftedMove, shelveDraft } from "./composer.js";
import "./devices.js";
import { celebrate, finale } from "./finale.js";
import { hideButton } from "./hand.js";
import { announce, repeatButton } from "./listening.js";
import { seats } from "./seats.js";
import { follow, game, isOver, moves, path, pick, refresh, retry } from "./session.js";
import { drawStory, readNewTurns, thinking } from "./story.js";
import { stopListening } from "./talk.js";
import { drawTools } from "./tools.js";
import { verdict } from "./verdict.js";

let deskShows = null;
let downloading = false;

/** The parts that are the same in every game, whenever no person is choosing a move. */
function waitingParts({ waiting, players, view, traits, judging, screen }) {
  const who = players[waiting.seats[0]]?.name;
  if (isOver(game.scene)) return { hand: null, prompt: traits.tells_story ? "The end!" : "Well played, everybody!" };
  if (game.trouble?.retry) return { prompt: "The story is waiting." };
  if (waiting.kind === "judge") return { prompt: [judging === "retelling" ? "Checking the retelling" : "Reading the ending", dots()] };
  if (waiting.kind === "ruling") return { prompt: players.length > 1 ? "What does everybody think?" : "What do you think?" };
  if (traits.races) return {};
  if (!screen.asked && waiting.kind !== "computer") return { prompt: [`It is ${who === "You" ? "your" : `${who}'s`} turn`, dots()], offers: null };
  if (waiting.kind === "computer") return { prompt: [`${who} is thinking`, dots()] };
  if (waiting.kind !== "move" || view.seat !== null) return {};
  const reveal = () => {
    game.revealed = waiting.seats[0];
    refresh();
  };
  return { prompt: `${who} is next. Everybody else, look away!`, offers: button("Show my cards", reveal, { style: "go", picture: "eye", "data-next": true, "data-say": "Tap the eye to see your cards." }) };
}

function drawDesk(scene) {
  const { move } = game.picked;
  const busy = scene.waiting.kind === "computer" && !game.trouble;
  const shows = `${scene.version} ${move?.index} ${busy} ${scene.screen.asked}`;
  if (shows === deskShows) return;
  deskShows = shows;
  if (!document.querySelector("dialog[open]")) stopListening();
  if (!move && scene.moves.length) shelveDraft();
  if (!scene.traits.tells_story) return;
  fill($("desk"), move && composer(move), scene.opinion && verdict(scene), isOver(scene) && finale(scene), busy && thinking(scene));
}

/** Redrawing drops the focus. Put it on what comes next, unless the player has moved it elsewhere. */
function guideFocus() {
  const focused = document.activeElement;
  if (document.querySelector("dialog[open]") || focused.closest("#desk, #alerts") || focused.matches("[data-next]")) return;
  const next = ["#desk", "#stage", "#hand", "#offers"].map((part) => document.querySelector(`${part} [data-next]`)).find(Boolean);
  if (!next) return;
  next.focus({ preventScroll: true });
  (next.closest("#desk, .board, .tray") ?? next).scrollIntoView({ block: "nearest", behavior: "smooth" });
}

game.draw = () => {
  const { scene } = game;
  const parts = { ...game.drawing.draw(scene, game.picked), ...waitingParts(scene) };
  document.body.dataset.game = scene.game;
  document.body.dataset.waiting = scene.waiting.kind;
  document.body.dataset.version = scene.version;
  if (!scene.screen.seats.length && scene.screen.overlooked) parts.hand = null; // more room for the board
  document.body.classList.toggle("handless", !parts.hand);
  drawTools();
  fill($("seats"), seats(scene));
  fill($("stage"), parts.stage);
  fill($("hand"), parts.hand);
  fill($("offers"), parts.offers, hideButton(scene), !scene.traits.races && repeatButton());
  const prompt = h("p", parts.prompt);
  if (prompt.textContent !== $("prompt").textContent) fill($("prompt"), [...prompt.childNodes]);
  drawStory(scene);
  drawDesk(scene);
  guideFocus();
  announce();
  game.before = scene;
  if (scene.needs_download && !downloading) {
    downloading = true;
    offerDownload($("download"), "play");
  }
};

game.onmove = (before) => {
  const choices = moves((move) => move.kind !== "give-up");
  const move = draftedMove() ?? (choices.length === 1 && choices[0].task && !choices[0].spaces.length ? choices[0] : null);
  if (move) game.picked = { card: move.cards[0], move, unasked: choices.length === 1 || move.index === game.scene.returned?.move };
  game.drawing.onmove?.(before);
  if (!before) return;
  readNewTurns(before, game.scene);
  if (!isOver(game.scene) || isOver(before)) return;
  drafts.forget(path);
  celebrate(game.scene);
};

game.ontrouble = () => {
  const { trouble } = game;
  fill($("trouble"), trouble && h("div.panel.stack",
    h("h2", trouble.retry ? "The storyteller got stuck" : "The game is paused"),
    h("p", trouble.message),
    trouble.retry && h("div.row", button("Try again", retry, { style: "go", picture: "again" }), h("span.quiet", "Nothing is lost."))));
  $("trouble").querySelector("button")?.focus();
  if (trouble) say("The story is stuck. Ask a grown-up.");
  if (game.scene) game.draw();
};

addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.key === "Escape" && game.picked.card && moves().length > 1) pick({});
  const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const group = event.target.matches("button") && event.target.closest(".hand, .board");
  if (!step || !group) return;
  const buttons = [...group.querySelectorAll("button")];
  buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  event.preventDefault();
});

import(`../games/${document.querySelector("main").dataset.home}.js`).then((drawing) => {
  game.drawing = drawing;
  document.body.classList.toggle("beside-seats", Boolean(drawing.besideSeats));
  follow();
});
