// The players round the table.
import { count, h } from "../dom.js";
import { face } from "../faces.js";
import { game } from "./session.js";

function standing({ game: name, view }, seat) {
  if (name === "remember") return view.out.includes(seat) ? "out" : "still in";
  if (name === "pizza") return `${view.scores[seat]} won${view.dealer === seat && !view.outcome ? " · dealer" : ""}`;
  const cards = count(view.hand_sizes[seat], "card");
  return name === "continue" ? `${cards} · ${view.scores[seat]} won` : cards;
}

export function seats(scene) {
  const { waiting, view } = scene;
  return scene.players.map((player, seat) => {
    const active = scene.game === "pizza" ? view.dealer === seat && !view.outcome : waiting.seats.includes(seat);
    const thinking = active && waiting.kind === "computer" && !game.trouble;
    return h("li.seat", { class: [active && "active", thinking && "thinking", view.out?.includes(seat) && "out"], "aria-current": active },
      face(player, seat), h("div", h("b", player.name), h("small", standing(scene, seat))));
  });
}

/** "Your turn, Ada!", or "Your turn!" for somebody who gave no name. */
export function yourTurn({ players, waiting }) {
  const { name } = players[waiting.seats[0]];
  return name === "You" ? "Your turn!" : `Your turn, ${name}!`;
}
