// Pizza!: the pile, the call, and a place for each person to slap.
import { button, capital, count, dots, h } from "../dom.js";
import { face } from "../faces.js";
import { hush, readingAloud, speak } from "../voice.js";
import { backs, cardBack, cardFace, heap } from "./cards.js";
import { banner, colourButtons } from "./colours.js";
import { finale } from "./finale.js";
import { Race, SECONDS, cardOf } from "./race.js";
import { game, isOver, moves, pick, send } from "./session.js";

/** Far apart, for people who share a keyboard. One person alone has the space bar. */
const KEYS = ["a", "l", "v", "p", "q", "m"];
const PEEK_MILLISECONDS = 1800;

const people = ({ players }) => players.flatMap(({ person }, seat) => (person ? [seat] : []));
const keyOf = (scene, seat) => (people(scene).length === 1 ? " " : KEYS[people(scene).indexOf(seat)]);
const callOf = (scene) => scene.turns.findLast(({ kind }) => kind === "call");

function startRace() {
  pick({ race: new Race(game.scene) });
  if (!readingAloud()) return;
  hush();
  speak(callOf(game.scene).text);
}

async function call(move, picture) {
  if ((await send("play", { move: move.index, picture })) && game.scene.waiting.kind === "race") startRace();
}

const slapped = (scene, seat, card, said) => heap([cardFace(card)], [h("b", scene.players[seat].name), h("br"), said], "small");

/** The last call that was settled: its card, who slapped, and who took the pile. */
function lastRound(scene) {
  const settled = scene.view.phase === "race" ? scene.turns.slice(0, -1) : scene.turns;
  const from = settled.findLastIndex(({ kind }) => kind === "call");
  if (from < 0) return [h("div.mat", heap(backs(scene.view.stack), "Watch for your colour!"))];
  const [called, ...rest] = settled.slice(from);
  const won = rest.find(({ kind }) => kind === "collect");
  const slaps = rest.filter(({ kind }) => kind === "slap");
  const news = won ? `${scene.players[won.seat].name} won ${count(won.collected, "card")}!` : slaps.length ? "Nobody named it. The pile stays." : "Nobody slapped. The pile grows!";
  return [
    h("p.banner", { class: won ? "yellow" : "white", id: "news" }, won && face(scene.players[won.seat], won.seat), news),
    h("div.mat.settled",
      heap([cardFace(scene.cards[called.cards[0]])], "The last call", "small"),
      slaps.map(({ seat, cards, named, text }) => slapped(scene, seat, scene.cards[cards[0]], named ? `“${text}”` : "no name"))),
  ];
}

function calledCard(scene, race) {
  const { view, cards } = scene;
  const mine = [...(race?.claims ?? [])].filter(([, claim]) => claim.word !== undefined);
  return [
    banner(view.colour, `${callOf(scene).text} ${capital(view.colour)}!`),
    h("div.mat.coloured", { class: view.colour },
      heap([...backs(view.pile.length - 1), cardFace(cards[view.top])], `${count(view.pile.length, "card")} to win`),
      race?.rivals.map(({ seat, card, named }) => slapped(scene, seat, card, named ? "slapped!" : "no name")),
      mine.map(([seat, { card, word }]) => slapped(scene, seat, card, `“${capital(word)}!”`))),
    race?.timed && h("div.clock", h("i", { "--seconds": `${SECONDS}s`, "--gone": `${-race.elapsed}s` })),
  ];
}

function naming(race, { card, names }) {
  const unnamed = cardFace({ ...card, name: "?" }, { "aria-label": card.name });
  const options = names.map((word, index) => h("button.button.go", { type: "button", onclick: () => race.name(word), "data-key": word, "data-name": index + 1 },
    h("kbd", { "aria-hidden": true }, index + 1), word));
  // The focus goes to the group, so that a second press of the slap key names nothing.
  return [unnamed, h("div.row.names", { role: "group", "aria-label": "Name your picture", tabindex: -1, "data-next": true, "data-key": "names" }, options)];
}

async function peek(seat) {
  const { picked } = game;
  const peeked = { seat, card: await cardOf(seat) };
  picked.peeked = peeked;
  game.draw();
  setTimeout(() => {
    if (picked.peeked === peeked) delete picked.peeked;
    game.draw();
  }, PEEK_MILLISECONDS);
}

