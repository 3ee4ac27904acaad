// How a verdict looks.
import { capital, h, icon, select } from "../dom.js";

const MOODS = ["happy", "sad", "scary", "surprise"];
export const TONES = { match: "green", mismatch: "pink", unsure: "yellow", not_judged: "white" };
const ICONS = { match: "tick", mismatch: "pencil", unsure: "help", not_judged: "cross" };

export const moodOptions = () => MOODS.map((mood) => ({ value: mood, label: capital(mood), picture: `/art/mood-${mood}.svg` }));

export const cardSelect = (chosen, onchoose, attributes) =>
  select([{ value: "", label: "No card" }, ...moodOptions()], chosen ?? "", (card) => onchoose(card || null), attributes);

export const privateLook = ({ private_words: found }, desk, more) =>
  h("div.note.problem.stack.private",
    h("p", h("b", "Worth a private look: "), found.map((words) => [h("mark", `“${words}”`), " "])),
    h("p.quiet", desk.private_look_advice), more);

export const badge = (verdict, labels) => h("span.badge", { class: TONES[verdict] }, icon(ICONS[verdict]), labels[verdict]);

export const feedback = ({ progress, praise, reason, tip }) =>
  [(progress || praise) && h("p", [progress, praise].join(" ").trim()), h("p", reason), tip && h("p", h("b", "Next step: "), tip)];
