// The teacher's own view of a lesson.
import { post } from "../api.js";
import { $, button, count, dialog, field, h, link, listed, redraw } from "../dom.js";
import { follow } from "../guest.js";
import { showInvitation } from "../invitation.js";
import { drawPaper } from "./paper.js";
import { PROGRESS, drawPupils, handOnList } from "./pupils.js";
import { act, lesson } from "./state.js";

const { key } = lesson;

function endLesson() {
  const busy = lesson.view.pupils.filter((pupil) => pupil.unsent_words).map(({ name }) => name);
  const end = () => post(`/lessons/${key}/end`).then(() => location.assign(`/teacher?class=${key}`));
  dialog("End the lesson?", [h("p", "The code stops working. All that was handed in is kept."),
    busy.length > 0 && h("p.note", `${listed(busy)} ${busy.length > 1 ? "have" : "has"} writing that is not handed in yet.`)],
  (close) => [button("Keep going", close, { style: "go" }), button("End it", () => act(end))]);
}

function addPupils() {
  const [names, problem] = [h("textarea", { rows: 3 }), h("p.note.problem", { role: "alert" })];
  const add = (close) => post(`/lessons/${key}/pupils`, { names: names.value }).then(close, (error) => { problem.textContent = error.message; });
  dialog("Add a pupil", [field("Names, one on each line", names), problem], (close) => [button("Add", () => add(close), { style: "go" }), button("Cancel", close)]);
}

function togglePaper() {
  $("paper").hidden = !$("paper").hidden;
  draw(lesson.view);
  if (!$("paper").hidden) [...$("paper").querySelectorAll("input")].find((input) => !input.value)?.focus();
}

function draw(view) {
  lesson.view = view;
  const { title, open, opening, mock, privacy, error, pupils } = view;
  const typing = !$("paper").hidden;
  redraw($("title"), title, () => title);
  redraw($("tools"), [open, typing], () => [
    link("Whiteboard", `/lessons/${key}/board`, { target: "whiteboard", picture: "eye" }),
    button("Type in from paper", togglePaper, { picture: "pencil", "aria-pressed": typing }),
    link("Results", `/teacher?class=${key}`, { picture: "print" }),
    open && button("End the lesson", endLesson)]);
  redraw($("notices"), [mock, privacy, error], () => [
    mock && h("p.note", "Practice mode: the mock model only spots a few words, so these are not real marks."),
    privacy && h("p.note.problem", privacy),
    error && h("div.note.problem.row", { role: "alert" }, h("p.grow", error, " Every draft is kept."), button("Try those again", () => act(() => post(`/classes/${key}/retry`))))]);
  const totals = Object.entries(PROGRESS).map(([name, look]) => [look, pupils.filter(({ progress }) => progress === name).map((pupil) => pupil.name)]);
  const held = Object.fromEntries(pupils.filter((pupil) => pupil.held).map(({ pupil, draft }) => [pupil, draft]));
  const waiting = Object.keys(held).length;
  if (!handOnList()) redraw($("counts"), [totals, held], () => [
    totals.map(([{ label, tone }, names]) => names.length > 0 && h("p", h("span.badge", { class: tone }, `${label}: ${names.length}`), ` ${names.join(", ")}`)),
    h("div.row", h("span.quiet.grow", "Only for you: keep this page off the big screen."),
      waiting > 1 && button(`Send feedback to ${count(waiting, "pupil")}`, () => act(() => post(`/lessons/${key}/release`, held))))]);
  const toggle = (name, label) => h("label.switch", h("input", {
    type: "checkbox", checked: view[name], "data-key": name, onchange: ({ target }) => act(() => post(`/lessons/${key}/settings`, { [name]: target.checked })),
  }), label);
  redraw($("settings"), [view.starters, view.hold_feedback, view.names_on_board], () => [
    toggle("hold_feedback", "Hold feedback until I have read it"), toggle("starters", "Sentence starters"), toggle("names_on_board", "Names on the whiteboard"),
    h("div.row", button("Add a pupil", addPupils, { picture: "plus" })),
    h("details", h("summary", "The opening"), h("p", { dir: "auto" }, opening))]);
  if (typing) drawPaper(view);
  drawPupils(view);
}

lesson.refresh = follow(`/lessons/${key}`, draw);
showInvitation($("joining"), "lesson", key, { listJoined: false });
