// What the big talk button does: record until she stops speaking, and have the server hear it.
// The browser's own speech recognition is not used, because it may send her voice to another machine.
import { post } from "./api.js";

const LONGEST_SECONDS = 120;
const PATIENCE_SECONDS = 10; // for her to begin
const TICK_SECONDS = 0.05;
const QUIETEST = 0.006;

const MESSAGES = {
  idle: "Tap the microphone and talk.",
  asking: "Ask a grown-up to allow the microphone.",
  listening: "I am listening.",
  hearing: "Let me think.",
  heard: "This is what I heard.",
  nothing: "I did not catch that. Tap the microphone and say it again.",
  refused: "This page is not allowed to use the microphone. A grown-up can allow it beside the address bar.",
  absent: "I cannot find a microphone.",
};

/** Tells speech from a room's steady noise: speech stands well above the quietest recent moment. */
function speechTimer() {
  const recent = [];
  let loud = 0, last = null;
  return (level, seconds) => {
    recent.push(level);
    if (recent.length > 3 / TICK_SECONDS) recent.shift();
    loud = level > Math.max(QUIETEST, 3 * Math.min(...recent)) ? loud + 1 : 0;
    if (loud >= 3) last = seconds; // a tap on the table is shorter
    return last;
  };
}

function whyNot({ name }) {
  if (name === "NotAllowedError" || name === "SecurityError") return ["refused"];
  if (name === "NotFoundError") return ["absent"];
  return ["absent", { message: "The microphone will not start. Another program may be using it." }];
}

/**
 * `onchange(state)` gets `{ name, message }`, where the name is a key of MESSAGES or "failed".
 * "heard" also has `text`, `source`, `choice` and `recording`, a Blob.
 * `onlevel(level)` gets 0 to 1 while she is recorded. `pause` is the seconds of silence that end it.
 * `hints()` gives `{ sentence, story, cards, choices }`, each optional. It must not give an answer away.
 */
export function recorder({ onchange, onlevel = () => {}, hints = () => ({}), pause = 2.5 }) {
  let take = null;
  const self = { state: { name: "idle", message: MESSAGES.idle }, press, cancel };

  function become(name, more) {
    self.state = { name, message: MESSAGES[name], ...more };
    onchange(self.state);
  }

  /** Starts, or stops early. */
  function press() {
    if (self.state.name === "listening") take.stop();
    else if (!["asking", "hearing"].includes(self.state.name)) start();
  }

  /** Lets go of the microphone, and drops whatever was being recorded or heard. */
  function cancel() {
    const dropped = take;
    take = null;
    dropped?.stop?.();
    become("idle");
  }

  async function start() {
    if (!isSecureContext) return become("absent", { message: "This page cannot record on this device. To talk, use the microphone on your keyboard." });
    if (!navigator.mediaDevices || !window.MediaRecorder) return become("absent", { message: "This browser cannot record." });
    const mine = (take = {});
    window.speechSynthesis?.cancel(); // or the storyteller's words would be heard as hers
    const context = new AudioContext(); // Safari starts one only during the tap
    become("asking");
    let stream, recording;
    try {
      stream = await navigator.mediaDevices.getUserMedia({ audio: true });
      if (take === mine) recording = await record(stream, context, mine);
    } catch (error) {
      if (take === mine) become(...whyNot(error));
    } finally {
      stream?.getTracks().forEach((track) => track.stop());
      context.close();
    }
    if (recording && take === mine) await hear(recording, mine);
  }

  function record(stream, context, mine) {
    const tape = new MediaRecorder(stream, { audioBitsPerSecond: 48_000 });
    const meter = new AnalyserNode(context, { fftSize: 2048 });
    context.createMediaStreamSource(stream).connect(meter);
    const samples = new Float32Array(meter.fftSize);
    const pieces = [], lastSpoke = speechTimer(), began = performance.now();
    tape.start();
    mine.stop = () => tape.state === "inactive" || tape.stop();
    const timer = setInterval(() => {
      meter.getFloatTimeDomainData(samples);
      const level = Math.sqrt(samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length);
      const seconds = (performance.now() - began) / 1000;
      const spoke = lastSpoke(level, seconds);
      onlevel(Math.min(Math.max(1.25 + Math.log10(level) / 2, 0), 1));
      if (seconds > Math.min(spoke === null ? PATIENCE_SECONDS : spoke + pause, LONGEST_SECONDS - 1)) mine.stop();
    }, TICK_SECONDS * 1000);
    become("listening");
    return new Promise((resolve) => {
      tape.ondataavailable = ({ data }) => pieces.push(data);
      tape.onstop = () => {
        clearInterval(timer);
        onlevel(0);
        // A double tap leaves too little to make a sound file of.
        resolve(new Blob(performance.now() - began > 400 ? pieces : [], { type: pieces[0]?.type }));
      };
    });
  }

  async function hear(recording, mine) {
    if (!recording.size) return become("nothing");
    const form = new FormData();
    form.append("recording", recording);
    for (const [name, values] of Object.entries(hints())) for (const value of [values].flat()) if (value) form.append(name, value);
    become("hearing");
    const [name, more] = await post("/hear", form).then(
      (heard) => (heard.text ? ["heard", { ...heard, recording }] : ["nothing"]),
      ({ message, status }) => ["failed", { message, status }]);
    if (take === mine) become(name, more);
  }

  return self;
}
