// The host's panel for other devices: the QR code, the address and the code, and who may come in.
import { get, post, remove, sleep } from "./api.js";
import { button, fill, h, redraw, toast } from "./dom.js";

const PLAIN = "This is plain HTTP: others on the same network could read what is sent. To encrypt it, start “narrator serve” with --certificate and --key.";
const CHECKS = [
  "Every device must be on the same wifi as this computer, with mobile data and any VPN off.",
  "Guest wifi, and some school wifi, keeps devices apart. Use the main network, or a hotspot from this computer or a phone.",
  "This computer's firewall must let Python accept connections. Windows and macOS ask the first time: choose Allow.",
  "Type the whole address, with its beginning and the number after the colon.",
];

const pathOf = (kind, key) => `/invitations/${kind}/${encodeURIComponent(key)}`;

export function wayIn(kind, key, url, code) {
  // The query only makes the browser fetch a new picture when either changes.
  const src = `${pathOf(kind, key)}/qr.svg?${new URLSearchParams({ url, code })}`;
  return h("div.way-in", h("img", { src, alt: "QR code to join" }),
    h("p", "Scan this, or go to", h("b.address", url), "and type", h("b.code", `${code.slice(0, 4)} ${code.slice(4)}`)));
}

/** Keeps `panel` up to date while it is on the page. `onchange` is given the invitation whenever that changes. */
export async function showInvitation(panel, kind, key, { onchange = () => {}, listJoined = true } = {}) {
  const path = pathOf(kind, key);
  const [top, asks, people, advice] = [h("div.stack"), h("div.stack", { role: "status" }), h("div.stack"), h("div.stack")];
  const help = h("details", h("summary", "Nobody can connect?"), advice);
  const act = (request) => () => request().then(refresh).catch((error) => toast(error.message));

  async function refresh() {
    const [sharing, invitation] = await Promise.all([get("/sharing"), get(path)]);
    const { on, urls, secure, reached, problem } = sharing;
    const { code, locked, places } = invitation;
    const alone = places.filter(({ joined, asking }) => !joined && asking.length === 1);
    const open = Boolean(on && code);
    redraw(top, [on, urls, problem, code], () => [
      !open ? h("div.row", button(code ? "Let the other devices in" : "Let other devices join", act(() => post(path).then(() => post("/sharing"))), { style: "go" }))
        : problem ? h("p.note.problem", { role: "alert" }, problem) : wayIn(kind, key, urls[0], code),
      !secure && h("p.quiet", PLAIN)]);
    redraw(asks, places.filter(({ asking }) => asking.length), () => [places.flatMap(({ place, name, joined, asking }) => asking.map((number) => {
      const answer = (allow) => act(() => post(`${path}/places/${place}`, { asking: number, allow }));
      return h("div.note.row", h("p.grow", `The device showing ${number} asks to be `, h("b", name), joined ? ". The one that has the name now would lose it." : "."),
        button("Allow", answer(true), { style: "go" }), button("Refuse", answer(false)));
    })), alone.length > 2 && h("div.row", button(`Allow the ${alone.length} that nobody else claims`,
      act(() => Promise.all(alone.map(({ place, asking }) => post(`${path}/places/${place}`, { asking: asking[0], allow: true }))))))]);
    const changed = redraw(people, [on, invitation], () => on && [
      listJoined && places.filter(({ joined }) => joined).map(({ place, name, here }) =>
        h("div.row", h("b.grow", name), h("span.tag", here ? "Joined" : "Away"),
          button("Remove", act(() => remove(`${path}/places/${place}`)), { "aria-label": `Remove ${name}`, "data-key": `remove-${place}` }))),
      h("div.row",
        code && h("label.switch.grow", h("input", { type: "checkbox", checked: locked, "data-key": "lock", onchange: act(() => post(`${path}/lock`, { locked: !locked })) }), "Ask me before anyone else joins"),
        button("Stop sharing", act(() => remove("/sharing"))))]);
    help.hidden = !open;
    redraw(advice, [urls, reached], () => [
      h("p", reached ? "At least one device has reached this computer, so look at the others." : "No device has reached this computer yet."),
      h("ul", CHECKS.map((check) => h("li", check)), urls.length > 1 && h("li", `This computer is on more than one network. Try ${urls.slice(1).join(" or ")}.`))]);
    if (changed) onchange(invitation);
  }

  panel.classList.add("invitation");
  fill(panel, asks, top, people, help);
  do {
    await refresh().catch((error) => { if (error.status === undefined) throw error; });
    await sleep(1500);
  } while (top.isConnected);
}
