// The page's copy of the game, kept in step with the server.
import { get, post, sleep } from "../api.js";
import { button, dialog, h, toast } from "../dom.js";
import { cardFace } from "./cards.js";

export const path = location.pathname.replace(/\/$/, "");

export const game = {
  /** The game's own module in ../games. Its `draw(scene, picked)` gives `{ stage, hand, prompt, offers }`. */
  drawing: null,
  /** What the server last said. */
  scene: null,
  /** What is on the screen, until it is drawn again. New cards are those that it lacks. */
  before: null,
  /** Choices made on this page and not yet sent. Emptied whenever the game moves on. */
  picked: {},
  /** The person who asked to see their hand on a shared screen. */
  revealed: null,
  /** The seats whose devices have gone quiet. */
  asleep: [],
  trouble: null,
  draw: () => {},
  onmove: () => {},
  ontrouble: () => {},
  onpulse: () => {},
};

const PATIENCE = 10000;

let sending = false;
let requests = 0;
let movedAt = 0;

export async function refresh() {
  const request = ++requests;
  const scene = await get(game.revealed === null ? path : `${path}?seat=${game.revealed}`, PATIENCE);
  if (request !== requests) return;
  const before = game.scene;
  game.scene = scene;
  if (scene.view.seat === null || scene.traits.races) game.revealed = null;
  if (before?.version !== scene.version || before.view.seat !== scene.view.seat || `${before.screen.away}` !== `${scene.screen.away}`) {
    game.picked = {};
    movedAt = performance.now();
    game.onmove(before);
  }
  game.draw();
}

export function pick(choices) {
  game.picked = choices;
  game.draw();
}

/** Ask about this moment of the game. Resolves to null if it is refused, or if the game moves on meanwhile. */
export async function ask(what, body = {}) {
  const { version } = game.scene;
  try {
    const reply = await post(`${path}/${what}`, { version, ...body });
    return version === game.scene.version ? reply : null;
  } catch (error) {
    if (version === game.scene.version) toast(error.message);
    return null;
  }
}

/** While the body has `data-sending`, what the page shows is about to be replaced. */
function setSending(on) {
  sending = on;
  document.body.toggleAttribute("data-sending", on);
}

/** Change the game. Resolves to the server's reply, or to null if nothing was done. */
export async function send(what, body = {}) {
  if (sending) return null;
  setSending(true);
  try {
    const reply = await post(`${path}/${what}`, { version: game.scene.version, ...body }, PATIENCE);
    await refresh();
    return reply;
  } catch (error) {
    toast(error.message);
    if (error.status === 409) await refresh().catch(() => {});
    return null;
  } finally {
    setSending(false);
  }
}

// The second half of a double click, or a held key, would land on whatever the first half brought up.
addEventListener("click", (event) => {
  if (event.detail > 1 && (sending || performance.now() - movedAt < 600)) {
    event.stopPropagation();
    event.preventDefault();
  }
}, true);
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") {
    event.stopPropagation();
    event.preventDefault();
  }
}, true);

async function check() {
  let trouble = null;
  try {
    const pulse = await get(`${path}/pulse`, PATIENCE);
    const { version, error, away } = pulse;
    game.onpulse(pulse);
    if ((version !== game.scene?.version || `${away}` !== `${game.scene.screen.away}`) && !sending) await refresh();
    if (error) trouble = { message: error, retry: true };
  } catch (error) {
    // The seat was taken away, or has gone on to the next deal. The join page knows which.
    if (error.status === 401) return location.replace("/join");
    trouble = { message: error.message, retry: false };
  }
  if (trouble?.message !== game.trouble?.message) {
    game.trouble = trouble;
    game.ontrouble();
  }
}

export async function retry() {
  game.trouble = null;
  game.ontrouble();
  await send("retry");
}

/** Follow the computers, and any other tab, for as long as the page is open. */
export async function follow() {
  for (let checkedAt = -Infinity; ; await sleep(100)) {
    const busy = ["computer", "judge"].includes(game.scene?.waiting.kind) && !game.trouble;
    if ((document.hidden && game.scene) || performance.now() - checkedAt < (busy ? 200 : game.scene?.screen.alone === false ? 400 : 1000)) continue;
    await check();
    checkedAt = performance.now();
  }
}

export const isOver = ({ waiting }) => waiting.kind === "over" || waiting.kind === "next-game";

/** The moves on offer that pass `test`, each with the `index` that the server knows it by. */
export const moves = (test = () => true) => game.scene.moves.map((move, index) => ({ ...move, index })).filter(test);

/** Play a move, or first open the place to write its words. */
export async function begin(move) {
  if (move.task) return pick({ hint: game.picked.hint, card: move.cards[0], move });
  const reply = await send("play", { move: move.index });
  // The hand has gone out of sight before its owner saw what came into it.
  if (reply?.drew && game.scene.view.seat !== move.seat) {
    dialog("Your new card", h("div.row.centred.drawn", reply.drew.map((card) => cardFace(card))), (close) => button("Hide it", close, { style: "go", picture: "hide" }));
  }
}
