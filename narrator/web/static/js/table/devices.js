// Other devices at this table: the host's panel for them, and a guest's way out.
import { post } from "../api.js";
import { $, button, confirmFirst, dialog, field, fill, h, toast } from "../dom.js";
import { PLAIN_HTTP, leave } from "../guest.js";
import { showInvitation } from "../invitation.js";
import { ask, game, path } from "./session.js";

const key = decodeURIComponent(path.split("/").at(-1));
const guest = $("devices").hasAttribute("data-guest");
let heard = {};

const goTo = (id, hash = "") => location.assign(`/games/${encodeURIComponent(id)}${hash}`);

function newcomer() {
  const name = h("input", { type: "text", required: true, autocomplete: "off" });
  async function onsubmit(event) {
    event.preventDefault();
    const reply = await ask("again", { newcomer: name.value });
    if (reply) goTo(reply.id, "#devices");
  }
  return h("details", h("summary", "Somebody new wants to play?"),
    h("form.stack", { onsubmit },
      h("p", "Deal again with a seat for them. Every device keeps its place, and this game stays among your saved games."),
      field("Their name", name), h("div.row", button("Deal again", null, { type: "submit" }))));
}

function openPanel() {
  const panel = h("div.stack");
  dialog("Play on your own devices", [
    h("p", "Each person holds their cards on a tablet or phone, and this screen shows the story. Anybody without one plays here."),
    panel, newcomer(),
  ], (close) => button("Done", close));
  showInvitation(panel, "game", key);
}

function offerToLeave() {
  confirmFirst("Leave the table?", `Your cards go back to the big screen. ${PLAIN_HTTP}`, "Leave", leave, "Stay");
}

game.onpulse = (pulse) => {
  const before = heard;
  heard = pulse;
  if (pulse.followed_by && game.scene?.screen.overlooked) goTo(pulse.followed_by);
  if (pulse.to_invite && before.version === undefined && !document.querySelector("dialog[open]")) {
    post(`/invitations/game/${encodeURIComponent(key)}`).then(openPanel, (error) => toast(error.message));
  }
  if (pulse.shut_out && !before.shut_out) toast("Sharing is off, so every hand is on this screen. Press Devices to let the others back in.");
  const asking = !document.querySelector(".invitation") && pulse.asking?.[0];
  if (asking !== before.shown) {
    fill($("asking"), asking && h("div.panel.row", h("p.grow", "A device asks to play as ", h("b", asking), "."), button("Answer", openPanel, { style: "go" })));
  }
  heard.shown = asking;
  if (pulse.asleep && `${pulse.asleep}` !== `${game.asleep}`) {
    game.asleep = pulse.asleep;
    if (game.scene) game.draw();
  }
};

fill($("devices"), guest
  ? button("Leave", offerToLeave, { picture: "cross" })
  : button("Devices", openPanel, { picture: "device" }));
if (location.hash === "#devices" && !guest) {
  history.replaceState(null, "", path);
  openPanel();
}
