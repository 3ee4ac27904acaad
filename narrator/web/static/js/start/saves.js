// Saved games, to go on with or to read again.
import { get, remove } from "../api.js";
import { $, button, confirmFirst, fill, h, icon, image, link, listed, toast } from "../dom.js";
import { drafts } from "../kept.js";

const when = (saved) => new Date(saved).toLocaleString(undefined, { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" });

export async function showSaves(games, earlier = []) {
  const page = await get(`/saves?start=${earlier.length}`);
  const saves = [...earlier, ...page.saves];
  const failed = (error) => toast(error.message);

  function entry({ id, game, story, players, saved, finished }) {
    const { title } = games.find(({ name }) => name === game);
    const path = `/games/${encodeURIComponent(id)}`;
    const label = finished ? "Look" : "Go on";
    const forget = () => confirmFirst("Delete this game?", "Its story will be gone for good.", "Delete",
      () => remove(path).then(() => drafts.forget(path)).then(() => showSaves(games)).catch(failed));
    return h("li.panel.save",
      image(`/art/game-${game}.svg`),
      h("p", h("b", story ?? title), h("span.quiet", story && `${title} · `, listed(players)), h("span.quiet", `${finished ? "Finished" : "Saved"} ${when(saved)}`)),
      link(label, path, { style: finished ? "" : "go", "aria-label": `${label}: ${story ?? title}, ${when(saved)}` }),
      h("button.forget", { type: "button", onclick: forget, "aria-label": `Delete ${story ?? title}, ${when(saved)}` }, icon("cross")));
  }

  $("saves").hidden = !saves.length;
  fill($("saves"),
    h("h2", "Your saved games"),
    h("ul.saves", saves.map(entry)),
    page.more && h("div.row.centred", button("Show older games", () => showSaves(games, saves).catch(failed))));

  const open = saves.find((save) => !save.finished);
  fill($("resume"), open && link("Go on with your game", `/games/${encodeURIComponent(open.id)}`, { style: "go", picture: "play" }));
}
