// Dropping in a class sheet: the reader's questions, then what was read, to correct before it is marked.
import { upload } from "../api.js";
import { $, button, capital, choices, count, field, filePicker, fill, h, icon, select } from "../dom.js";
import { hearRecordings, isRecording } from "./recordings.js";
import { cardSelect } from "./verdict.js";

const COLUMNS = { name: "Names", card: "Cards", ending: "Endings", story: "Story so far", verdict: "Your verdicts" };
const LEVELS = ["early", "middle", "fluent"].map((value) => ({ value, label: capital(value) }));
const FIRST_ROWS = 6;

const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const promised = (call) => new Promise((resolve, reject) => call(resolve, reject));

/** Every file in a dropped file or folder, named by its path. */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [new File([await promised(entry.file.bind(entry))], entry.fullPath.slice(1))];
  const reader = entry.createReader();
  const entries = [];
  for (let batch; (batch = await promised(reader.readEntries.bind(reader))).length;) entries.push(...batch);
  return (await Promise.all(entries.map(filesIn))).flat();
}

async function dropped(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
  return entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map(filesIn))).flat() : [...transfer.files];
}

/** Shows `contents` in place of the rest of the page, or with none puts the page back. */
function showReading(...contents) {
  $("reading").hidden = !contents.length;
  $("pages").hidden = contents.length > 0;
  fill($("reading"), contents);
  if (!$("reading").contains(document.activeElement)) $("reading").focus();
}

