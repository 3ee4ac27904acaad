// With read-aloud on, everything that a child who cannot read needs is spoken.
// An element asks to be spoken with `data-say`, which holds the words to say if they are not its text.
import { $, button } from "../dom.js";
import { answer, hush, readingAloud, say } from "../voice.js";
import { game } from "./session.js";
import { readSoFar } from "./story.js";

let announced = null;

const wordsOf = (element) => element.dataset.say || element.textContent;
export const sayings = (root) => [...root.querySelectorAll("[data-say]")].map(wordsOf).filter(Boolean);

/** Whether somebody within earshot must not learn what this hand holds. */
const handIsSecret = ({ players, view }) => players.filter(({ person }) => person).length > 1 && !view.hands?.length;

/** Nothing said at the table gives a hidden card away. */
function discreet(text) {
  const { scene } = game;
  if (!handIsSecret(scene)) return text;
  const named = scene.view.hand.map((card) => scene.cards[card].name).filter((name) => text.toLowerCase().includes(name.toLowerCase()));
  if (!named.length) return text;
  return game.picked.card ? "Tap something that glows, or a yellow button." : "Pick a card that glows.";
}

function instructions() {
  const [desk, stage] = [sayings($("desk")), sayings($("stage"))];
  return desk.length ? desk : [...stage, discreet($("prompt").textContent), ...sayings($("offers")), ...sayings($("hand"))];
}

/** Say what the screen asks, once for each thing that it asks. */
export function announce() {
  if (!readingAloud()) return;
  if (announced === null) readSoFar(game.scene);
  const asked = instructions();
  const { moment } = game.scene;
  const said = announced?.moment === moment && announced.move === game.picked.move?.index ? announced.asked : [];
  // Whatever changes while she is telling is spoken by the place that changes it.
  if (!(game.picked.move && said.length)) say(asked.filter((text) => !said.includes(text)));
  announced = { moment, move: game.picked.move?.index, asked };
}

export function announceAfresh() {
  hush();
  announced = null;
  announce();
}

export const repeatButton = () => readingAloud() && button("Hear it again", announceAfresh, { picture: "speak", style: "again" });

addEventListener("click", ({ target }) => {
  const card = target.closest("[data-card]");
  const secret = card?.closest("#hand, .drawn") && handIsSecret(game.scene);
  if (card || target.closest("button, .space")) answer(card && !secret && card.dataset.card !== "?" ? card.dataset.card : "");
}, true);

addEventListener("shown", ({ detail: element }) => {
  if (element.matches(".toast")) {
    const secret = game.scene?.moves.length && handIsSecret(game.scene) && element.matches(".private");
    return say(secret ? "Look for the cards that glow, or the star." : element.textContent);
  }
  element.addEventListener("close", hush);
  const asked = sayings(element);
  if (element.matches(".private") && handIsSecret(game.scene)) return say("Are you sure? Tap the tick for yes, or the cross for no.");
  return say(asked.length ? asked : [...element.querySelectorAll("h2, li, p:not(.quiet)")].map((part) => part.textContent));
});
