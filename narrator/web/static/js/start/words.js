// Choosing a deck, and making one from pasted words or a file.
import { get, remove, upload } from "../api.js";
import { button, capital, confirmFirst, count, dialog, field, filePicker, fill, h, select, toast } from "../dom.js";

const PARTS = ["noun", "verb", "adjective", "adverb"].map((value) => ({ value, label: capital(value) }));
const FILES = ".txt,.md,.csv,.tsv,.toml,.json,.docx,.xlsx,.xls,.ods,image/*";

// Closing the dialog by mistake loses neither.
let pasted = "";
let read = null;

const refresh = async (setup, deck) => setup.change({ decks: await get("/decks"), deck });

function cardRow(card, number, onremove) {
  // What the list said about the old word would be wrong for a new one.
  const change = (changes) => Object.assign(card, { phrase: "", noun: "", kind: null }, changes);
  const text = (label, value, maxlength, set) => h("input", {
    type: "text", value, maxlength, dir: "auto", "aria-label": `${label} ${number}`, placeholder: label,
    "data-key": `${label} ${number}`, oninput: ({ target }) => set(target.value),
  });
  return h("li",
    text("Word", card.name, 40, (name) => change({ name })),
    select(PARTS, card.part_of_speech, (part) => change({ part_of_speech: part }), { "aria-label": `Part of speech ${number}` }),
    text("Meaning", card.meaning, 100, (meaning) => { card.meaning = meaning; }),
    h("button.button.round", { type: "button", "aria-label": `Remove card ${number}`, "data-key": `remove ${number}`, onclick: onremove }, "×"));
}

function yourWords(menu, setup) {
  const [body, buttons] = [h("div.stack.words"), h("div.row")];
  const problem = h("p.note.problem", { role: "alert" });
  const failed = (error) => { problem.textContent = error.message; };
  let close;

  const readFiles = (files) => upload("/decks/read", files, menu.max_upload).then((reply) => {
    read = reply;
    show();
    body.querySelector("input").focus();
  }).catch(failed);

  function keep() {
    const deck = { ...read.deck, cards: read.deck.cards.filter(({ name }) => name.trim()) };
    upload("/decks", [new File([JSON.stringify(deck)], "Your words")], menu.max_upload, { game: setup.game.name, players: setup.players })
      .then(({ id }) => {
        [pasted, read] = ["", null];
        close();
        return refresh(setup, id);
      }).catch(failed);
  }

  function showPasting() {
    const box = h("textarea", { rows: 9, placeholder: "volcano\nlava - melted rock\nerupt (verb)", oninput: () => { pasted = box.value; } }, pasted);
    fill(body, field("Type or paste eight words or more", box));
    fill(buttons,
      button("Show the cards", () => readFiles([new File([pasted], "Your words")]), { style: "go" }),
      filePicker("Choose a file", FILES, readFiles),
      button("Cancel", () => close()));
  }

  function showCards({ deck, notes }) {
    const add = () => {
      deck.cards.push({ name: "", part_of_speech: "noun", meaning: "" });
      show();
      body.querySelector("li:last-child input").focus();
    };
    fill(body,
      field("Name of the deck", h("input", { type: "text", value: deck.name, maxlength: 60, oninput: ({ target }) => { deck.name = target.value; } })),
      h("p", `${count(deck.cards.length, "card")}. Correct any that are wrong.`),
      notes.map((note) => h("p.note", note)),
      h("ol", deck.cards.map((card, at) => cardRow(card, at + 1, () => { deck.cards.splice(at, 1); show(); }))));
    fill(buttons,
      button("Keep these cards", keep, { style: "go" }),
      button("Add a word", add),
      button("Back", () => { read = null; show(); }));
  }

  function show() {
    problem.textContent = "";
    if (read) showCards(read);
    else showPasting();
  }

  show();
  dialog("Your words", [body, problem], (closeDialog) => {
    close = closeDialog;
    return buttons;
  });
}

export function deckChoice(menu, setup) {
  const decks = setup.decks.map(({ id, name, words }) => ({ value: id, label: capital(name) + (words ? `: ${words}` : "") }));
  const chosen = setup.decks.find(({ id }) => id === setup.deck);
  const discard = () => remove(`/decks/${chosen.id}`).then(() => refresh(setup, "")).catch((error) => toast(error.message));
  return [
    h("div.row.deck",
      h("div.grow", field("Deck", select([{ value: "", label: "Standard" }, ...decks], setup.deck, (deck) => setup.change({ deck }), { "data-key": "deck" }))),
      button("Your words", () => yourWords(menu, setup), { picture: "pencil" })),
    chosen?.own && h("div.row",
      button("Remove this deck", () => confirmFirst(`Remove “${chosen.name}”?`, "Saved games keep their cards.", "Remove it", discard))),
  ];
}