async function readClass(desk, picked, updates) {
  let files = picked.map((file) => (file.webkitRelativePath ? new File([file], file.webkitRelativePath) : file));
  const cancel = () => button("Cancel", () => showReading());
  let options = {}, corrections = {}, wording = {}, story = "", everyRow = false, asked = 0, heard;
  const send = (path, more) => upload(path, files, desk.max_upload, { ...options, heard: JSON.stringify(heard), ...more });

  async function read(answers = {}) {
    const [before, request] = [options, ++asked];
    // A column has one use, and another worksheet has other columns and other pupils.
    const stays = ([name, value]) => !name.endsWith("_column") || !(answers.worksheet || (value !== "none" && Object.values(answers).includes(value)));
    options = { ...Object.fromEntries(Object.entries(options).filter(stays)), ...answers };
    try {
      const sheet = await send("/classes/preview");
      if (answers.worksheet) corrections = {};
      if (request === asked) showSheet(sheet);
    } catch ({ message, reply }) {
      if (request !== asked) return;
      if (reply?.choices) return showQuestion(reply);
      options = before;
      showReading(h("p.note.problem", { role: "alert" }, message),
        h("div.row", request > 1 ? button("Back", () => read()) : cancel()));
    }
  }

  function showQuestion({ error, option, choices: answers, samples }) {
    const answer = (choice, at) => h("li.row",
      button(short(capital(choice), 90), () => read({ [option]: choice })), samples[at] && h("span.quiet", `Such as “${short(samples[at], 90)}”`));
    showReading(h("h2", "One question"), h("p", error),
      h("ul", { class: samples.length ? "stack" : "row" }, answers.map(answer)),
      h("div.row",
        option === "card" && button("They had different cards", () => { everyRow = true; read({ different_cards: true }); }),
        option.endsWith("_column") && option !== "ending_column" && button("None of these", () => read({ [option]: "none" })),
        cancel()));
  }

  function pupilRow(row, index) {
    const { name, card } = { ...row, ...corrections[index] };
    const correct = (change) => { corrections[index] = { ...corrections[index], ...change }; };
    return h("li.pupil",
      h("input", { type: "text", value: name, maxlength: 200, placeholder: capital(row.place), "aria-label": `Name in ${row.place}`, oninput: ({ target }) => correct({ name: target.value }) }),
      cardSelect(card, (chosen) => correct({ card: chosen }), { "aria-label": `Card in ${row.place}` }),
      h("p", { dir: "auto", class: (row.fault || !row.text) && "quiet" }, row.fault || short(row.text, 400) || "No ending", row.heard && [h("br"), h("small.quiet", row.heard)]));
  }

  function showSheet(sheet) {
    const headers = Object.entries(sheet.headers).map(([letter, header]) => ({ value: `$${letter}`, label: `${letter}: ${short(header, 50) || "no header"}` }));
    const column = (role) => field(COLUMNS[role], select([...(role === "ending" ? [] : [{ value: "none", label: "No column" }]), ...headers],
      sheet.columns[role] ? `$${sheet.columns[role]}` : "none", (value) => read({ [`${role}_column`]: value }), { "data-key": role }));
    const rows = everyRow ? sheet.rows : sheet.rows.slice(0, FIRST_ROWS);
    const keepAs = [{ value: "none", label: "A new class" },
      ...desk.classes.map(({ id, name, added }) => ({ value: id, label: `An update of ${short(name, 50)} (${new Date(added).toLocaleDateString()}), keeping your verdicts` }))];
    const problem = h("p.note.problem", { role: "alert" });
    const updated = desk.classes.find(({ id }) => id === (updates ?? sheet.updates));
    const chosen = () => ({ level: updated?.level ?? "middle", words: updated?.words ?? "", ...wording });
    const words = h("textarea", { rows: 2, placeholder: "enormous, whisper, suddenly", oninput: () => { wording.words = words.value; } }, chosen().words);
    const readWords = (list) => upload("/decks/read", list, desk.max_upload).then(({ deck }) => {
      if (!deck.cards.length) throw new Error("There were no words in that file.");
      wording.words = words.value = deck.cards.map(({ name }) => name).join(", ");
      fill(problem);
    }).catch((error) => fill(problem, error.message));

    async function mark({ currentTarget }) {
      currentTarget.disabled = true;
      try {
        const { id } = await send("/classes", { story, ...chosen(), updates: updates ?? sheet.updates, corrections: JSON.stringify(corrections) });
        location.assign(`/teacher?class=${id}`);
      } catch (error) {
        fill(problem, `Not marked. ${error.message}`);
      }
      currentTarget.disabled = false;
    }

    showReading(
      h("h2", "Is this right?"),
      h("p", sheet.summary), sheet.notes.map((note) => h("p.note", note)),
      sheet.worksheets.length > 1 && field("Worksheet", select(sheet.worksheets.map((value) => ({ value, label: value })), sheet.worksheets[0], (worksheet) => read({ worksheet }))),
      h("ul.pupils", h("li.pupil.columns", ["name", "card", "ending"].map(column)), rows.map(pupilRow)),
      rows.length < sheet.rows.length
        ? h("div.row", button(`Show all ${sheet.pupils}`, () => { everyRow = true; showSheet(sheet); }))
        : rows.length < sheet.pupils && h("p.quiet", `You can correct the other ${sheet.pupils - rows.length} once they are marked.`),
      h("details", { open: Boolean(story || options.story_column || options.verdict_column) }, h("summary", "The story so far, missing cards, and your own verdicts"),
        h("div.stack",
          field("The story that everyone finished", h("textarea", { rows: 2, oninput: ({ target }) => { story = target.value; } }, story)),
          field("The card for pupils who have none", cardSelect(options.card, (card) => read({ card, different_cards: true }))),
          column("story"), column("verdict"))),
      choices("Reading level of the feedback", "level", LEVELS, chosen().level, (level) => { wording.level = level; }),
      field("This week's words, if you like", words),
      h("div.row", filePicker("Take them from a word list", null, readWords)),
      desk.classes.length > 0 && field("Keep it as", select(keepAs, updates ?? sheet.updates ?? "none", (key) => { updates = key; showSheet(sheet); }, { "data-key": "updates" })),
      problem,
      h("div.row", button(`Mark ${count(sheet.pupils, "ending")}`, mark, { style: "go", picture: "tick" }), cancel()));
  }

  if (!files.length) return showReading(h("p.note.problem", "There were no files in that."), h("div.row", cancel()));
  if (files.some((file) => isRecording(desk, file))) {
    heard = await hearRecordings(desk, files, showReading).catch(({ message }) => showReading(h("p.note.problem", { role: "alert" }, message), h("div.row", cancel())));
    if (!heard) return null;
    files = files.map((file, index) => (index in heard ? new File([], file.name) : file));
  }
  showReading(h("p.note", { role: "status" }, "Reading it…"));
  return read();
}

export const sheetPicker = (desk, label, updates) => filePicker(label, null, (files) => readClass(desk, files, updates));

/** Anywhere on any of the teacher's pages will do: a near miss would make the browser open the file. */
export function takeDrops(desk) {
  const on = (type, act) => document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    act?.(event.dataTransfer);
  });
  on("dragover");
  on("dragleave");
  on("drop", (transfer) => dropped(transfer).then((files) => readClass(desk, files),
    () => showReading(h("p.note.problem", "That folder could not be read. Choose its files instead."), h("div.row", button("Cancel", () => showReading())))));
}

export function showSheetForm(desk) {
  const folder = sheetPicker(desk, "Choose a folder");
  folder.querySelector("input").webkitdirectory = true;
  fill($("sheet"),
    h("h2", "A whole class"),
    h("div.drop.stack.centred",
      icon("upload"),
      h("p", h("b", "Drop your class sheet here")),
      h("div.row.centred", sheetPicker(desk, "Choose a file"), folder),
      h("p.quiet", `A workbook, CSV or Word table with a row for each pupil, or a .txt, .docx or recording each. Up to ${desk.max_upload / 1e6} MB of writing, and 2 minutes a recording. You will see what was read before it is marked.`)));
}
