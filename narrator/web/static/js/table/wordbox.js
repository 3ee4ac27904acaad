// A box for a person's words, typed or spoken. The sentence to finish stands right before the cursor.
import { upload } from "../api.js";
import { h, toast } from "../dom.js";
import { speak } from "../voice.js";
import { game, path } from "./session.js";
import { prefersTalking, setTalking, talkButton } from "./talk.js";

const LEAD_WORDS = 16;
const KEEP_OR_AGAIN = "Tap the tick to keep it, or the microphone to say it again.";

/** Words that their teller has just heard back, and need not hear twice. */
export const heardBack = new Set();

/** As much of the open sentence as the `last` teller said. With no full stops, all of it would be the whole story. */
export function sentenceEnd(sentence, last = sentence) {
  return sentence.split(" ").slice(-Math.min(last.split(" ").length, LEAD_WORDS)).join(" ");
}

/** A text area whose first line starts where `lead` stops. */
function line(lead, cut, area) {
  const end = h("span", "\u200b");
  const before = h("p.lead", { id: "lead", class: cut && "cut", "data-say": lead || null }, lead && `${lead}\u00a0`, end);
  function fit() {
    const height = parseFloat(getComputedStyle(before).lineHeight);
    const row = Math.floor(end.offsetTop / height + 0.4);
    const full = end.offsetLeft > before.clientWidth * 0.72;
    area.parentNode.style.setProperty("--down", `${(row + full) * height}px`);
    area.parentNode.style.setProperty("--across", `${full ? 0 : end.offsetLeft}px`);
    area.style.height = "auto";
    area.style.height = `${area.scrollHeight + 4}px`;
  }
  area.addEventListener("input", fit);
  new ResizeObserver(fit).observe(before);
  return h("div.line", { "data-say": lead ? "Go on from these words:" : null }, before, area);
}

/** The listener makes a sentence of whatever it hears. Its capital and its full stop are not the teller's. */
function joinedOn(heard, { goesOn, staysOpen, story }) {
  const [first] = heard.split(/[^\p{L}]/u);
  const isName = first === "I" || new RegExp(`[\\p{Ll},] ${first}\\b`, "u").test(story);
  const text = goesOn && !isName ? heard.charAt(0).toLowerCase() + heard.slice(1) : heard;
  return staysOpen ? text.replace(/[.…]+$/, "") : text;
}

/**
 * `start` is `{ text, typed }`: the words so far, and the part of them that was typed, which nothing replaces.
 * `talk` holds options for the talk button. `onheard` is called once the box holds what was heard.
 */
export function wordBox({ label, sentence, lead, start, hints, staysOpen = false, next = true, talk = {}, onheard = () => {} }) {
  const area = h("textarea", {
    rows: 2, required: true, enterkeyhint: "send", autocapitalize: sentence ? "none" : "sentences", spellcheck: "false",
    "aria-label": label, "aria-describedby": "lead advice", "data-next": next && !prefersTalking(),
  });
  // Words in a text area cannot light up, so a copy lies over it while they are read back.
  const echo = h("p.echo", { "aria-hidden": true });
  const box = { area, typed: start.typed ?? "", recording: null, addIdea, readBack };
  let lastIdea = "";
  let putting = false;
  area.value = start.text ?? "";

  function put(text) {
    area.value = text.trim();
    putting = true;
    area.dispatchEvent(new Event("input", { bubbles: true }));
    putting = false;
  }

  /** An idea goes after the teller's own words. It replaces only another idea. */
  function addIdea(idea) {
    const own = lastIdea && area.value.endsWith(lastIdea) ? area.value.slice(0, -lastIdea.length) : area.value;
    lastIdea = idea;
    put(`${own.trim()} ${idea}`);
  }

  function readBack(intro, outro = KEEP_OR_AGAIN) {
    echo.textContent = area.value;
    heardBack.add(area.value);
    for (const text of [intro, area.value, outro]) speak(text);
  }

  function hear({ text, recording }) {
    const typed = box.typed.trim();
    const goesOn = typed ? !/[.!?]["”]?$/.test(typed) : Boolean(sentence);
    box.recording = recording;
    put(`${typed} ${joinedOn(text, { goesOn, staysOpen, story: hints().story ?? "" })}`);
    readBack("I heard:");
    onheard();
  }

  area.addEventListener("input", () => {
    echo.textContent = "";
    if (putting) return;
    box.typed = area.value;
    if (!box.recording) setTalking(false);
  });
  area.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    area.form.requestSubmit();
  });

  box.line = line(lead, lead !== sentence, area);
  box.line.append(echo);
  box.talk = talkButton({ hints, onheard: hear, dictation: true, next: next && prefersTalking(), ...talk });
  return box;
}

/** Only if the family chose so when the game began. `told` is the piece that it belongs to. */
export async function keepRecording(recording, seat, told, number) {
  if (!recording || !game.scene.keeps_recordings) return;
  const fields = { key: decodeURIComponent(path.split("/").at(-1)), game: `${number}`, seat: `${seat}`, told, recording };
  await upload("/recordings", [], Infinity, fields).catch((error) => toast(`Your words are kept, but not the recording. ${error.message}`));
}
