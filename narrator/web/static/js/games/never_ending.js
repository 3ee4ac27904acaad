// Never Ending Stories: a card, a space, perhaps a neighbour and an action, then the words.
import { button, confirmFirst, count, h, toast } from "../dom.js";
import { describe, shape, tile } from "../table/cards.js";
import { hand } from "../table/hand.js";
import { asking } from "../table/seats.js";
import { begin, game, moves, pick } from "../table/session.js";

const AWAY = ["swap", "trade", "discard"];
const isAway = (move) => AWAY.includes(move.kind);
const distinct = (items) => [...new Set(items)];

/** The moves that are still possible after the choices so far. */
const remaining = ({ card, space, link, action }) => moves((move) =>
  move.cards[0] === card
  && (space === undefined || move.spaces[0] === space)
  && (link === undefined || move.link === link)
  && (action === undefined || move.cards[1] === action));

/** Take one more choice, and go on to the words when nothing is left to choose. */
function narrow(choice) {
  const picked = { ...game.picked, ...choice };
  const left = remaining(picked);
  if (left.length === 1 && (picked.space || left[0].kind === "end")) begin(left[0]);
  else pick(picked);
}

const chooseCard = (card) => {
  game.picked = { hint: game.picked.hint };
  narrow({ card });
};

function giveAway(move) {
  if (!move.risky) return begin(move);
  confirmFirst("That is your only End card", "You need an End card to win. Give it up anyway?", "Give it up", () => begin(move), "Keep it", { secret: true });
}

/** What is being asked now: `spaces` to light up with what to do on each, the prompt, and any buttons. */
function question(scene, picked) {
  const { card, space, link, action, move, hint } = picked;
  const star = (wanted) => (hint?.index === wanted.index ? "hinted" : "");
  const back = button("Back", () => pick({ hint }), { picture: "back" });
  if (move) return { prompt: "Now tell your part of the story." };
  if (!card) {
    const stop = (quit) => confirmFirst("Stop this story here?", "You can still keep it as a storybook.", "Stop here", () => begin(quit), "Go on playing");
    return {
      prompt: asking(scene),
      offers: [
        moves(({ kind }) => kind === "pass").map((pass) => button("Pass", () => begin(pass), { style: star(pass), picture: "play", "data-next": true, "data-say": "Tap the arrow to pass." })),
        moves(({ kind }) => kind === "give-up").map((quit) => button("Stop here", () => stop(quit), { picture: "stop" })),
      ],
    };
  }
  const left = remaining(picked);
  const { name } = scene.cards[card];
  if (!space) {
    const spaces = distinct(left.flatMap((each) => each.spaces.slice(0, 1)));
    const label = ({ kind }) => `${{ swap: "Swap", trade: "Trade", discard: "Drop" }[kind]} the ${name} card`;
    return {
      spaces, choose: (chosen) => narrow({ space: chosen }), hinted: hint?.cards[0] === card && hint.spaces[0],
      prompt: spaces.length ? `Where does the ${name} card go? Pick a glowing space.` : "Is this the one?",
      offers: left.filter(isAway).map((away) => button(label(away), () => giveAway(away), { style: `go ${star(away)}`, picture: away.kind === "discard" ? "cross" : "swap", "data-next": true, "data-say": `Tap the ${away.kind === "discard" ? "cross to drop" : "arrows to swap"} it.` })),
    };
  }
  const links = distinct(left.map((each) => each.link));
  if (link === undefined && links.length > 1) {
    return { spaces: links.filter(Boolean), choose: (chosen) => narrow({ link: chosen }), hinted: hint?.link, prompt: "Which neighbour joins your part of the story?", offers: back };
  }
  if (!action) {
    const alone = left.find((each) => each.cards.length === 1);
    return {
      actions: distinct(left.map((each) => each.cards[1])),
      prompt: `Will you add an action card to the ${name} card?`,
      offers: [button(`Just the ${name} card`, () => begin(alone), { style: `go ${star(alone)}`, picture: "tick", "data-say": "Or tap the tick to go on." }), back],
    };
  }
  return {
    spaces: distinct(left.map((each) => each.spaces[1])), hinted: hint?.spaces[1],
    choose: (chosen) => begin(left.find((each) => each.spaces[1] === chosen)),
    prompt: `Where does “${scene.cards[action].name}” go?`, offers: back,
  };
}

/** Why the card in hand cannot go on a space that does not glow. */
function whyNotThere({ cards, board, view }, { card, space: placed }, space) {
  const [{ name, tone }, colour] = [cards[card], board.colours[space]];
  if (new Map(view.board).has(space) || space === placed) return "There is a card there already.";
  if (placed) return "It has to go beside the card that you are laying.";
  if (colour !== tone) return `The ${name} card is ${tone}, so it needs a ${tone} space.`;
  return "That space is too far away. Pick one that glows.";
}

function board(scene, picked, { spaces = [], choose, hinted }) {
  const { grid, colours } = scene.board;
  const laid = new Map(scene.view.board);
  const earlier = new Map(game.before?.view.board ?? laid);
  const trying = new Map(picked.move ? picked.move.spaces.map((space, index) => [space, picked.move.cards[index]]) : picked.space && [[picked.space, picked.card]]);

  function cell(space) {
    const card = scene.cards[laid.get(space) ?? trying.get(space)];
    const tone = colours[space] ?? "purple";
    const marks = [
      tone,
      space === scene.view.latest && "last",
      trying.has(space) && "trying",
      laid.has(space) && !earlier.has(space) && "new",
      !card && !scene.view.outcome && scene.view.open_spaces.includes(space) && "open",
    ];
    const contents = card ? tile(card) : shape(tone);
    if (!spaces.includes(space)) {
      if (card) contents.setAttribute("aria-label", `${describe(card)}, on ${space}${space === scene.view.latest ? ", the last card" : ""}`);
      const explain = () => toast(whyNotThere(scene, picked, space), { secret: true });
      return h("div.space", { class: marks, onclick: picked.card && spaces.length ? explain : null }, contents);
    }
    return h("button.space", {
      type: "button", class: [...marks, space === hinted && "hinted"], onclick: () => choose(space),
      "aria-label": `${card ? describe(card) : `${colours[space] ?? "start"} space`}, ${space}`,
      "data-key": space, "data-next": !spaces.includes(hinted) || space === hinted,
    }, contents);
  }
  return h("div.board", { role: "group", "aria-label": `The board. ${count(scene.view.bag, "card")} in the bag.`, class: spaces.length > 10 && "many", "--columns": grid[0].length }, grid.flat().map(cell));
}

export function draw(scene, picked) {
  const asked = scene.moves.length ? question(scene, picked) : {};
  // An opening card that is not one of the hand needs only its space.
  const opening = moves(({ kind, cards }) => kind === "open" && !scene.view.hand.includes(cards[0]))[0];
  if (opening) {
    Object.assign(asked, { spaces: opening.spaces, choose: () => begin(opening), hinted: picked.hint?.spaces[0], prompt: "Once upon a time… Pick the middle space to begin." });
  }
  const cards = asked.actions
    ? { playable: (card) => asked.actions.includes(card), choose: (action) => narrow({ action }), whyNot: () => "Pick an action card, or go on without one." }
    : { playable: (card) => moves().some((move) => move.cards[0] === card), choose: chooseCard, next: !picked.card };
  return {
    stage: board(scene, picked, asked),
    hand: hand(scene.view.hand, { ...cards, chosen: picked.move?.cards ?? [picked.card, picked.action] }),
    prompt: asked.prompt,
    offers: asked.offers,
  };
}
