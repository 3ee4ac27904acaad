// Typing in endings that were written on paper. Enter saves one and goes on to the next.
import { post } from "../api.js";
import { $, h } from "../dom.js";
import { cardSelect } from "../teacher/verdict.js";
import { act, lesson } from "./state.js";

const lines = [];

function line({ pupil, name, card }) {
  const path = `/lessons/${lesson.key}/pupils/${pupil}`;
  const draft = () => lesson.view.pupils[pupil].draft;
  const saved = h("span.quiet", { role: "status" });
  const input = h("input", { type: "text", maxlength: lesson.view.max_text, spellcheck: "false", "aria-label": `${name}’s ending` });
  const made = { input, shown: "" };
  input.onchange = async () => {
    if (!input.value.trim()) return;
    const done = await act(() => post(`${path}/drafts`, { text: input.value, draft: draft() }));
    saved.textContent = done ? "Saved" : "Not saved";
  };
  input.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (saved.textContent === "Not saved") input.onchange();
    lines.slice(pupil + 1).find((next) => !next.input.value)?.input.focus();
  };
  const cards = cardSelect(card, (chosen) => act(() => post(path, { card: chosen, draft: draft() })), { "aria-label": `${name}’s card` });
  $("paper").append(h("div.typed", h("b", name), cards, input, saved));
  return made;
}

export function drawPaper({ pupils }) {
  if (!lines.length) $("paper").append(h("h2", "Endings on paper"), h("p.quiet", "Type each one as the pupil spelt it. Enter saves it and goes to the next."));
  for (const pupil of pupils) {
    const each = lines[pupil.pupil] ??= line(pupil);
    // What she is typing is left alone.
    if (each.input.value === each.shown && each.input !== document.activeElement) each.input.value = each.shown = pupil.text.replaceAll("\n", " ");
  }
}
