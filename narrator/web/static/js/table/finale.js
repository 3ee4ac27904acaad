// The end of a game: who won, the scores, and the storybook.
import { button, count, h, link } from "../dom.js";
import { face } from "../faces.js";
import { tellOwnEnding } from "./ending.js";
import { ask, path, send } from "./session.js";
import { tidyWords } from "./tidying.js";

const TONES = ["blue", "yellow", "green", "pink", "purple", "red"];

export function scoreTable({ players, series, view }) {
  const rows = series?.points ?? [view.scores];
  const headings = series ? [...rows.map((_, index) => `Game ${index + 1}`), series.scoring === "points" ? "Points" : "Wins"] : ["Cards"];
  const row = ({ name }, seat) => h("tr", h("th", { scope: "row" }, name), rows.map((scores) => h("td", scores[seat])), series && h("td", h("b", series.standing[seat])));
  return h("div.scroller", { tabindex: 0, role: "group", "aria-label": "Scores" },
    h("table.scores", h("thead", h("tr", ["Player", ...headings].map((text) => h("th", { scope: "col" }, text)))), h("tbody", players.map(row))));
}

async function playAgain() {
  const reply = await ask("again");
  if (reply) location.assign(`/games/${encodeURIComponent(reply.id)}`);
}

export function finale(scene) {
  const { view, series, players } = scene;
  const adds = scene.traits.tells_story;
  const more = scene.waiting.kind === "next-game";
  return h("div.stack.centred.finale",
    // The focus rests on the words: a key still being pressed must not leave the page.
    h("div.row.centred", { tabindex: -1, "data-next": true },
      view.outcome.winners.map((seat) => face(players[seat], seat)), h("h2", { "data-say": true }, scene.result)),
    h("p", scene.explanation),
    scene.story_title && h("p", h("span", { "data-say": true }, "Your story is called ", h("b", scene.story_title)), " ", scene.mock && h("span.tag", "mock")),
    (series || scene.traits.collects_cards) && scoreTable(scene),
    series?.result && h("p.note", h("b", `The whole series: ${series.result}`)),
    h("div.row.centred",
      more && scene.screen.asked && button("Next game", () => send("next"), { style: "go", picture: "play" }),
      link("Open the storybook", `${path}/storybook`, { style: more ? "" : "go", picture: "book", target: "_blank", "data-say": "Tap the book to see your storybook." }),
      adds && players.some(({ person }) => person) && button("Tell your own ending", tellOwnEnding, { picture: "microphone", "data-say": "Tap the microphone to tell an ending of your own." }),
      adds && !scene.screen.guest && button("Tidy the words", tidyWords, { picture: "pencil" }),
      link("Save it", `${path}/storybook?download=true`, { picture: "download" }),
      !more && scene.screen.asked && button("Play again", playAgain, { picture: "again" })),
    scene.game_number > 1 && h("p.row.centred", "Earlier storybooks:", Array.from({ length: scene.game_number - 1 }, (_, index) =>
      h("a", { href: `${path}/storybook?number=${index + 1}`, target: "_blank" }, `game ${index + 1}`))));
}

export function celebrate({ view }) {
  if (!view.outcome.winners.length) return;
  const scrap = (_, index) => h("i", { class: TONES[index % TONES.length], "--left": `${Math.random() * 100}%`, "--delay": `${Math.random()}s` });
  const confetti = h("div.confetti", { "aria-hidden": true }, Array.from({ length: 60 }, scrap));
  document.body.append(confetti);
  setTimeout(() => confetti.remove(), 4000);
}
