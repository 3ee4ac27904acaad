// One class: its progress, then each ending with the unsure ones first.
// Nothing that can be pressed is redrawn or moved while marks come in, or a click would be lost.
import { get, post, sleep } from "../api.js";
import { $, button, capital, count, dialog, field, fill, h, image, link, listed, toast } from "../dom.js";
import { sheetPicker } from "./sheet.js";
import { TONES, badge, cardSelect, feedback, privateLook } from "./verdict.js";

const ORDER = ["unsure", "not_judged", "mismatch", "match"];
const AT_A_TIME = 60;
const FILTERS = {
  all: () => true,
  private: (mark) => mark.private_look,
  ...Object.fromEntries(ORDER.map((verdict) => [verdict, (mark) => mark.verdict === verdict])),
};

let key, desk, status;
let filter = "all", limit = AT_A_TIME, following = 0, order = [];
/** Until when the teacher's hand is taken to be on the list. */
let busyUntil = 0;
const marks = [];
const articles = new Map();

function headline() {
  if (status.done < status.pupils) return `Marking: ${status.done} of ${status.pupils}`;
  const number = (test) => marks.filter(test).length;
  const open = [
    [number(FILTERS.private), "worth a private look"],
    [number(FILTERS.unsure), "unsure"],
    [number(FILTERS.not_judged), "not judged"],
  ].filter(([some]) => some).map((parts) => parts.join(" "));
  return [`${count(status.pupils, "pupil")}. `, h("b", open.length ? `For you to read: ${listed(open)}.` : "Every one has a verdict.")];
}

function drawFrame() {
  const paper = { picture: "print", target: "_blank" };
  const names = { all: "All", private: "Worth a private look", ...desk.labels };
  const choose = (name) => { filter = name; limit = AT_A_TIME; arrange(); };
  fill($("summary"),
    h("div.row", h("h2.grow", status.name), 
      status.lesson ? link("Back to the lesson", `/lessons/${key}`) : sheetPicker(desk, "Update from a file", key), link("Your classes", "/teacher")),
    h("p", { id: "headline" }), h("div.shares", { id: "shares", "aria-hidden": true }),
    h("details", h("summary", `What was read${status.notes.length ? `, with ${count(status.notes.length, "note")}` : ""}`),
      [status.summary, ...status.notes].map((note) => h("p.quiet", note))),
    h("div.row", { id: "papers" },
      link("Print the slips", `/classes/${key}/slips`, { ...paper, style: "go" }),
      link("Class report", `/classes/${key}/report`, paper),
      link("Class book", `/classes/${key}/book`, { ...paper, picture: "book" }),
      status.lesson && link("Drafts across the term", `/lessons/${key}/term`, { ...paper, picture: "pencil" }),
      link("Marks for Excel", `/classes/${key}/marks.xlsx`, { picture: "download" }),
      link("Marks as CSV", `/classes/${key}/marks.csv`, { picture: "download" })));
  fill($("filters"), Object.keys(FILTERS).map((name) => {
    const control = button(names[name], () => choose(name), { "data-key": name });
    control.append(h("b.number"));
    return control;
  }));
  $("more").onclick = () => { limit += AT_A_TIME; draw(); };
  $("marks").onpointermove = () => { busyUntil = Math.max(busyUntil, Date.now() + 2000); };
  $("marks").onpointerdown = $("marks").onkeydown = () => { busyUntil = Infinity; };
  $("marking").hidden = false;
}

/** Brings the figures up to date, and adds new marks below those that are there. */
function draw() {
  fill($("headline"), headline());
  fill($("shares"), ORDER.toReversed().map((verdict) => h("span", { class: TONES[verdict], "--share": marks.filter(FILTERS[verdict]).length })),
    h("span", { "--share": status.pupils - marks.length }));
  $("papers").inert = status.done < status.pupils;
  for (const control of $("filters").children) {
    control.ariaPressed = control.dataset.key === filter;
    control.lastChild.textContent = marks.filter(FILTERS[control.dataset.key]).length;
  }
  const failed = status.error && !status.running;
  if (Boolean($("failure").hidden) === Boolean(failed)) {
    $("failure").hidden = !failed;
    fill($("failure"), h("p.grow", status.error), button("Try those again", retry));
  }
  const waiting = [...order.map((index) => marks[index]), ...marks.slice(order.length)].filter((mark) => FILTERS[filter](mark) && !articles.has(mark.index));
  const shown = waiting.slice(0, Math.max(limit - articles.size, 0));
  for (const mark of shown) {
    articles.set(mark.index, $("marks").appendChild(h("article")));
    drawMark(mark);
  }
  $("more").hidden = shown.length === waiting.length;
}

