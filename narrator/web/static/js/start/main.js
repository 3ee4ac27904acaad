// The start page.
import { get, post } from "../api.js";
import { $, button, fill, h, icon, image } from "../dom.js";
import { offerDownload } from "../download.js";
import { preferences } from "../kept.js";
import { answer, canSpeak, onVoices, say, setReadingAloud } from "../voice.js";
import { playersPanel } from "./players.js";
import { showSaves } from "./saves.js";
import { settingsPanel } from "./settings.js";
import { Setup } from "./setup.js";

const MOCK = "Practice mode: the computer's lines and verdicts come from the mock model, not from a real storyteller.";
const PLAY = "Tap the big button with the triangle to play.";
const MUTE = "This browser has no English voice on the device, so it cannot read aloud.";
const newClick = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

function showGames(menu, setup) {
  function introduce(title, summary) {
    answer(title);
    say(summary, PLAY);
    if (setup.young) $("begin").scrollIntoView({ block: "nearest", behavior: "smooth" });
  }
  fill($("games"), menu.games.map(({ name, title, summary }) =>
    h("label.game",
      h("input.unseen", { type: "radio", name: "game", value: name, checked: name === setup.game.name, onchange: () => setup.chooseGame(name), onclick: () => introduce(title, summary) }),
      image(`/art/game-${name}.svg`), h("b", title), h("small", summary), icon("tick"))));
}

function showYoung(setup) {
  let offered = false;
  function draw() {
    document.body.classList.toggle("young", setup.young);
    fill($("young"),
      h("button.button.big", { type: "button", onclick: toggle, "aria-pressed": setup.young, "data-key": "young" },
        image("/art/teller-rabbit.svg"), h("span", "For ages 5 to 7", h("small", "A short game. Listen and talk.")), setup.young && icon("tick")),
      setup.young && !canSpeak() && h("p.note", MUTE));
    if (setup.young && !offered) offerDownload($("listener"), "hear");
    offered ||= setup.young;
  }
  function toggle() {
    setup.setYoung(!setup.young);
    setReadingAloud(setup.young);
    preferences.set("talks", setup.young);
    setup.remember();
    draw();
    answer("Tap a picture to choose a game.");
    say(PLAY);
  }
  onVoices(draw);
  draw();
}

function showForm(menu, setup) {
  const problem = h("p.note.problem", { role: "alert" });
  let click = newClick();
  // The Back button can bring this page back as it was left.
  addEventListener("pageshow", () => { click = newClick(); });

  setup.onchange = () => {
    click = newClick();
    problem.textContent = "";
    fill($("players"), playersPanel(menu, setup));
    fill($("settings"), settingsPanel(menu, setup));
    fill($("begin"), problem, button("Let's play!", null, { type: "submit", style: "go big", picture: "play" }));
  };
  setup.onchange();
  $("setup").hidden = false;
  $("setup").addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      const { id } = await post("/games", { ...setup.request(), click });
      setup.remember();
      location.assign(`/games/${encodeURIComponent(id)}`);
    } catch (error) {
      problem.textContent = error.message;
    }
  });
}

try {
  const [menu, decks] = await Promise.all([get("/start"), get("/decks")]);
  const setup = new Setup(menu.games, decks);
  fill($("notices"),
    menu.mock && h("p.note", MOCK),
    menu.remote_host && h("p.note", `The stories told here are sent to another machine, ${menu.remote_host}.`));
  offerDownload($("download"), "play");
  showGames(menu, setup);
  showForm(menu, setup);
  showYoung(setup);
  await showSaves(menu.games);
} catch (error) {
  fill($("notices"), h("p.note.problem", { role: "alert" }, error.message));
}
