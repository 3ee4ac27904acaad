// How a verdict looks.
import { capital, h, icon } from "../dom.js";

export const MOODS = ["happy", "sad", "scary", "surprise"];
export const TONES = { match: "green", mismatch: "pink", unsure: "yellow", not_judged: "white" };
const ICONS = { match: "tick", mismatch: "pencil", unsure: "help", not_judged: "cross" };

export const moodOptions = () => MOODS.map((mood) => ({ value: mood, label: capital(mood), picture: `/art/mood-${mood}.svg` }));

export const badge = (verdict, labels) => h("span.badge", { class: TONES[verdict] }, icon(ICONS[verdict]), labels[verdict]);

export const feedback = ({ reason, tip }) => [h("p", reason), tip && h("p", h("b", "Next step: "), tip)];
