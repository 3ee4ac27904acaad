// Each person's place in Pizza!: their card, the slap, and then the naming.
import { button, h, icon } from "../../dom.js";
import { speak } from "../../voice.js";
import { cardBack, cardFace } from "../../table/cards.js";
import { cardOf } from "./race.js";
import { game } from "../../table/session.js";
import { prefersTalking, stopListening, talkButton } from "../../table/talk.js";

const PEEK_MILLISECONDS = 1800;

const people = ({ race }) => Object.keys(race.keys).map(Number);
const isShared = (scene) => people(scene).length > 1 || scene.screen.overlooked;
const keyOf = ({ race }, seat) => race.keys[seat];
const keyName = (key) => (key === " " ? "space" : key.toUpperCase());
const keyCap = (key) => h("kbd", { "aria-hidden": true }, keyName(key));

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

function name(race, word) {
  stopListening();
  race.name(word);
}

/** The right name counts at once. Anything else may have been misheard, so she hears it back first. */
function namingAloud(race, { card, names }) {
  const keep = h("div.row");
  function onheard({ text, choice }) {
    if (choice === card.name) return name(race, choice);
    const word = text.replace(/[.!?…]+$/, "");
    keep.replaceChildren(button(`Keep “${word}”`, () => name(race, word), { picture: "tick" }));
    return speak(`I heard: ${word}. Tap the tick to keep it, or the microphone to say it again.`);
  }
  const box = talkButton({
    label: "Say its name", pause: 1.2, hints: () => ({ choices: names }), onheard,
    otherwise: "Tap its name, or say it out loud and tap the speech bubble.",
    instead: button("I said it aloud", () => name(race, card.name), { picture: "aloud" }),
  });
  box.querySelector(".stack")?.append(keep);
  if (!prefersTalking()) box.dataset.say = `Is it ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(names)}?`;
  return box;
}

function naming(race, { card, names }) {
  const option = (word, index) => h("button.button.go",
    { type: "button", onclick: ({ detail }) => detail > 1 || name(race, word), "data-key": word, "data-name": index + 1 }, keyCap(`${index + 1}`), word);
  return [
    cardFace({ ...card, name: "?" }, { "aria-label": card.name }),
    // The focus goes to the group, so that a second press of the slap key names nothing.
    h("div.controls.names", { role: "group", "aria-label": "Name your picture", tabindex: -1, "data-next": true, "data-key": "names" }, names.map(option)),
  ];
}

function place(scene, { race, peeked }, seat, go) {
  const { view, players } = scene;
  const shared = isShared(scene);
  const whose = (words) => ({ "aria-label": shared ? `${words} ${players[seat].name}` : null, "data-key": `${words} ${seat}` });
  const claim = race?.claims.get(seat);
  if (race?.naming === seat) return naming(race, claim);

  const seen = view.seat === seat ? scene.cards[view.hand[0]] : peeked?.seat === seat && peeked.card;
  const held = view.hand_sizes[seat] > 0 && !claim?.card;
  const card = !held ? h("p.vacant", view.dealer === seat ? "Dealer" : "No card") : seen ? cardFace(seen) : cardBack();
  const slap = () => race.slap(seat);
  // Fingers that land together make no clicks, and a finger that lifts must not press the name that appears under it.
  const touch = { onpointerdown: slap, ontouchend: (event) => event.preventDefault() };
  return [
    shared && held
      ? h("button.peek", { type: "button", onclick: () => peek(seat), ...whose("Peek") }, card, !seen && h("span.tag", "Peek"))
      : card,
    h("div.controls", go,
      race?.canAnswer(seat) && [
        h("button.button.go.big.slap", { type: "button", onclick: slap, "data-next": !shared, ...touch, ...whose("Slap!") }, icon("hand"), "Slap!", keyCap(keyOf(scene, seat))),
        button("Not mine", () => race.hold(seat), { picture: "cross", ...whose("Not mine") }),
      ],
      shared && held && !race?.shown && !go && h("p.key", "Your key: ", h("kbd", keyName(keyOf(scene, seat))))),
  ];
}

export function racers(scene, picked, go) {
  const shared = isShared(scene);
  const claim = picked.race?.claims.get(picked.race.naming);
  return [
    people(scene).map((seat) => h("div.racer", { class: shared && "shared" }, shared && h("b", scene.players[seat].name), place(scene, picked, seat, go))),
    claim && (claim.talk ??= namingAloud(picked.race, claim)),
  ];
}

addEventListener("keydown", (event) => {
  const { race } = game.picked;
  if (!race?.shown || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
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
