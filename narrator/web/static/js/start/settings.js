// Reading level, deck and the rarer choices.
import { get, remove, upload } from "../api.js";
import { button, capital, choices, field, filePicker, h, link, select, toast } from "../dom.js";
import { personName, tellers } from "./players.js";

const plain = (values) => values.map((value) => ({ value, label: capital(value) }));
const LEVELS = [["early", "5 to 7"], ["middle", "8 to 10"], ["fluent", "11 and up"]]
  .map(([value, ages]) => ({ value, label: capital(value), detail: `ages ${ages}` }));

function deckChoice(menu, setup) {
  const problem = h("p.note.problem", { role: "alert" });
  const changed = async (deck) => setup.change({ decks: await get("/decks"), deck });
  const add = (files) => upload("/decks", files, menu.max_upload, { game: setup.game.name, players: setup.players })
    .then(({ id }) => changed(id))
    .catch((error) => { problem.textContent = error.message; });
  const decks = [{ value: "", label: "Standard" }, ...setup.decks.map(({ id, name }) => ({ value: id, label: capital(name) }))];
  return [
    h("div.row.deck",
      h("div.grow", field("Deck", select(decks, setup.deck, (deck) => setup.change({ deck }), { "data-key": "deck" }))),
      filePicker("Your words", ".txt,.csv,.tsv,.toml,image/*", add)),
    problem,
    setup.decks.find(({ id }) => id === setup.deck)?.own && h("div.row",
      button("Remove this deck", () => remove(`/decks/${setup.deck}`).then(() => changed("")).catch((error) => toast(error.message)))),
  ];
}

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
  const paper = (label, what) => link(label, `/print/${what}`, {
    picture: "print",
    target: "_blank",
    onclick: ({ currentTarget }) => {
      currentTarget.search = new URLSearchParams({ game: setup.game.name, deck: setup.deck, seed: setup.seed || 0 });
    },
  });
  return h("details", { open: setup.moreOpen, ontoggle: ({ target }) => { setup.moreOpen = target.open; } },
    h("summary", "More choices, and cards to print"),
    h("div.stack",
      h("div.pair",
        setup.players > 1 && field("Who begins?", select(names.map((label, value) => ({ value, label })), setup.first, (first) => { setup.first = Number(first); }, { id: "first" })),
        setup.computers > 0 && setup.game.tells_story && field("Storytellers' style", select(voices, setup.voice, (voice) => setup.change({ voice }), { "data-key": "voice" })),
        field("Deal number", h("input", {
          type: "text", inputmode: "numeric", pattern: "[0-9]{0,9}", value: setup.seed, placeholder: "Any", oninput: ({ target }) => { setup.seed = target.value.trim(); },
        }))),
      h("div.row", paper("Cards to cut out", "cards"), paper("Class worksheet", "worksheet"))));
}

export function settingsPanel(menu, setup) {
  return [
    setup.game.tells_story && choices("Reading level", "level", LEVELS, setup.level, (value) => { setup.level = value; }),
    deckChoice(menu, setup),
    setup.game.family === "cards" && series(setup),
    variants(setup),
    more(menu, setup),
  ];
}