function arrange() {
  const rank = (mark) => (mark.private_look ? -1 : ORDER.indexOf(mark.verdict));
  articles.clear();
  fill($("marks"));
  order = marks.toSorted((a, b) => rank(a) - rank(b)).map((mark) => mark.index);
  draw();
}

async function change(index, changes) {
  let reply;
  try {
    reply = await post(`/classes/${key}/marks/${index}`, { ...changes, revision: status.revision });
  } catch (error) {
    return drawMark(marks[index], `Not saved. ${error.message}`);
  }
  if (reply.pending) return follow(index).catch((error) => toast(error.message));
  marks[index] = { ...reply, index };
  drawMark(marks[index]);
  draw();
  if (changes.verdict === null) articles.get(index)?.querySelector(".override button").focus();
  $("announcer").textContent = `Saved. ${reply.name}: ${desk.labels[reply.verdict]}`;
}

function correct(mark) {
  const name = h("input", { type: "text", value: mark.name, maxlength: 200 });
  const card = cardSelect(mark.card, () => {});
  const save = () => {
    const chosen = card.value || null;
    // Her verdict was about the other card.
    change(mark.index, { name: name.value, ...(chosen !== mark.card && { card: chosen, verdict: null }) });
  };
  dialog("Correct the name or card",
    [field("Name", name), field("End card", card), mark.teacher_verdict && h("p.quiet", "A new card is judged afresh, without your verdict.")],
    (close) => [button("Save", () => { close(); save(); }, { style: "go" }), button("Cancel", close)]);
}

function drawMark(mark, problem) {
  const article = articles.get(mark.index);
  if (!article) return problem && toast(problem);
  const who = mark.name || capital(mark.place);
  const act = (label, changes, more) => button(label, () => change(mark.index, changes), more);
  const choice = (verdict) => act(desk.labels[verdict], { verdict }, { "aria-pressed": mark.teacher_verdict === verdict });
  const draft = ({ text, card, teacher_verdict: verdict }) => h("p.quiet", `“${text}” (${card ?? "no card"}${verdict ? `; you said “${desk.labels[verdict]}”` : ""})`);
  article.className = `panel mark ${TONES[mark.verdict]}`;
  return fill(article,
    h("div.mood", mark.card ? [image(`/art/mood-${mark.card}.svg`), capital(mark.card)] : "No card"),
    h("div.stack",
      h("div.row", h("h3", who), badge(mark.verdict, desk.labels), mark.teacher_verdict && h("span.tag", "Your verdict")),
      mark.text && h("blockquote", { dir: "auto" }, mark.text),
      mark.heard && h("p.quiet", mark.heard),
      mark.private_look && privateLook(mark, desk, h("div.row",
        h("p.grow", mark.full_slip ? "This pupil gets the usual slip, with the writing and a verdict." : "This pupil’s slip quotes nothing and gives no verdict."),
        act(mark.full_slip ? "Use the neutral slip" : "Use the usual slip", { full_slip: !mark.full_slip }, { "data-key": "slip" }))),
      h("div.feedback", feedback(mark)),
      mark.comment && h("p", h("b", "Your comment: "), mark.comment),
      mark.drafts.length > 0 && h("details", h("summary", count(mark.drafts.length, "earlier ending")), mark.drafts.map(draft)),
      problem && h("p.note.problem", { role: "alert" }, problem)),
    h("div.row.override", { role: "group", "aria-label": `Your verdict for ${who}` },
      mark.teacher_verdict && act("Undo", { verdict: null }, { picture: "undo" }), choice("match"), choice("mismatch"),
      button("", () => correct(mark), { picture: "pencil", style: "round", "data-key": "correct", title: "Correct the name or card", "aria-label": `Correct ${who}’s name or card` })));
}

async function follow(next = 0) {
  for (const mine = ++following; ; ) {
    let reply;
    try {
      reply = await get(`/classes/${key}?start=${next}`);
    } catch (error) {
      if (error.status) throw error;
      toast(error.message);
      await sleep(3000);
      continue;
    }
    if (mine !== following) return;
    if (status && reply.revision !== status.revision) return location.reload();
    const first = !status;
    status = reply;
    if (first) drawFrame();
    for (const mark of reply.marks) {
      const old = JSON.stringify(marks[next]);
      marks[next] = { ...mark, index: next };
      if (old !== JSON.stringify(marks[next])) drawMark(marks[next]);
      next += 1;
    }
    draw();
    if (next < reply.done) continue;
    if (!reply.running) break;
    await sleep(500);
  }
  if (Date.now() > busyUntil) arrange();
  $("announcer").textContent = `${count(marks.length, "ending")} marked.`;
}

const retry = () => post(`/classes/${key}/retry`).then(() => follow()).catch((error) => toast(error.message));

export function showMarking(classKey, teacherDesk) {
  [key, desk] = [classKey, teacherDesk];
  return follow();
}
