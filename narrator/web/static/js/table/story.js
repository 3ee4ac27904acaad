// The story beside the table: who told what, with the cards' words picked out.
import { $, capital, dots, fill, h, icon, image } from "../dom.js";
import { face } from "../faces.js";
import { hush, readingAloud, say, speak } from "../voice.js";
import { tile } from "./cards.js";
import { heardBack } from "./wordbox.js";

const LABELS = { mock: "mock", fallback: "stock line" };

/** Words that no real model wrote are always labelled. */
export const sourceLabel = (source) => LABELS[source] && h("span.tag", LABELS[source]);

const turnLabel = (turn, { players }) => (turn.source === "fallback" && players[turn.seat].person ? h("span.tag", "said aloud") : sourceLabel(turn.source));

const words = (turn) => turn.parts.map(({ text, tone }) => (tone ? h("mark", { class: tone === "white" ? "purple" : tone }, text) : text));
export const isTold = (turn) => turn.text && !(turn.kind === "end" && turn.verdict && turn.verdict !== "match");
const isOpening = (turn) => turn.kind === "open" && turn.source === "human";
const identity = (turn) => `${turn.seat} ${turn.kind} ${turn.text}`;

function entry(turn, scene) {
  const player = scene.players[turn.seat];
  if (!isTold(turn)) return h("p.aside", turn.text ? `${player.name} tried an ending that did not fit.` : `${turn.deed}.`);
  if (isOpening(turn)) return h("div.turn", h("div", h("p.teller", "Our opening"), h("p.words", words(turn))));
  const retold = turn.kind === "retell" && (turn.verdict === "mismatch" ? " retold it, and is out" : " retold it");
  const cards = [...turn.cards, ...(turn.link && scene.cards[turn.link] ? [turn.link] : [])];
  return h("div.turn",
    face(player, turn.seat),
    h("div", h("p.teller", player.name, retold, " ", turnLabel(turn, scene)), h("p.words", words(turn))),
    h("span.pictures", cards.map((card) => tile(scene.cards[card]))));
}

function entries(scene) {
  // Once it is over, retellings would only get in the way.
  const turns = scene.view.outcome ? scene.turns.filter((turn) => turn.kind !== "retell") : scene.turns;
  const all = [];
  let story;
  for (const turn of turns) {
    if (isTold(turn) && turn.story !== story) all.push(h("h2", `Story ${(story = turn.story) + 1}`));
    const next = entry(turn, scene);
    // A run of swaps shares a paragraph, or it would push the story out of sight.
    if (next.matches(".aside") && all.at(-1)?.matches(".aside")) all.at(-1).append(" ", next.textContent);
    else all.push(next);
  }
  if (all.length) return all;
  const covered = scene.traits.hides_story && scene.pieces > 0;
  return [h("p.empty", covered ? icon("eye") : image("/art/hero.svg"), covered ? "The story is hidden. Can you remember it?" : "Your story will grow here.")];
}

export function drawStory(scene) {
  $("book").hidden = !scene.traits.tells_story;
  if (!scene.traits.tells_story) return;
  // Leave what is unchanged in place, so that a screen reader announces only what is new.
  const [pages, wanted] = [$("pages"), entries(scene)];
  const shown = [...pages.children];
  const differs = wanted.findIndex((element, index) => element.textContent !== shown[index]?.textContent);
  const same = differs < 0 ? wanted.length : differs;
  for (const stale of shown.slice(same)) stale.remove();
  for (const fresh of wanted.slice(same)) pages.append(fresh);
  if (differs >= 0) pages.scrollTop = pages.scrollHeight;

  const last = scene.turns.findLast(isTold);
  const brief = last && !scene.traits.hides_story && !scene.view.outcome;
  fill($("latest"), brief && [!isOpening(last) && face(scene.players[last.seat], last.seat), h("p", words(last), " ", turnLabel(last, scene))]);
}

// The newest turn stays in sight when the place to write takes some of the room.
new ResizeObserver(() => { $("pages").scrollTop = $("pages").scrollHeight; }).observe($("pages"));

/** Stands where a computer's words are about to appear. */
export const thinking = ({ players, waiting: { seats: [seat] } }) => h("div.turn", face(players[seat], seat), dots());

function read(turn, { players }) {
  const { voice } = players[turn.seat];
  const number = players.slice(0, turn.seat).filter((player) => player.voice).length;
  speak(capital(turn.text), { story: true, teller: voice && !isOpening(turn) ? { manner: voice, number } : null });
}

/** The last turn, or all that shows where the story is finished or is to be remembered. */
export function readSoFar(scene) {
  if (!scene.traits.tells_story) return;
  const told = scene.turns.filter((turn) => isTold(turn) && !(scene.view.outcome && turn.kind === "retell"));
  for (const turn of scene.view.outcome || scene.traits.hides_story ? told : told.slice(-1)) read(turn, scene);
}

export function readNewTurns(before, scene) {
  if (!readingAloud() || !scene.traits.tells_story) return;
  if (!scene.turns.length) return hush();
  if (scene.view.outcome && scene.traits.hides_story) return;
  const heard = new Set(before.turns.map(identity));
  scene.turns.forEach((turn, index) => {
    if (!turn.text && index >= before.turns.length && !scene.traits.hides_story) say(`${turn.deed}.`);
    const saidAloud = turn.source === "fallback" && scene.players[turn.seat].person;
    if (isTold(turn) && !heard.has(identity(turn)) && !heardBack.has(turn.text) && !saidAloud) read(turn, scene);
  });
}
