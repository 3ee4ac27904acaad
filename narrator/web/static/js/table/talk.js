// The big button that listens, and what it says about how that went.
import { get } from "../api.js";
import { fill, h, icon } from "../dom.js";
import { offerDownload } from "../download.js";
import { DICTATION } from "../guest.js";
import { preferences } from "../kept.js";
import { recorder } from "../recorder.js";
import { hush, mute, say } from "../voice.js";

const NO_MICROPHONE = ["refused", "absent"];
const DOWNLOAD_FIRST = "Talking needs a download first. Ask a grown-up.";

/** Whether the last words were spoken, so that the microphone comes before the keyboard. */
export const prefersTalking = () => isSecureContext && Boolean(preferences.get("talks"));
export const setTalking = (on) => preferences.set("talks", on);

const download = h("section.stack", { "aria-label": "Download", hidden: true });
let downloading = null;
let needsDownload = false;
let checked = false;
/** Why the microphone did not work last time. Each turn offers the other ways at once, and may try again. */
let unavailable = "";
let busy = null;

/** Lets go of the microphone, as the screen changes. */
export function stopListening() {
  busy?.cancel();
}

/**
 * `onheard({ text, source, choice, recording })` gets what was understood. `hints` and `pause` are the recorder's.
 * `otherwise` says what to do when talking fails, and `instead` is a button that is shown only then.
 */
export function talkButton({ label = "Talk", again = "Say it again", invite = "Tap the microphone and talk.", hints, pause, onheard, otherwise = "", instead, next = false, dictation = false }) {
  // A browser gives no microphone to a plain HTTP page on another machine.
  if (!isSecureContext) return h("div.row.dictation", dictation && h("p.quiet", DICTATION), instead);
  const name = h("b", label);
  const status = h("span", { role: "status" });
  const control = h("button.talk", { type: "button", onclick: press, "data-next": next, "data-key": label }, h("span.microphone", icon("microphone"), icon("stop")), name);
  const others = h("div.row");
  const box = h("div.talking", control, h("div.stack", h("p", status), others));
  let hasHeard = false;
  let misses = 0;

  const microphone = recorder({ hints, pause, onchange, onlevel: (level) => control.style.setProperty("--level", level) });

  function show(message, failed) {
    status.textContent = failed ? `${message} ${otherwise}`.trim() : message;
    box.classList.toggle("failed", Boolean(failed));
    if (failed) fill(others, instead);
    return status.textContent;
  }

  function press() {
    hush();
    if (needsDownload) return offer();
    if (busy !== microphone) stopListening();
    return microphone.press();
  }

  function offer() {
    say(show(DOWNLOAD_FIRST, true));
    box.append(download);
    downloading ??= offerDownload(download, "hear").then(() => { needsDownload = false; });
    downloading.then(() => show("Ready! Tap the microphone and talk."));
  }

  function onchange(state) {
    const working = ["asking", "listening", "hearing"].includes(state.name);
    busy = working ? microphone : busy === microphone ? null : busy;
    mute(state.name === "listening");
    box.dataset.state = state.name;
    hasHeard ||= state.name === "heard";
    misses += state.name === "nothing";
    name.textContent = state.name === "listening" ? "Listening" : hasHeard ? again : label;
    if (state.name === "listening") unavailable = "";
    if (NO_MICROPHONE.includes(state.name)) unavailable = state.message;
    if (state.name === "failed" && state.status === 409) return offer();
    const failed = [...NO_MICROPHONE, "failed"].includes(state.name) || (state.name === "nothing" && misses > 1);
    const message = show(state.name === "heard" && state.source === "mock" ? "This is what the mock made up." : state.message, failed);
    if (failed || state.name === "nothing") say(message);
    // Only a browser that is really asking stays in this state.
    if (state.name === "asking") setTimeout(() => microphone.state === state && say(message), 2500);
    if (state.name !== "heard") return undefined;
    setTalking(true);
    return onheard(state);
  }

  show(unavailable, Boolean(unavailable));
  if (!checked) {
    checked = true;
    get("/downloads/hear").then(({ missing }) => { needsDownload = missing.length > 0; }, () => {});
  }
  const invitation = unavailable ? otherwise : invite;
  if (invitation) box.dataset.say = invitation;
  return box;
}
