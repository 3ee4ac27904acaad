// Setting up a lesson: the names, the opening, and the card.
import { get, post } from "../api.js";
import { $, button, choices, count, field, fill, h, listed, select } from "../dom.js";
import { offerDownload } from "../download.js";
import { moodOptions } from "../teacher/verdict.js";

const LEVELS = [["early", "Early"], ["middle", "Middle"], ["fluent", "Fluent"]].map(([value, label]) => ({ value, label }));
const SOURCES = { mock: "Practice mode: this opening is from the mock model.", fallback: "The storyteller got stuck, so part of this is a stock line." };
const BLANK = { group: "", names: "", title: "", opening: "", card: "", words: "", level: "middle", starters: true, hold_feedback: false };

let chosen;

/** The form outlives a reload, but the names go when the tab closes. */
function inTab(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function set(changes) {
  Object.assign(chosen, changes);
  inTab((storage) => storage.setItem("lesson", JSON.stringify(chosen)));
}

const typed = (name, attributes) => ({ "data-key": name, oninput: ({ target }) => set({ [name]: target.value }), ...attributes });
const line = (name, attributes) => h("input", typed(name, { type: "text", value: chosen[name], ...attributes }));
const box = (name, attributes) => h("textarea", typed(name, attributes), chosen[name]);
const toggle = (name, label, detail) => h("label.switch",
  h("input", { type: "checkbox", checked: chosen[name], onchange: ({ target }) => set({ [name]: target.checked }) }), h("span", label, h("small", detail)));

function classPanel(groups) {
  const names = box("names", { rows: 7, required: true, spellcheck: "false" });
  const read = h("p.quiet", { role: "status" });
  let timer;
  const preview = async () => {
    const sent = names.value;
    const said = await post("/lessons/names", { names: sent })
      .then((found) => (found.length ? `${count(found.length, "pupil")}: ${listed(found)}` : ""), (error) => error.message);
    if (sent === names.value) read.textContent = said;
  };
  names.addEventListener("input", () => { clearTimeout(timer); timer = setTimeout(preview, 300); });
  preview();
  const options = [...groups.map(({ group }) => ({ value: group, label: group })), { value: "", label: "A new class" }];
  const known = groups.find(({ group }) => group === chosen.group);
  const choose = (name) => { set(groups.find(({ group }) => group === name) ?? newClass(groups)); draw(groups); };
  return h("section.panel.stack", h("h2", "1. Your class"),
    groups.length > 0 && field("Class", select(options, known?.group ?? "", choose, { "data-key": "class" })),
    !known && field("The class's name", line("group", { maxlength: 60, required: true })),
    field("Names, one on each line", names), read,
    h("p.quiet", "Anyone with the code sees these names, so first names are best."));
}

function newClass(groups) {
  let number = 1;
  while (groups.some(({ group }) => group === `Class ${number}`)) number += 1;
  return { group: `Class ${number}`, names: "" };
}

function storyPanel() {
  const opening = box("opening", { rows: 5, required: true, maxlength: 3000 });
  const note = h("p.note", { role: "status" });
  const tell = button("Tell one for me", async () => {
    const before = opening.value;
    tell.disabled = true;
    note.textContent = "The storyteller is thinking…";
    try {
      const { text, source } = await post("/lessons/opening", { level: chosen.level });
      const use = () => { set({ opening: opening.value = text }); note.textContent = SOURCES[source] ?? "Read it first, and change whatever you like."; };
      // Her own words are never written over unasked.
      if (opening.value.trim() && (opening.value !== before || before !== tell.told)) fill(note, `${text} `, button("Use this one", use));
      else use();
      tell.told = text;
    } catch (error) {
      note.textContent = error.message;
    }
    tell.disabled = false;
  }, { picture: "hint" });
  return h("section.panel.stack", h("h2", "2. The story"), field("The opening", opening), h("div.row", tell), note,
    choices("End card", "card", [{ value: "", label: "Deal them", picture: "/art/back.svg" }, ...moodOptions()], chosen.card, (card) => set({ card })));
}

function draw(groups) {
  const problem = h("p.note.problem", { role: "alert" });
  const start = button("Start the lesson", null, { type: "submit", style: "go big", picture: "play" });
  const onPaper = () => open(`/print/worksheet?${new URLSearchParams({ opening: chosen.opening, ...(chosen.card && { ending: chosen.card }) })}`);
  fill($("form"), classPanel(groups), storyPanel(),
    h("section.panel.desk.whole", { "aria-label": "More choices" },
      h("div.stack", field("This week's words, if you like", box("words", { rows: 2, maxlength: 2000, placeholder: "enormous, whisper, suddenly" })),
        field("A title, if you like", line("title", { maxlength: 80 }))),
      h("div.stack", choices("Reading level", "level", LEVELS, chosen.level, (level) => set({ level })),
        toggle("starters", "Sentence starters", "A few ways to begin, to tap"),
        toggle("hold_feedback", "Hold feedback until I have read it", "Otherwise pupils get it at once"))),
    h("div.stack.centred.whole", problem, h("div.row.centred", start, button("Print it as a worksheet", onPaper, { picture: "print" })),
      h("p.quiet", "Starting lets devices on this network join with a code.")));
  $("form").onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    try {
      const { id } = await post("/lessons", { ...chosen, card: chosen.card || null });
      await post("/sharing");
      inTab((storage) => storage.removeItem("lesson"));
      location.replace(`/lessons/${id}`);
    } catch (error) {
      problem.textContent = error.message;
      start.disabled = false;
    }
  };
}

try {
  const { groups, mock, privacy } = await get("/lessons");
  chosen = { ...BLANK, ...(inTab((storage) => JSON.parse(storage.getItem("lesson"))) ?? groups[0] ?? newClass(groups)) };
  fill($("notices"), mock && h("p.note", "Practice mode: the mock model only spots a few words, so its feedback is not real."), privacy && h("p.note.problem", privacy));
  offerDownload($("download"), "mark");
  draw(groups);
} catch (error) {
  fill($("notices"), h("p.note.problem", { role: "alert" }, error.message));
}
