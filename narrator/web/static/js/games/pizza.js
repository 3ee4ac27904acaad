// Pizza!: the pile, the call, and a place for each person to slap.
import { button, capital, count, dots, h, listed } from "../dom.js";
import { face } from "../faces.js";
import { answer } from "../voice.js";
import { backs, cardFace, heap } from "../table/cards.js";
import { banner, colourButtons } from "../table/colours.js";
import { finale } from "../table/finale.js";
import { RaceApart } from "./pizza/apart.js";
import { Race } from "./pizza/race.js";
import { racers } from "./pizza/racers.js";
import { game, isOver, moves, send } from "../table/session.js";

/** The version of the game at which each spoken instruction was first given. Once is enough. */
const explained = {};

const callOf = (scene) => scene.turns.findLast(({ kind }) => kind === "call");

function showCall() {
  answer("");
  game.draw();
}

function startRace() {
  game.picked = { race: new Race(game.scene, showCall) };
  game.picked.race.begin();
}

/** Several screens follow a call together. A person who deals says when, so those who watched are ready. */
export function onmove(before) {
  const { scene } = game;
  if (scene.screen.alone || scene.waiting.kind !== "race") return;
  const watched = before?.waiting.kind === "move" && before.version + 1 === scene.version && !game.trouble;
  game.picked = { race: new RaceApart(scene, showCall, watched) };
  game.picked.race.begin();
}

async function call(move, picture) {
  if ((await send("play", { move: move.index, picture })) && game.scene.waiting.kind === "race" && game.scene.screen.alone) startRace();
}

const slapped = (scene, seat, card, said) => heap([cardFace(card)], [h("b", scene.players[seat].name), h("br"), said], "small");

/** The last call that was settled: its card, who slapped, and who took the pile. */
function lastRound(scene) {
  const settled = scene.view.phase === "race" ? scene.turns.slice(0, -1) : scene.turns;
  const from = settled.findLastIndex(({ kind }) => kind === "call");
  if (from < 0) {
    return [h("p.banner.white", { id: "news", "data-say": true }, "Watch for your colour!"), h("div.mat", heap(backs(scene.view.stack), "The stack")), h("div.clock")];
  }
  const [called, ...rest] = settled.slice(from);
  const won = rest.find(({ kind }) => kind === "collect");
  const slaps = rest.filter(({ kind }) => kind === "slap");
  const stays = (words) => (isOver(scene) ? "" : words);
  const news = won ? `${scene.players[won.seat].name} won ${count(won.collected, "card")}!` : slaps.length ? `Nobody named it.${stays(" The pile stays.")}` : `Nobody slapped.${stays(" The pile grows!")}`;
  return [
    h("p.banner", { class: won ? "yellow" : "white", id: "news", "data-say": news }, won && face(scene.players[won.seat], won.seat), news),
    h("div.mat",
      heap([cardFace(scene.cards[called.cards[0]])], "The last call", "small"),
      slaps.map(({ seat, cards, named, text }) => slapped(scene, seat, scene.cards[cards[0]], named ? `“${text}”` : "no name"))),
    h("div.clock"),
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
    h("div.clock", race?.timed && h("i", { "--seconds": `${scene.race.seconds}s`, "--gone": `${-race.elapsed}s` })),
  ];
}

const bigButton = (label, onclick) => button(label, onclick, { style: "go big", picture: "play", "data-next": true, "aria-describedby": "news" });

function dealing(scene, picked) {
  const options = moves();
  const { name } = scene.players[scene.view.dealer];
  if (!options.length) return { prompt: [`${name} is dealing`, dots()] };
  if (!options[0].invents) return { prompt: `${name === "You" ? "You are" : `${name} is`} the dealer.`, go: bigButton("Turn a card!", () => call(options[0])) };
  picked.word ??= h("input", { type: "text", maxlength: 40, placeholder: "pizza", "aria-label": "What does the jolly show?", "data-key": "word" });
  return {
    stage: h("div.mat", heap([cardFace(scene.cards[scene.view.top])], "The jolly!")),
    prompt: `${name} turned up the jolly. Give it a word and a colour.`,
    offers: [h("div", picked.word), colourButtons(options, (move) => call(move, picked.word.value.trim() || "pizza"))],
  };
}

/** While other screens are waited for. Nobody is timed out: the host's screen may go on without them. */
function apart({ view, players, screen }, race) {
  const ready = () => {
    race.ready = true;
    game.draw();
  };
  if (race.needsReady) return { prompt: `${count(view.stack + 1, "card")} to go.`, go: bigButton("Ready!", ready) };
  if (race.steady && !race.shown) return { prompt: "Ready, steady…" };
  const seats = race.waitingFor.filter((seat) => screen.away.includes(seat));
  const names = listed(seats.map((seat) => players[seat].name));
  return {
    prompt: [seats.length ? `Waiting for ${names}` : "Waiting", dots()],
    offers: race.overdue && seats.length > 0 && !screen.guest && button(`Go on without ${names}`, () => send("without", { seats })),
  };
}

function question(scene, picked) {
  const { waiting, view, players } = scene;
  if (waiting.kind === "move") return dealing(scene, picked);
  if (waiting.kind === "computer") return { prompt: [view.phase === "race" ? "Who will be quickest" : `${players[view.dealer].name} is dealing`, dots()] };
  if (!picked.race) return { prompt: `${count(view.stack + 1, "card")} to go.`, go: bigButton("Ready!", startRace) };
  if (!scene.screen.alone && (!picked.race.shown || picked.race.sent || !picked.race.seats.length)) return apart(scene, picked.race);
  if (picked.race.naming !== undefined) return { prompt: "What is your picture called?" };
  return { prompt: `${callOf(scene).text} Slap if your card is ${view.colour}.`, how: "Tap the hand to slap, or the cross if it is not yours." };
}

export const keys = "Keys: each player's slap key is shown beside their card. Then 1, 2 or 3 names the picture.";

export const isActive = ({ view }, seat) => view.dealer === seat && !view.outcome;
export const standing = (scene, seat) => `${scene.view.scores[seat]} won${isActive(scene, seat) ? " · dealer" : ""}`;

export function draw(scene, picked) {
  if (isOver(scene)) return { stage: h("div.panel.stack.centred.last-call", lastRound(scene), finale(scene)) };
  const showing = picked.race?.shown || (scene.waiting.kind === "computer" && scene.view.phase === "race");
  const { go, how = go && "Tap the triangle.", ...asked } = question(scene, picked);
  const isNew = how && (explained[how] ??= scene.version) === scene.version;
  // One person alone finds each next button under the same finger.
  const alone = Object.keys(scene.race.keys).length === 1;
  return {
    stage: showing ? calledCard(scene, picked.race) : lastRound(scene),
    hand: [racers(scene, picked, alone && go), isNew && h("span", { hidden: true, "data-say": how })],
    offers: !alone && go,
    ...asked,
  };
}
