// Reading aloud. Only voices that run on this device: the others send the story to a server.
import { preferences } from "./kept.js";

const MANNER = { gentle: { pitch: 1.1, rate: 0.9 }, silly: { pitch: 1.45, rate: 1.05 }, spooky: { pitch: 0.65, rate: 0.82 } };
/** Apple's joke voices, and its robotic ones. Safari lists them first, and calls every voice the default. */
const NOVELTY = /\b(albert|bad ?news|bahh|bells|boing|bubbles|cellos|deranged|eddy|flo|fred|good ?news|grandma|grandpa|hysterical|jester|junior|kathy|organ|princess|ralph|reed|rocko|sandy|shelley|superstar|trinoids|whisper|wobble|zarvox|eloquence)\b|\+/i;
const BEST = /premium|enhanced|natural|neural/i;
const GOOD = /\b(samantha|daniel|karen|moira|serena|kate|tessa|ava|zoe|hazel|susan|george|zira|david|catherine)\b/i;
const speech = window.speechSynthesis;

/** The best first. */
function deviceVoices() {
  const named = ({ name, voiceURI = "" }) => `${name} ${voiceURI}`;
  const all = speech?.getVoices() ?? [];
  const hasOneDefault = all.filter((voice) => voice.default).length === 1;
  const worth = (voice) => 8 * BEST.test(named(voice)) + 4 * (hasOneDefault && Boolean(voice.default)) + 2 * GOOD.test(voice.name)
    + (voice.lang.replace("_", "-") === navigator.language);
  return all.filter((voice) => voice.localService && /^en/i.test(voice.lang) && !NOVELTY.test(named(voice))).sort((a, b) => worth(b) - worth(a));
}

export const canSpeak = () => deviceVoices().length > 0;
export const readingAloud = () => canSpeak() && Boolean(preferences.get("read-aloud"));

/** Voices arrive some time after the page loads. */
export const onVoices = (listener) => speech?.addEventListener("voiceschanged", listener);

export function setReadingAloud(on) {
  preferences.set("read-aloud", on);
  if (!on) hush();
}

/** The page keeps its own queue, so that a tap can drop stale instructions and leave the story in it. */
let waiting = [];
let current = null;
let muted = false;

function next() {
  while (waiting.length && !(current && (speech.speaking || speech.pending))) speech.speak((current = waiting.shift()).utterance);
}

export function hush() {
  waiting = [];
  current = null;
  speech?.cancel();
  unlight();
}

/** While the microphone listens, nothing is spoken. */
export function mute(on) {
  muted = on;
  if (on) hush();
}

/** `teller` is `{ manner, number }` for a computer storyteller. Each gets another voice or, failing that, another pitch. */
export function speak(text, { teller, story = false, first = false } = {}) {
  const voices = deviceVoices();
  if (!voices.length || !text || muted) return;
  const voice = voices[teller ? (teller.number + 1) % voices.length : 0];
  const { pitch, rate } = MANNER[teller?.manner] ?? { pitch: 1, rate: 0.95 };
  const line = { story, utterance: new SpeechSynthesisUtterance(text) };
  function ended({ error } = {}) {
    if (current !== line) return;
    current = null;
    unlight();
    // A browser may stay silent until the page has been touched.
    if (error === "not-allowed") waiting.unshift(line);
    else next();
  }
  Object.assign(line.utterance, {
    voice, lang: voice.lang, rate, pitch: pitch + 0.07 * (teller?.number ?? 0), onend: ended, onerror: ended,
    onboundary: ({ name, charIndex }) => name !== "sentence" && light(text, charIndex),
  });
  waiting[first ? "unshift" : "push"](line);
  next();
}

/** With read-aloud on, say these after whatever is being said. */
export function say(...texts) {
  if (readingAloud()) for (const text of texts.flat()) speak(text);
}

/** With read-aloud on, answer a tap as soon as no piece of the story is being read. */
export function answer(text) {
  if (!readingAloud()) return;
  const story = waiting.filter((line) => line.story);
  if (!current?.story) hush();
  waiting = story;
  speak(text, { first: true });
  next();
}

const unlight = () => CSS.highlights?.delete("spoken");

/** Light the word at `index` of `text`, wherever the page shows that text. No element changes, so a redraw is harmless. */
function light(text, index) {
  const length = /^\S*/.exec(text.slice(index))[0].length;
  const ranges = [...document.querySelectorAll("p, li, h2, h3, .idea, .game")].flatMap((element) => {
    const at = element.textContent.toLowerCase().lastIndexOf(text.toLowerCase());
    return at < 0 ? [] : [rangeIn(element, at + index, at + index + length)];
  });
  if (CSS.highlights) CSS.highlights.set("spoken", new Highlight(...ranges));
}

function rangeIn(element, start, end) {
  const range = new Range();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node, before = 0; (node = walker.nextNode()); before += node.length) {
    if (start >= before && start < before + node.length) range.setStart(node, start - before);
    if (end > before && end <= before + node.length) range.setEnd(node, end - before);
  }
  return range;
}