function racer(scene, { race, peeked }, seat) {
  const { view, players, waiting } = scene;
  const { name } = players[seat];
  const shared = people(scene).length > 1;
  const label = shared && h("b", name);
  if (!view.hand_sizes[seat]) return shared && h("div.racer", label, h("p", view.dealer === seat ? "Dealing" : "No card"));
  if (race?.naming === seat) return h("div.racer", label, naming(race, race.claims.get(seat)));
  const card = view.seat === seat ? scene.cards[view.hand[0]] : peeked?.seat === seat && peeked.card;
  const key = keyOf(scene, seat);
  const whose = (words) => (shared ? { "aria-label": `${words}: ${name}`, "data-key": `${words} ${seat}` } : {});
  const answering = race?.canAnswer(seat);
  return h("div.racer", label,
    card ? cardFace(card, answering ? { onclick: () => race.slap(seat), tabindex: -1 } : {}) : cardBack(),
    h("div.row",
      answering && h("button.button.go.big.slap", { type: "button", onpointerdown: () => race.slap(seat), onclick: () => race.slap(seat), "data-key": "slap", "data-next": !shared, ...whose("Slap!") },
        "Slap!", h("kbd", { "aria-hidden": true }, key === " " ? "space" : key.toUpperCase())),
      answering && button("Not mine", () => race.hold(seat), whose("Not mine")),
      shared && waiting.kind === "race" && !race?.claims.has(seat) && button("Peek", () => peek(seat), { picture: "eye", ...whose("Peek") }),
      shared && !race && h("kbd", key.toUpperCase())));
}

function dealing(scene, picked) {
  const options = moves();
  const go = { style: "go big", "data-next": true, "aria-describedby": "news" };
  const { name } = scene.players[scene.view.dealer];
  if (!options[0].invents) return { prompt: `${name === "You" ? "You are" : `${name} is`} the dealer.`, offers: button("Turn a card!", () => call(options[0]), go) };
  picked.word ??= h("input", { type: "text", maxlength: 40, placeholder: "pizza", "aria-label": "What does the jolly show?", "data-key": "word" });
  return {
    stage: h("div.mat", heap([cardFace(scene.cards[scene.view.top])], "The jolly!")),
    prompt: `${name} turned up the jolly. Give it a word and a colour.`,
    offers: [h("div", picked.word), colourButtons(options, (move) => call(move, picked.word.value.trim() || "pizza"))],
  };
}

export function pizzaGame(scene, picked) {
  if (isOver(scene)) return { stage: h("div.panel", finale(scene)) };
  const { waiting, view } = scene;
  const { race } = picked;
  const showing = race || (waiting.kind === "computer" && view.phase === "race");
  const parts = { stage: showing ? calledCard(scene, race) : lastRound(scene), hand: people(scene).map((seat) => racer(scene, picked, seat)) };
  if (waiting.kind === "move") return { ...parts, ...dealing(scene, picked) };
  if (waiting.kind === "computer") return { ...parts, prompt: [showing ? "Who will be quickest" : `${scene.players[view.dealer].name} is dealing`, dots()] };
  if (!race) {
    const ready = button("Ready!", startRace, { style: "go big", "data-next": true, "aria-describedby": "news" });
    return { ...parts, prompt: `${count(view.stack + 1, "card")} to go.`, offers: ready };
  }
  const asked = race.naming === undefined ? `${callOf(scene).text} Slap if your card is ${view.colour}.` : "What is your picture called?";
  return { ...parts, prompt: asked };
}

addEventListener("keydown", (event) => {
  const { race } = game.picked;
  if (!race || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  // The space bar still presses any other button that has the focus.
  if (key === " " && event.target.matches("button:not(.slap), a")) return;
  const seat = people(game.scene).find((each) => keyOf(game.scene, each) === key);
  if (seat !== undefined) {
    event.preventDefault();
    if (!event.repeat) race.slap(seat);
  } else if (/^[1-3]$/.test(key)) {
    document.querySelector(`[data-name="${key}"]`)?.click();
  }
});
