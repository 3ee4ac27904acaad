// Where a person tells a turn: by typing, by talking, from an idea, or aloud to the room.
import { button, dots, field, fill, h, icon, listed } from "../dom.js";
import { drafts } from "../kept.js";
import { hush, readingAloud, say, speak } from "../voice.js";
import { tile } from "./cards.js";
import { ask, game, moves, path, pick, send } from "./session.js";
import { isTold, sourceLabel } from "./story.js";
import { prefersTalking, talkButton } from "./talk.js";
import { keepRecording, sentenceEnd, wordBox } from "./wordbox.js";

const ADVICE = {
  open: "Stop in the middle of a sentence, for the next player to finish.",
  sentence: "A sentence or two is plenty.",
  close: "This is the last piece, so bring the story to a close.",
};
const JOLLIES = ["dragon", "robot", "rainbow", "dinosaur", "balloon", "penguin"];
const RETELLING_PAUSE = 4;

let askForIdeas = () => {};
export const offerIdeas = () => askForIdeas();

const draft = () => drafts.get(path, game.scene.moment);

export const hasUntoldWords = () => Boolean(draft().text?.trim()) && draft().text !== game.scene.returned?.text;

/** The move that was being written when the page was left, or whose words were handed back. */
export const draftedMove = () => moves()[draft().version === game.scene.version ? draft().move : game.scene.returned?.move];

function heading({ task, cards: laid, invents }, cards) {
  if (task.kind === "retelling") return "Tell the story from the beginning";
  if (task.kind === "ending") return `Give the story a ${cards[laid[0]].mood} ending`;
  if (invents) return "The jolly can be anything you like";
  return `Tell about ${listed(task.cards.map((card) => cards[card].mention))}`;
}

function advice({ kind, shape }, pieces) {
  if (kind === "ending") return "Show the feeling with something that happens.";
  if (kind !== "retelling") return ADVICE[shape];
  if (pieces === 1) return "There is one picture so far. Your own words are fine.";
  return `Bring in ${pieces === 2 ? "both" : `all ${pieces}`} pictures, in order. Your own words are fine.`;
}

function jollyPicture(picture) {
  function onheard({ text }) {
    picture.value = text.toLowerCase().replace(/^(it'?s |it is |it shows )?(an? |the )?|[.!?…]+$/g, "").slice(0, picture.maxLength);
    picture.dispatchEvent(new Event("input", { bubbles: true }));
    speak(`Your jolly shows: ${picture.value}. Now tap the big microphone, and tell about it.`);
  }
  const talk = talkButton({ label: "Name it", again: "Name it again", invite: "What does it show? Tap the small microphone and say it.", onheard, next: prefersTalking() });
  return h("div.jolly", field("What does your jolly show?", picture), talk);
}

export function composer(move) {
  const { cards, pieces, moment, version, returned, open_sentence: sentence, turns, game_number: number } = game.scene;
  const { task } = move;
  const retells = task.kind === "retelling";
  const title = heading(move, cards);
  const lead = sentenceEnd(sentence, turns.findLast(isTold)?.text);
  const picture = h("input", { type: "text", required: true, maxlength: 40, autocomplete: "off", placeholder: "dragon", "data-next": !prefersTalking() });
  const note = h("p.note", { role: "status", "data-say": true }, task.kind === "ending" && returned?.tip);
  const ideas = h("div.stack.ideas", { role: "status" });
  const tell = button("Tell it!", null, { type: "submit", style: "go", picture: "tick" });
  let reminded = false;

  // The cards and the story are the answer to a retelling, so the listener gets neither.
  const hints = () => (retells ? {} : {
    sentence: lead,
    story: turns.filter(isTold).map(({ text }) => text).join(" "),
    cards: move.invents ? [picture.value] : task.cards.map((card) => cards[card].name),
  });
  const box = wordBox({
    label: title, sentence, lead, hints, next: !move.invents, staysOpen: task.shape === "open",
    start: draft().text === undefined ? { text: returned?.text } : draft(),
    talk: {
      invite: move.invents ? "" : undefined,
      pause: retells ? RETELLING_PAUSE : undefined,
      otherwise: `You can type${retells ? "" : ", tap the light bulb for ideas"}, or tell it out loud and tap the speech bubble.`,
      instead: button("I said it aloud", () => play({ aloud: true, picture: picture.value || "surprise" }), { picture: "aloud" }),
    },
    onheard() {
      // She has heard it back, and a misheard card is not her mistake.
      reminded = true;
      picture.value ||= move.invents ? "surprise" : "";
      tell.lastChild.textContent = "Keep it!";
      tell.classList.add("big");
      fill(ideas);
      tell.focus();
    },
  });

  picture.value = draft().picture ?? returned?.picture ?? "";
  const keep = () => drafts.set(path, moment, { version, move: move.index, text: box.area.value, typed: box.typed, picture: picture.value });
  keep();

  async function play(words) {
    const reply = await send("play", { move: move.index, ...words });
    if (reply && !reply.reminder) drafts.set(path, moment, null);
    return reply;
  }

  async function submit(event) {
    event.preventDefault();
    const text = box.area.value;
    const reply = await play({ text, picture: picture.value, reminded });
    if (reply?.reminder) {
      reminded = true;
      note.textContent = `${reply.reminder} Change it, or tell it just as it is.`;
      say(note.textContent);
      if (!prefersTalking()) box.area.focus();
    } else if (reply && !retells) {
      keepRecording(box.recording, move.seat, text, number);
    }
  }

  function use(text) {
    box.addIdea(text);
    if (!readingAloud()) {
      fill(ideas);
      return box.area.focus();
    }
    hush();
    box.readBack("", "Tap the tick to tell it, or tap another idea.");
    return tell.focus();
  }

  askForIdeas = async () => {
    if (ideas.querySelector(".dots")) return;
    if (move.invents) picture.value ||= JOLLIES[Math.floor(Math.random() * JOLLIES.length)];
    fill(ideas, h("p.quiet", "Thinking of some ideas", dots()));
    say("Let me think of some ideas.");
    const reply = await ask("ideas", { move: move.index, picture: picture.value });
    if (!ideas.isConnected) return;
    fill(ideas, reply?.question && h("p.question", h("span", reply.question), " ", sourceLabel(reply.question_source)), reply?.ideas.map(({ text, source }) =>
      h("button.button.idea", { type: "button", onclick: () => use(text) }, readingAloud() && icon("speak"), h("span", text, " ", sourceLabel(source)))));
    if (reply) say(reply.question, "Or tap one of these.", reply.ideas.map(({ text }) => text));
  };

  box.area.addEventListener("invalid", () => say("Tell your part first. Tap the microphone and talk."));
  const others = moves(({ index }) => index !== move.index).length > 0;
  return h("form.stack", { onsubmit: submit, oninput: keep },
    h("div.row.task", (task.cards.length ? task.cards : move.cards).map((card) => tile(cards[card])), h("h2", { "data-say": true }, title)),
    move.invents && jollyPicture(picture),
    box.line,
    h("p.quiet", { id: "advice", "data-say": task.shape !== "sentence" || retells }, advice(task, pieces)),
    note, box.talk, ideas,
    h("div.row", tell,
      !retells && button("Ideas", askForIdeas, { picture: "hint" }),
      others && button("Back", () => pick({}), { picture: "back" })));
}

/** Putting the card back keeps the words, but a reload must not pick it up again. */
export function shelveDraft() {
  if (draft().move !== undefined) drafts.set(path, game.scene.moment, { ...draft(), move: undefined });
}
