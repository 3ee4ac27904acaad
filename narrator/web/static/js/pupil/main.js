// A pupil's page: the opening, her card, a box, and what came of it.
import { post, sleep } from "../api.js";
import { $, button, dialog, dots, fill, h, image, link, redraw } from "../dom.js";
import { DICTATION, PATIENCE, PLAIN_HTTP, follow, leave } from "../guest.js";
import { preferences } from "../kept.js";

const TONES = { match: "green", mismatch: "blue", unsure: "yellow", not_judged: "yellow" };
const box = $("ending");

let view;
/** Kept on the device: `{ desk, text, draft, sending }`. `sending` lasts until the host has it on disk. */
let own;
let handUp = false, told = "", askAgain;

const keep = (changes) => preferences.set("pupil", Object.assign(own, changes));
const send = (what, more) => post(`/guest/lesson/${what}`, { desk: own.desk, text: own.text, draft: own.draft, ...more }, PATIENCE);
const same = (a, b) => a.trim().split(/\s+/).join(" ") === b.trim().split(/\s+/).join(" ");

function begin() {
  const kept = preferences.get("pupil");
  own = kept?.desk === view.desk ? kept : { desk: view.desk, text: view.unsent || (view.drafts.at(-1) ?? ""), draft: view.draft };
  box.value = own.text;
  box.maxLength = view.max_text;
  box.oninput = () => { keep({ text: box.value, handedIn: false }); $("problem").textContent = ""; };
  $("form").onsubmit = (event) => { event.preventDefault(); handIn(); };
  fill($("tools"), button("Leave", () => dialog("Leave this lesson?", h("p", "What you have handed in is kept. To come back, you may have to ask your teacher."),
    (close) => [button("Stay", close, { style: "go" }), button("Leave", () => { preferences.set("pupil", null); leave(); })])));
  fill($("small-print"), [DICTATION, PLAIN_HTTP].join(" "));
  $("page").hidden = false;
  keep({});
  handUp = view.hand_up;
  setInterval(tellHost, 2500);
  if (own.sending) deliver();
}

/** So that the teacher sees who is writing, and the words follow a pupil to another device. */
async function tellHost() {
  const text = own.handedIn ? "" : own.text;
  const now = JSON.stringify([text, handUp]);
  if (now === told || own.sending) return;
  told = now;
  await send("typing", { text, hand_up: handUp }).catch(() => { told = ""; });
}

function handIn() {
  if (own.sending) return;
  const unchanged = view.drafts.length && same(box.value, view.drafts.at(-1));
  $("problem").textContent = unchanged ? "You have handed this one in. Change something first." : "";
  if (unchanged) return;
  keep({ text: box.value, draft: view.draft, sending: true });
  deliver();
}

async function deliver() {
  draw();
  while (own.sending) {
    try {
      view = await send("drafts");
      handUp = false;
      keep({ sending: false, handedIn: true, draft: view.draft });
    } catch (error) {
      if (error.status === 401) return undefined;
      if (error.status === 0) await sleep(1500);
      else {
        keep({ sending: false });
        $("problem").textContent = error.message;
      }
    }
  }
  askAgain();
  return draw();
}

function startWith(words) {
  if (box.readOnly) return;
  const before = box.value.trimEnd();
  box.value = `${before}${before && " "}${words} `;
  box.oninput();
  box.focus();
}

function reply() {
  const panel = (tone, heading, ...more) => h("div.panel.stack", { class: tone }, h("h2", heading), more);
  if (own.sending) return panel("white", ["Sending ", dots()]);
  if (view.queue) return panel("white", "Handed in!", h("p", view.queue === 1 ? "Yours is being read now. " : `You are number ${view.queue} in the queue. `, dots()));
  if (!view.feedback) return view.draft > 0 && panel("purple", "Handed in!", h("p", "Thank you. Your teacher will read it."));
  const { colour, headline, progress, praise, reason, tip } = view.feedback;
  return panel(TONES[colour], headline, [progress, praise, reason].map((words) => words && h("p", words)),
    tip && h("p", h("b", "Next step: "), tip), view.mock && h("p.quiet", "Practice mode: this is from the mock model, not a real judge."));
}

function draw() {
  const { name, card, opening, words, starters, drafts, feedback, queue, comment, draft } = view;
  const waiting = Boolean(own.sending || queue);
  // The host does not send back writing that is for the teacher alone, and it does not stay on this screen either.
  if (own.handedIn && !waiting && !same(own.text, drafts.at(-1) ?? "")) keep({ text: box.value = drafts.at(-1) ?? "" });
  box.readOnly = Boolean(own.sending);
  redraw($("name"), name, () => name);
  redraw($("story"), [opening, words], () => [h("h2", "The story so far"), h("p.opening", { dir: "auto" }, opening),
    words.length > 0 && h("p.row.words", h("b", "Can you use these words?"), words.map((word) => h("span.tag", word)))]);
  redraw($("task"), card, () => [card && image(`/art/mood-${card}.svg`), card ? `Write a ${card} ending` : "Write your ending"]);
  redraw($("starters"), starters, () => starters.map((start) => button(`${start} …`, () => startWith(start))));
  redraw($("actions"), [waiting, handUp, draft > 0], () => [
    button(draft ? "Hand it in again" : "Hand it in", null, { type: "submit", style: "go big", picture: "tick", disabled: waiting, "data-key": "send" }),
    button(handUp ? "Your teacher knows" : "I'm stuck", () => { handUp = !handUp; tellHost(); draw(); }, { picture: "help", "aria-pressed": handUp, "data-key": "stuck" })]);
  const changed = redraw($("reply"), [own.sending, queue, feedback, comment, draft], () => [
    comment && h("div.panel.stack.pink", h("h2", "Your teacher says"), h("p", { dir: "auto" }, comment)), reply()]);
  if (changed && document.activeElement !== box) $("reply").scrollIntoView({ block: "nearest" });
  redraw($("earlier"), drafts, () => drafts.length > 1 && h("details.panel", h("summary", "Your drafts"), h("ol", drafts.map((text) => h("li", { dir: "auto" }, text)))));
}

function show(next) {
  if (view && next.desk !== view.desk) return location.reload();
  if (view?.hand_up && !next.hand_up && next.comment !== view.comment) handUp = false;
  const first = !view;
  view = next;
  if (first) begin();
  return draw();
}

function showOver() {
  if (!own) return location.replace("/join");
  const unsent = !own.handedIn && own.text.trim() && !same(own.text, view.drafts.at(-1) ?? "") && own.text;
  // The next child to pick up this tablet finds nothing.
  preferences.set("pupil", null);
  own.sending = true;
  fill($("tools"));
  $("page").classList.add("over");
  return fill($("page"), h("div.panel.stack", h("h2", "Thank you for writing!"),
    h("p", "The lesson is over on this device. Your teacher has everything that you handed in."),
    unsent && [h("p.note", "This was not handed in. Show it to your teacher."), h("blockquote.kept", unsent)],
    h("div.row", link("Join a lesson", "/join", { style: "go" }))));
}

askAgain = follow("/guest/lesson", show, { onout: showOver });
