// What the judge thought of an ending or a retelling. The people at the table have the last word.
import { button, h } from "../dom.js";
import { tile } from "./cards.js";
import { send } from "./session.js";
import { prefersTalking } from "./talk.js";
import { heardBack } from "./wordbox.js";

const PICTURES = { tick: "tick", cross: "cross", again: "round arrow" };

/** A child who cannot read the buttons is told which picture means what. */
const choice = (label, picture, onclick) => button(label, onclick, { picture, "data-say": `Tap the ${PICTURES[picture]} for: ${label}` });
const rule = (label, picture, fits) => choice(label, picture, () => send("rule", { fits }));

function ending(scene, turn, player) {
  const { mood } = scene.cards[turn.cards[0]];
  const again = scene.tellings_left < 1 && scene.players.length > 1 ? "Try again next turn" : player.person ? "Tell it again" : `${player.name} tries again`;
  if (scene.opinion.judged === "match") return [`What a ${mood} ending!`, [rule("Hooray!", "tick", null), rule("We don't think it fits", "cross", false)]];
  if (scene.opinion.judged === "unsure") return [`Is that a ${mood} ending? You decide!`, [rule("Yes, it fits", "tick", true), rule(again, "again", false)]];
  return [`Not quite a ${mood} ending yet`, [rule(again, "again", null), rule("We think it fits", "tick", true)]];
}

function retelling(scene, turn, player) {
  const { judged } = scene.opinion;
  if (judged === "match") {
    return [player.person ? "Well remembered!" : `${player.name} remembered it all!`, [rule("Carry on", "tick", null), rule("No, something was missed", "cross", false)]];
  }
  const [yes, no] = [rule("Yes, I did", "tick", true), rule("No, I'm out", "cross", false)];
  if (judged === "unsure") return ["Did you tell every picture, in order?", [yes, no]];
  // The mistake may be the listener's, so only she can say that she is out.
  if (player.person && (prefersTalking() || heardBack.has(turn.text))) {
    return ["I may have misheard. Did you tell every picture, in order?", [choice("Say it again", "again", () => send("undo")), yes, no]];
  }
  if (player.person) return ["Good try! That was a tricky one.", [rule("OK, I'm out", "cross", null), rule("It was right, really", "tick", true)]];
  return [`Oops! ${player.name} got in a muddle.`, [rule(`${player.name} is out`, "cross", null), rule("It was right, really", "tick", true)]];
}

export function verdict(scene) {
  const turn = scene.turns.at(-1);
  const { seats: [seat] } = scene.waiting;
  const player = scene.players[seat];
  const { judged, reason, tip } = scene.opinion;
  const [title, buttons] = (scene.judging === "retelling" ? retelling : ending)(scene, turn, player);
  buttons[0].classList.add("go");
  buttons[0].toggleAttribute("data-next");
  buttons[0].setAttribute("aria-describedby", "opinion");
  return h("div.stack.verdict",
    h("div.stack", { id: "opinion" },
      h("div.row.task", turn?.cards.map((card) => tile(scene.cards[card])), h("h2", { "data-say": true }, title)),
      h("p", h("span", { "data-say": true }, reason), " ", scene.mock && scene.judging === "ending" && h("span.tag", "mock")),
      tip && judged !== "match" && player.person && h("p.note", { "data-say": true }, tip)),
    scene.screen.asked ? h("div.row", buttons) : h("p.quiet", `${player.name} answers, or anybody at the big screen.`));
}
