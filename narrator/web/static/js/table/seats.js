// The players round the table.
import { count, h, icon } from "../dom.js";
import { face } from "../faces.js";
import { game } from "./session.js";

export function seats(scene) {
  const {
    standing = ({ view }, seat) => count(view.hand_sizes[seat], "card"),
    isActive = ({ waiting }, seat) => waiting.seats.includes(seat),
    isOut = () => false,
  } = game.drawing;
  return scene.players.map((player, seat) => {
    const active = isActive(scene, seat);
    const thinking = active && scene.waiting.kind === "computer" && !game.trouble;
    return h("li.seat", { class: [active && "active", thinking && "thinking", isOut(scene, seat) && "out"], "aria-current": active },
      face(player, seat), h("div", h("b", player.name), h("small", game.asleep.includes(seat) ? "not connected" : standing(scene, seat))),
      // The host sees who is on a device, and a guest which seat is theirs.
      (scene.screen.guest ? scene.screen.seats : scene.screen.away).includes(seat) && icon("device"));
  });
}

export const yourTurn = ({ players, waiting }) => players[waiting.seats[0]].greeting;

/** What the table asks of the person who is to move. */
export const asking = (scene) => `${yourTurn(scene)} ${scene.prompt.question}`;
