// Judging one pasted ending.
import { post } from "../api.js";
import { $, button, choices, field, fill, h } from "../dom.js";
import { TONES, badge, feedback, moodOptions, privateLook } from "./verdict.js";

export function showSingleForm(desk) {
  let card = "happy";
  let asked = 0;
  const text = h("textarea", { rows: 3, required: true, spellcheck: "false" });
  const story = h("textarea", { rows: 3, spellcheck: "false" });
  const result = h("div", { role: "status" });

  async function judge(event) {
    event.preventDefault();
    const request = ++asked;
    fill(result, h("p.note", "Reading it…"));
    const answer = await post("/check", { text: text.value, card, story: story.value }).then(
      (verdict) => h("div.stack", verdict.model_failed
        ? h("p.note.problem", verdict.reason, " Press “Check it” to try again.")
        : h("div.result.stack", { class: TONES[verdict.verdict] }, h("p", badge(verdict.verdict, desk.labels)), feedback(verdict)),
      verdict.private_look && privateLook(verdict, desk)),
      (error) => h("p.note.problem", error.message));
    if (request === asked) fill(result, answer);
  }

  // A verdict is about one card and one text.
  const clear = () => { asked += 1; fill(result); };

  fill($("single"),
    h("h2", "One ending"),
    h("form.stack", { onsubmit: judge, oninput: clear },
      choices("Which End card?", "card", moodOptions(), card, (mood) => { card = mood; }),
      field("The ending", text),
      h("details", h("summary", "Add the story so far"), field("The story so far", story)),
      h("div.row", button("Check it", null, { type: "submit", style: "go", picture: "tick" }))),
    result);
}
