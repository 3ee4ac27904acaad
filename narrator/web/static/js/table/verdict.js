// What the judge thought of an ending or a retelling. The people at the table have the last word.
import { button, h } from "../dom.js";
import { tile } from "./cards.js";
import { send } from "./session.js";

const rule = (label, fits, first) => button(label, () => send("rule", { fits }), first ? { style: "go", "data-next": true } : {});

function ending(scene, turn, player) {
  const { mood } = scene.cards[turn.cards[0]];
  const again = scene.tellings_left < 1 && scene.players.length > 1 ? "Try again next turn" : player.person ? "Tell it again" : `${player.name} tries again`;
  if (scene.opinion.judged === "match") return [`What a ${mood} ending!`, [rule("Hooray!", null, true), rule("We don't think it fits", false)]];
  if (scene.opinion.judged === "unsure") return [`Is that a ${mood} ending? You decide!`, [rule("Yes, it fits", true, true), rule(again, false)]];
  return [`Not quite a ${mood} ending yet`, [rule(again, null, true), rule("We think it fits", true)]];
}

function retelling(scene, turn, player) {
  if (scene.opinion.judged === "match") {
    return [player.person ? "Well remembered!" : `${player.name} remembered it all!`, [rule("Carry on", null, true), rule("No, something was missed", false)]];
  }
  const out = player.person ? "OK, I'm out" : `${player.name} is out`;
  return [player.person ? "Good try! That was a tricky one." : `Oops! ${player.name} got in a muddle.`, [rule(out, null, true), rule("It was right, really", true)]];
}

export function verdict(scene) {
  const turn = scene.turns.at(-1);
  const { seats: [seat] } = scene.waiting;
  const player = scene.players[seat];
  const { judged, reason, tip } = scene.opinion;
  const [title, buttons] = (scene.judging === "retelling" ? retelling : ending)(scene, turn, player);
  buttons[0].setAttribute("aria-describedby", "opinion");
  return h("div.stack.verdict",
    h("div.stack", { id: "opinion" },
      h("div.row.task", turn?.cards.map((card) => tile(scene.cards[card])), h("h2", title)),
      h("p", reason, " ", scene.mock && scene.judging === "ending" && h("span.tag", "mock")),
      tip && judged !== "match" && player.person && h("p.note", tip)),
    scene.screen.asked ? h("div.row", buttons) : h("p.quiet", `${player.name} answers, or anybody at the big screen.`));
}
