// Reading level, deck and the rarer choices.
import { capital, choices, field, h, link, select } from "../dom.js";
import { personName, tellers } from "./players.js";
import { deckChoice } from "./words.js";

const plain = (values) => values.map((value) => ({ value, label: capital(value) }));
const LEVELS = [["early", "5 to 7"], ["middle", "8 to 10"], ["fluent", "11 and up"]]
  .map(([value, ages]) => ({ value, label: capital(value), detail: `ages ${ages}` }));

function variants(setup) {
  const toggle = (name) => ({ target }) => (target.checked ? setup.options.add(name) : setup.options.delete(name));
  return h("fieldset", h("legend", "Other ways to play"), Object.entries(setup.game.options).map(([name, help]) =>
    h("label.switch",
      h("input", { type: "checkbox", name: "option", value: name, checked: setup.options.has(name), onchange: toggle(name) }),
      h("span", capital(name.replaceAll("-", " ")), h("small", help)))));
}

function series(setup) {
  const lengths = [1, 2, 3, 4, 5, 6, 10].map((games) => ({
    value: games,
    label: games === 1 ? "One game" : `${games} games${games === setup.players ? " (one each)" : ""}`,
  }));
  const scorings = [{ value: "points", label: "Most points" }, { value: "games", label: "Most games won" }];
  return h("div.pair",
    field("How many games?", select(lengths, setup.games, (games) => setup.change({ games: Number(games) }), { "data-key": "games" })),
    setup.games > 1 && field("The winner has", select(scorings, setup.scoring, (scoring) => { setup.scoring = scoring; })));
}

function more(menu, setup) {
  const names = [...setup.seated.map((_, seat) => personName(setup, seat)), ...tellers(menu, setup).map(({ name }) => name)];
  const voices = [{ value: "", label: "Each their own" }, ...plain(["gentle", "silly", "spooky"])];
  const endings = [{ value: "", label: "Any" }, ...plain(["happy", "sad", "scary", "surprise"])];
  return h("details", { open: setup.moreOpen, ontoggle: ({ target }) => { setup.moreOpen = target.open; } },
    h("summary", "More choices"),
    h("div.stack",
      h("div.pair",
        setup.players > 1 && field("Who begins?", select(names.map((label, value) => ({ value, label })), setup.first, (first) => { setup.first = Number(first); }, { id: "first" })),
        setup.computers > 0 && setup.game.tells_story && field("Storytellers' style", select(voices, setup.voice, (voice) => setup.change({ voice }), { "data-key": "voice" })),
        field("Deal number", h("input", {
          type: "text", inputmode: "numeric", pattern: "[0-9]{0,9}", value: setup.seed, placeholder: "Any", oninput: ({ target }) => { setup.seed = target.value.trim(); },
        }))),
      field("Worksheet's ending", select(endings, setup.ending ?? "", (ending) => { setup.ending = ending; }))));
}

const openingBox = (setup) => field("How does your story begin? (if you like)", h("input", {
  type: "text", id: "opening", value: setup.opening, placeholder: "Once upon a time", oninput: ({ target }) => { setup.opening = target.value; },
}));

function printing(setup) {
  const paper = (label, what) => link(label, `/print/${what}`, {
    picture: "print",
    target: "_blank",
    onclick: ({ currentTarget }) => {
      const { deck, seed, ending, opening } = setup;
      const chosen = { game: setup.game.name, deck, ...(what === "worksheet" && { seed, ending, opening }) };
      currentTarget.search = new URLSearchParams(Object.entries(chosen).filter(([, value]) => value));
    },
  });
  return h("fieldset", h("legend", "To print"), h("div.row", paper("Cards to cut out", "cards"), paper("Class worksheet", "worksheet")));
}

const recordings = (setup) => h("label.switch",
  h("input", { type: "checkbox", checked: setup.keepRecordings, onchange: ({ target }) => { setup.keepRecordings = target.checked; } }),
  h("span", "Keep recordings in the storybook", h("small", "Spoken turns stay on this computer until the game is deleted. Otherwise no sound is kept.")));

export function settingsPanel(menu, setup) {
  return [
    setup.game.tells_story && choices("Reading level", "level", LEVELS, setup.level, (value) => { setup.level = value; }),
    setup.game.tells_story && openingBox(setup),
    setup.game.tells_story && recordings(setup),
    deckChoice(menu, setup),
    printing(setup),
    setup.game.family === "cards" && series(setup),
    variants(setup),
    more(menu, setup),
  ];
}
