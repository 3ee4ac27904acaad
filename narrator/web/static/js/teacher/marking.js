// One class: its progress, then each ending with the unsure ones first.
import { get, post, sleep } from "../api.js";
import { $, button, capital, count, fill, h, image, link, toast } from "../dom.js";
import { TONES, badge, feedback } from "./verdict.js";

const ORDER = ["unsure", "not_judged", "mismatch", "match"];
const AT_A_TIME = 60;

let key, desk, status;
let marks = [];
let filter = "all";
let limit = AT_A_TIME;

const FILTERS = {
  all: () => true,
  ...Object.fromEntries(ORDER.map((verdict) => [verdict, (mark) => mark.verdict === verdict])),
  private: (mark) => mark.private_look,
};

function drawSummary() {
  const finished = marks.length === status.pupils;
  const unsure = marks.filter(FILTERS.unsure).length;
  const share = (verdict) => h("span", { class: TONES[verdict], "--share": marks.filter(FILTERS[verdict]).length });
  const paper = { picture: "print", target: "_blank" };
  fill($("summary"),
    h("div.row", h("h2.grow", status.name), link("Mark another class", "/teacher")),
    finished
      ? [h("p", `${count(status.pupils, "ending")}. `, h("b", unsure ? `${unsure} ${unsure === 1 ? "needs" : "need"} your verdict.` : "None is left unsure.")),
        h("div.shares", { "aria-hidden": true }, ORDER.toReversed().map(share))]
      : h("label.field", h("span", `Marking: ${marks.length} of ${status.pupils}`), h("progress", { value: marks.length, max: status.pupils })),
    status.notes.map((note) => h("p.quiet", note)),
    status.error && h("div.note.problem.row", { role: "alert" }, h("p.grow", status.error),
      !status.running && button("Try those again", retry)),
    finished && h("div.row",
      link("Print the slips", `/classes/${key}/slips`, { ...paper, style: "go" }),
      link("Class report", `/classes/${key}/report`, paper),
      link("Marks for Excel", `/classes/${key}/marks.xlsx`, { picture: "download" }),
      link("Marks as CSV", `/classes/${key}/marks.csv`, { picture: "download" })));

  const names = { all: "All", ...desk.labels, private: "Worth a private look" };
  const choose = (name) => { filter = name; limit = AT_A_TIME; drawSummary(); drawMarks(); };
  fill($("filters"), Object.entries(FILTERS).map(([name, test]) => {
    const number = marks.filter(test).length;
    return (number > 0 || name === filter)
      && button(`${names[name]} (${number})`, () => choose(name), { "aria-pressed": name === filter, "data-key": name });
  }));
}

function contents(mark, article) {
  const who = mark.name || capital(mark.place);
  async function override(verdict) {
    try {
      Object.assign(mark, await post(`/classes/${key}/marks/${mark.index}`, { verdict }));
    } catch (error) {
      return toast(error.message);
    }
    // It stays where it is, so that the list does not jump under the teacher's hand.
    fill(article, contents(mark, article));
    if (!verdict) article.querySelector("button").focus();
    drawSummary();
    $("announcer").textContent = `${who}: ${desk.labels[mark.verdict]}`;
  }
  const choice = (verdict) => button(desk.labels[verdict], () => override(verdict), { "aria-pressed": mark.teacher_verdict === verdict, "data-key": `${mark.index}-${verdict}` });
  article.className = `panel mark ${TONES[mark.verdict]}`;
  return [
    h("div.mood", mark.card && [image(`/art/mood-${mark.card}.svg`), capital(mark.card)]),
    h("div.stack",
      h("div.row", h("h3", who), badge(mark.verdict, desk.labels), mark.teacher_verdict && h("span.tag", "Your verdict"),
        mark.private_look && h("span.badge.red", "Worth a private look")),
      mark.text && h("blockquote", mark.text),
      h("div.feedback", feedback(mark))),
    h("div.row.override", { role: "group", "aria-label": `Your verdict for ${who}` },
      choice("match"), choice("mismatch"), mark.teacher_verdict && button("Undo", () => override(null), { picture: "undo" })),
  ];
}

function drawMarks() {
  const rank = (mark) => (mark.private_look ? -1 : ORDER.indexOf(mark.verdict));
  const chosen = marks.filter(FILTERS[filter]);
  if (!status.running) chosen.sort((a, b) => rank(a) - rank(b));
  $("advice").hidden = !marks.some(FILTERS.private);
  fill($("advice"), h("b", "Worth a private look: "), desk.private_look_advice);
  fill($("marks"),
    chosen.slice(0, limit).map((mark) => {
      const article = h("article");
      fill(article, contents(mark, article));
      return article;
    }),
    chosen.length > limit && button("Show more", () => { limit += AT_A_TIME; drawMarks(); }));
}

async function follow() {
  marks = [];
  for (;;) {
    let reply;
    try {
      reply = await get(`/classes/${key}?start=${marks.length}`);
    } catch (error) {
      if (error.status) throw error;
      toast(error.message);
      await sleep(3000);
      continue;
    }
    const changed = reply.marks.length || reply.running !== status?.running;
    status = reply;
    for (const mark of reply.marks) marks.push({ ...mark, index: marks.length });
    $("marking").hidden = false;
    if (changed) {
      drawSummary();
      drawMarks();
    }
    if (marks.length < reply.done) continue;
    if (!reply.running) break;
    await sleep(600);
  }
  $("announcer").textContent = `${count(marks.length, "ending")} marked.`;
}

const retry = () => post(`/classes/${key}/retry`).then(follow).catch((error) => toast(error.message));

export function showMarking(classKey, teacherDesk) {
  [key, desk] = [classKey, teacherDesk];
  return follow();
}
