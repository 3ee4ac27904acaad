// The cards in a person's hand.
import { button, toast } from "../dom.js";
import { cardBack, cardFace } from "./cards.js";
import { game, refresh } from "./session.js";

/** Covers a hand that its owner has uncovered on a shared screen. */
export function hideButton(scene) {
  const hide = () => {
    game.revealed = null;
    refresh();
  };
  return game.revealed !== null && game.revealed === scene.view.seat && button("Hide my cards", hide, { picture: "hide" });
}

/** `playable(card)` lights a card up, `choose(card)` takes it, and `whyNot(card)` overrides the table's reason for the others. */
export function hand(cards, { playable, choose, whyNot = (card) => game.scene.prompt.why_not[card], next = true, chosen = [game.picked.card] }) {
  const { scene, picked, before } = game;
  if (scene.view.seat === null) {
    // Face down while the screen changes hands.
    return scene.waiting.kind === "move" ? Array.from({ length: scene.view.hand_sizes[scene.waiting.seats[0]] }, cardBack) : [];
  }
  const hinted = picked.hint?.cards.find(playable);
  const first = hinted ?? cards.find(playable);
  return cards.map((card, index) => {
    const fresh = before?.view.seat === scene.view.seat && !before.view.hand.includes(card) && "new";
    if (!scene.moves.length) return cardFace(scene.cards[card], { marks: [fresh] });
    const once = cards.indexOf(card) === index;
    const pressed = once && chosen.includes(card);
    return cardFace(scene.cards[card], {
      marks: [fresh, playable(card) ? "playable" : !pressed && "resting", once && card === hinted && !pressed && "hinted"],
      onclick: () => (playable(card) ? choose(card) : toast(whyNot(card), { secret: true })),
      "aria-pressed": pressed,
      "aria-description": playable(card) ? null : "cannot be played now",
      "data-key": `card-${index}`,
      "data-next": next && playable(card) && (picked.hint ? card === first : true),
    });
  });
}
