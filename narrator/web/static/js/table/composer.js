// Where a person writes. The sentence to finish stands right before the cursor.
import { button, dots, field, fill, h, listed } from "../dom.js";
import { drafts } from "../kept.js";
import { tile } from "./cards.js";
import { ask, game, moves, path, pick, send } from "./session.js";
import { isTold, sourceLabel } from "./story.js";

const ADVICE = {
  open: "Stop in the middle of a sentence, for the next player to finish.",
  sentence: "A sentence or two is plenty.",
  close: "This is the last piece, so bring the story to a close.",
};

const LEAD_WORDS = 16;

let askForIdeas = () => {};
export const offerIdeas = () => askForIdeas();

const draft = () => drafts.get(path, game.scene.moment);

export const hasUntoldWords = () => Boolean(draft().text?.trim()) && draft().text !== game.scene.returned?.text;

/** The move that was being written when the page was left, or whose words were handed back. */
export const draftedMove = () => moves()[draft().version === game.scene.version ? draft().move : game.scene.returned?.move];

/** As much of the open sentence as the last teller said. With no full stops, all of it would be the whole story. */
function sentenceEnd({ open_sentence: sentence, turns }) {
  const last = turns.findLast(isTold)?.text ?? sentence;
  return sentence.split(" ").slice(-Math.min(last.split(" ").length, LEAD_WORDS)).join(" ");
}

function heading({ task, cards: laid, invents }, cards) {
  if (task.kind === "retelling") return "Tell the story from the beginning";
  if (task.kind === "ending") return `Give the story a ${cards[laid[0]].mood} ending`;
  if (invents) return "The jolly can be anything you like";
  return `Tell about ${listed(task.cards.map((card) => cards[card].mention))}`;
}

/** A text area whose first line starts where `sentence` stops. */
function line(sentence, area) {
  const end = h("span", "\u200b");
  const lead = h("p.lead", { id: "lead", class: sentence !== game.scene.open_sentence && "cut" }, sentence && `${sentence}\u00a0`, end);
  const box = h("div.line", lead, area);
  function fit() {
    const height = parseFloat(getComputedStyle(lead).lineHeight);
    const row = Math.floor(end.offsetTop / height + 0.4);
    const full = end.offsetLeft > lead.clientWidth * 0.72;
    area.style.setProperty("--down", `${(row + full) * height}px`);
    area.style.setProperty("--across", `${full ? 0 : end.offsetLeft}px`);
    area.style.height = "auto";
    area.style.height = `${area.scrollHeight + 4}px`;
  }
  area.addEventListener("input", fit);
  new ResizeObserver(fit).observe(lead);
  return box;
}

export function composer(move) {
  const { cards, pieces, moment, version, returned } = game.scene;
  const sentence = sentenceEnd(game.scene);
  const { task } = move;
  const title = heading(move, cards);
  const area = h("textarea", { rows: 2, required: true, enterkeyhint: "send", autocapitalize: sentence ? "none" : "sentences", spellcheck: "false", "aria-label": title, "aria-describedby": "lead advice", "data-next": !move.invents });
  const picture = h("input", { type: "text", required: true, maxlength: 40, autocomplete: "off", placeholder: "dragon", "data-next": true });
  const note = h("p.note", { role: "status" }, task.kind === "ending" && returned?.tip);
  const ideas = h("div.stack.ideas", { role: "status" });
  const tell = button("Tell it!", null, { type: "submit", style: "go", picture: "tick" });
  let reminded = false;
  let lastIdea = "";

  area.value = draft().text ?? returned?.text ?? "";
  picture.value = draft().picture ?? returned?.picture ?? "";
  const keep = () => drafts.set(path, moment, { version, move: move.index, text: area.value, picture: picture.value });
  keep();

  async function submit(event) {
    event.preventDefault();
    const reply = await send("play", { move: move.index, text: area.value, picture: picture.value, reminded });
    if (!reply) return;
    if (!reply.reminder) return drafts.set(path, moment, null);
    reminded = true;
    note.textContent = `${reply.reminder} Change it, or tell it just as it is.`;
    area.focus();
  }

  /** An idea goes after the child's own words. It replaces only another idea. */
  function use(text) {
    const own = lastIdea && area.value.endsWith(lastIdea) ? area.value.slice(0, -lastIdea.length) : area.value;
    area.value = `${own.trim()} ${text}`.trim();
    lastIdea = text;
    area.dispatchEvent(new Event("input", { bubbles: true }));
    fill(ideas);
    area.focus();
  }

  askForIdeas = async () => {
    if (ideas.querySelector(".dots")) return;
    fill(ideas, h("p.quiet", "Thinking of some ideas", dots()));
    const reply = await ask("ideas", { move: move.index, picture: picture.value });
    fill(ideas, reply?.ideas.map(({ text, source }) =>
      h("button.button.idea", { type: "button", onclick: () => use(text) }, h("span", text, " ", sourceLabel(source)))));
  };

  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    area.form.requestSubmit();
  });

  const others = moves(({ index }) => index !== move.index).length > 0;
  const advice = { retelling: `Bring in ${pieces === 2 ? "both" : `all ${pieces}`} pictures, in order. Your own words are fine.`, ending: "Show the feeling with something that happens." };
  if (pieces === 1) advice.retelling = "There is one picture so far. Your own words are fine.";
  return h("form.stack", { onsubmit: submit, oninput: keep },
    h("div.row.task", (task.cards.length ? task.cards : move.cards).map((card) => tile(cards[card])), h("h2", title)),
    move.invents && field("What does your jolly show?", picture),
    line(sentence, area),
    h("p.quiet", { id: "advice" }, advice[task.kind] ?? ADVICE[task.shape]),
    note, ideas,
    h("div.row", tell,
      task.kind !== "retelling" && button("Ideas", askForIdeas, { picture: "hint" }),
      others && button("Back", () => pick({}))));
}

/** Putting the card back keeps the words, but a reload must not pick it up again. */
export function shelveDraft() {
  if (draft().move !== undefined) drafts.set(path, game.scene.moment, { ...draft(), move: undefined });
}
