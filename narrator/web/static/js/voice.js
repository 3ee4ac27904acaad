// Reading aloud. Only voices that run on this device: the others send the story to a server.
import { preferences } from "./kept.js";

const MANNER = { gentle: { pitch: 1.1, rate: 0.9 }, silly: { pitch: 1.6, rate: 1.05 }, spooky: { pitch: 0.6, rate: 0.82 } };
const speech = window.speechSynthesis;

function deviceVoice() {
  const english = (speech?.getVoices() ?? []).filter((voice) => voice.localService && /^en/i.test(voice.lang));
  return english.find((voice) => voice.default) ?? english.find((voice) => voice.lang === navigator.language) ?? english[0];
}

export const canSpeak = () => Boolean(deviceVoice());
export const readingAloud = () => canSpeak() && Boolean(preferences.get("read-aloud"));
export const hush = () => speech?.cancel();

/** Voices arrive some time after the page loads. */
export const onVoices = (listener) => speech?.addEventListener("voiceschanged", listener);

export function setReadingAloud(on) {
  preferences.set("read-aloud", on);
  if (!on) hush();
}

export function speak(text, manner) {
  const voice = deviceVoice();
  if (!voice) return;
  speech.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate: 0.95 }, MANNER[manner]));
}
