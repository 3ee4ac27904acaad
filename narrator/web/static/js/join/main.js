// Joining: the code, then your name, then the host's leave if the name is taken.
import { get, post, remove, sleep } from "../api.js";
import { $, button, dots, fill, h } from "../dom.js";
import { PATIENCE, PLAIN_HTTP } from "../guest.js";

const say = (message) => { $("problem").textContent = message; };

function askForCode() {
  const box = h("input", { id: "code", type: "text", inputmode: "numeric", autocomplete: "off", maxlength: 16, required: true });
  const onsubmit = (event) => { event.preventDefault(); lookUp(box.value); };
  fill($("step"), h("form.stack.centred", { onsubmit },
    h("h1", h("label", { for: "code" }, "Type the code")), box, button("Join", null, { type: "submit", style: "go big" })));
  box.focus();
}

async function lookUp(code) {
  try {
    const found = await post("/join", { code }, PATIENCE);
    say("");
    if (!goOn(found, found.link)) askForName(found);
  } catch (error) {
    if (!$("code")) askForCode();
    say(error.message);
  }
}

function askForName({ title, places, link }) {
  const take = (place) => post("/join/place", { code: link, place }, PATIENCE).then((reply) => goOn(reply, link), (error) => say(error.message));
  const check = ({ place, name, taken }) => fill($("step"),
    h("h1", { tabindex: -1 }, `Are you ${name}?`),
    taken && h("p", "This name is in use, so a grown-up has to say yes."),
    h("div.row.centred", button("Yes, that's me", () => take(place), { style: "go big" }), button("No", () => lookUp(link), { style: "big" })));
  fill($("step"), h("p", title), h("h1", { tabindex: -1 }, "Who are you?"),
    h("div.names", places.map((each) => button(each.name, () => { check(each); focusHeading(); },
      { style: each.taken ? "taken" : "", picture: each.taken && "tick" }))));
  focusHeading();
}

const focusHeading = () => document.querySelector("h1").focus();

/** Whether this device has a place, or is waiting for one. */
function goOn({ page, asking }, link) {
  if (page) location.replace(page);
  else if (asking) waitForLeave(asking, link);
  return Boolean(page || asking);
}

async function waitForLeave(asking, link) {
  let cancelled = false;
  say("");
  fill($("step"), h("h1", { tabindex: -1 }, "Show a grown-up this number"), h("p.asking", `${asking}`), dots(),
    button("Go back", () => { cancelled = true; remove("/join/place").catch((error) => say(error.message)); }));
  focusHeading();
  let standing = { asking };
  while (standing.asking) {
    await sleep(1000);
    standing = await get("/join/place", PATIENCE).catch(() => standing);
  }
  if (goOn(standing)) return;
  await (link ? lookUp(link) : askForCode());
  if (!cancelled) say("The answer was no. Check that you chose your own name.");
}

async function begin() {
  const link = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  if (link) await lookUp(link);
  else if (!goOn(await get("/join/place", PATIENCE).catch(() => ({})))) askForCode();
}

$("plain").textContent = PLAIN_HTTP;
addEventListener("hashchange", begin);
begin();
