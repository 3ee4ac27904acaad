// Each pupil in the teacher's view, with those who need her first.
import { post, remove } from "../api.js";
import { $, button, count, h, redraw } from "../dom.js";
import { badge, feedback, privateLook } from "../teacher/verdict.js";
import { act, lesson } from "./state.js";

export const PROGRESS = {
  unsure: { label: "Unsure", tone: "yellow" },
  stuck: { label: "Stuck", tone: "red" },
  held: { label: "Waiting for you", tone: "purple" },
  queued: { label: "In the queue", tone: "white" },
  writing: { label: "Writing", tone: "blue" },
  done: { label: "Done", tone: "green" },
  absent: { label: "Not joined", tone: "white" },
};
const ORDER = Object.keys(PROGRESS);
const STILL_FOR = 2000;
const cards = [];

// Nothing moves under the teacher's hand, or a press would land on another pupil.
let busyUntil = 0;
for (const list of [$("pupils"), $("others")]) {
  for (const event of ["pointermove", "pointerdown", "keydown"]) list.addEventListener(event, () => { busyUntil = Date.now() + STILL_FOR; });
}

export const handOnList = () => Date.now() < busyUntil;

/** The parts that hold her typing, or that she has opened, are made once. */
function newCard({ pupil, name, comment }) {
  const input = h("input", { type: "text", maxlength: 300, value: comment, placeholder: "A comment", "aria-label": `Comment for ${name}` });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await act(() => post(`/lessons/${lesson.key}/pupils/${pupil}`, { comment: input.value, draft: 0 }))) input.blur();
  };
  const parts = { head: h("header.row"), state: h("span.quiet"), body: h("div.stack"), buttons: h("div.row"), more: h("div.stack") };
  const form = h("form.row", { onsubmit }, input, button("Send", null, { type: "submit", "aria-label": `Send the comment to ${name}` }));
  const actions = h("div.row", parts.buttons, form);
  const details = h("details", h("summary", parts.state), h("div.stack", parts.more));
  return { ...parts, actions, details, article: h("article", { "aria-label": name }, parts.head, parts.body, details) };
}

function drawCard(card, each, view) {
  const { pupil, name, text, draft, mark, held, comment, progress, why } = each;
  const path = `/lessons/${lesson.key}/pupils/${pupil}`;
  const change = (label, changes, more) => button(label, () => act(() => post(path, { ...changes, draft })), more);
  const { label, tone } = PROGRESS[progress];
  const secret = mark?.private_look && !each.full_slip;
  card.article.className = `panel stack work ${secret ? "red" : tone}`;
  redraw(card.head, [name, each.card, progress, why, mark, draft], () => [
    each.card && h("img", { src: `/art/mood-${each.card}.svg`, alt: `${each.card} card` }), h("h2", name),
    mark && badge(mark.verdict, view.labels), mark?.teacher_verdict && h("span.tag", "Your verdict"),
    (text || progress === "stuck") && progress !== "unsure" && progress !== "done" && h("span.tag", label), text && why && h("b", why)]);
  redraw(card.body, [text, mark, held, progress === "unsure", each.full_slip, comment, draft], () => [
    text && h("blockquote", { dir: "auto" }, text),
    mark?.private_look && privateLook(mark, view, h("div.row",
      h("p.grow", secret ? "This pupil was only thanked. The slip quotes nothing, and leaves out your comment." : "This pupil gets the usual feedback and slip."),
      change(secret ? "Give the usual feedback" : "Only thank them", { full_slip: Boolean(secret) }, { "data-key": "slip" }))),
    mark && (held || progress === "unsure") && h("div.feedback", feedback(mark)),
    comment && h("p", h("b", "You said: "), comment)]);
  redraw(card.buttons, [mark, held, secret, each.on_board, draft], () => mark && [
    ["match", "mismatch"].map((verdict) => {
      const pressed = mark.teacher_verdict === verdict;
      return change(view.labels[verdict], { verdict: pressed ? null : verdict }, { "aria-pressed": pressed });
    }),
    held && !secret && button("Send the feedback", () => act(() => post(`/lessons/${lesson.key}/release`, { [pupil]: draft })), { style: "go" }),
    (!secret || each.on_board) && button("Whiteboard", () => act(() => post(`${path}/board`, { draft, on_board: !each.on_board })), { picture: "eye", "aria-pressed": each.on_board })]);
  const typed = each.unsent_words && `${count(each.unsent_words, "word")} typed`;
  card.state.textContent = (text ? [`Draft ${draft}`, typed] : [why || label, typed]).filter(Boolean).join(" · ");
  redraw(card.more, [mark, each.earlier, each.joined], () => [
    mark && h("div.feedback", feedback(mark)),
    each.earlier.map((old, at) => h("p.quiet", { dir: "auto" }, `Draft ${at + 1}: “${old.text}”${old.verdict ? ` (${view.labels[old.verdict]})` : ""}`)),
    each.joined && h("div.row", button(`Remove ${name}’s device`, () => act(() => remove(`/invitations/lesson/${lesson.key}/places/${pupil}`))))]);
  // Until there is something to read, the comment box waits inside the details.
  const home = text || progress === "stuck" ? card.article : card.details;
  if (card.actions.parentNode !== home && !card.actions.contains(document.activeElement)) home.insertBefore(card.actions, home.lastChild);
}

export function drawPupils(view) {
  const busy = handOnList() || document.activeElement.matches("article input");
  // Each card shows what she is about to answer, so it too holds still. The server refuses an answer to an old draft.
  for (const each of view.pupils) {
    const card = cards[each.pupil] ??= newCard(each);
    if (!(busy && card.article.matches(":hover") && card.draft && card.draft !== each.draft)) {
      drawCard(card, each, view);
      card.draft = each.draft;
    }
  }
  if (busy && cards.every(({ article }) => article.isConnected)) return;
  const rank = (each) => (each.mark?.private_look && !each.full_slip ? -1 : ORDER.indexOf(each.progress));
  const sorted = [...view.pupils].sort((a, b) => rank(a) - rank(b));
  for (const [list, wide] of [[$("pupils"), true], [$("others"), false]]) {
    const wanted = sorted.filter((each) => Boolean(each.text || each.progress === "stuck") === wide).map((each) => cards[each.pupil].article);
    const focused = document.activeElement;
    wanted.forEach((article, at) => { if (list.children[at] !== article) list.insertBefore(article, list.children[at] ?? null); });
    if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  }
}
