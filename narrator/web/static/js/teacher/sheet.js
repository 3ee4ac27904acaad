// Dropping in a class sheet, and answering the reader's questions about it.
import { upload } from "../api.js";
import { $, button, capital, field, filePicker, fill, h, icon, select } from "../dom.js";
import { MOODS } from "./verdict.js";

const COLUMNS = { name_column: "Name column", card_column: "Card column", ending_column: "Ending column" };

/** The dropped files, with a folder opened one level. */
async function dropped(transfer) {
  const folder = transfer.items[0]?.webkitGetAsEntry?.();
  if (!folder?.isDirectory) return [...transfer.files];
  const reader = folder.createReader();
  const entries = [];
  for (let batch; (batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length;) entries.push(...batch);
  const files = entries.filter((entry) => entry.isFile && !entry.name.startsWith("."));
  return Promise.all(files.map((entry) => new Promise((resolve, reject) => entry.file(resolve, reject))));
}

export function showSheetForm(desk) {
  const options = {};
  const status = h("div", { role: "status" });

  async function send(files, answers = {}) {
    if (!files.length) return fill(status, h("p.note.problem", "There were no files in that."));
    fill(status, h("p.note", "Reading the sheet…"));
    try {
      const { id } = await upload("/classes", files, desk.max_upload, { ...options, ...answers });
      location.assign(`/teacher?class=${id}`);
    } catch ({ message, reply }) {
      const answer = (choice) => button(capital(choice), () => send(files, { ...answers, [reply.option]: choice }));
      fill(status, reply?.choices
        ? h("div.note.stack", h("p", message), h("div.row", reply.choices.map(answer)))
        : h("p.note.problem", message));
      status.querySelector("button")?.focus();
    }
  }

  const zone = h("div.drop.stack.centred",
    icon("upload"),
    h("p", h("b", "Drop your class sheet here")),
    filePicker("Choose a file", null, send),
    h("p.quiet", `Excel, CSV, TSV or JSON Lines, with a name, a card and an ending in each row. Or one .txt or .docx file for each pupil. Up to ${desk.max_upload / 1e6} MB.`));

  // Anywhere on the page will do: a near miss would make the browser open the file.
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.remove("over");
    dropped(event.dataTransfer).then(send, () => fill(status, h("p.note.problem", "That folder could not be read. Choose its files instead.")));
  });

  const keep = (name) => ({ oninput: (event) => { options[name] = event.target.value; } });
  const cards = [{ value: "", label: "As the sheet says" }, ...MOODS.map((mood) => ({ value: mood, label: `Everyone had ${mood}` }))];
  fill($("sheet"),
    h("h2", "A whole class"), zone, status,
    h("details", h("summary", "Options, before you choose a file"),
      h("div.stack",
        field("End card", select(cards, "", (card) => { options.card = card; })),
        field("The story that everyone finished", h("textarea", { rows: 2, ...keep("story") })),
        Object.entries(COLUMNS).map(([name, label]) => field(label, h("input", { type: "text", placeholder: "Found from the headers", ...keep(name) }))))));
}
