// Tidying the storybook's words before it is printed. The save keeps what was first told.
import { get, post, remove } from "../api.js";
import { button, confirmFirst, count, dialog, dots, fill, h } from "../dom.js";
import { face } from "../faces.js";
import { game, path, refresh } from "./session.js";

const PAUSE_MILLISECONDS = 600;

function piece({ seat, told, text, own, spellings }) {
  const player = game.scene.players[seat];
  const area = h("textarea", { rows: Math.min(Math.ceil(text.length / 40), 8), spellcheck: "false", "aria-label": `${own ? "Ending" : "Piece"} by ${player.name}`, oninput: changed });
  const offers = h("div.row");
  const status = h("span.quiet", { role: "status" });
  const item = h("li.tidying", face(player, seat), h("div.stack", area, offers));
  let timer;
  let saving = Promise.resolve();
  area.value = text;

  function changed() {
    status.textContent = "";
    clearTimeout(timer);
    timer = setTimeout(item.save, PAUSE_MILLISECONDS);
  }

  /** One request at a time, so that the last words typed are the last saved. */
  item.save = () => {
    clearTimeout(timer);
    saving = saving.then(async () => {
      const wanted = area.value;
      if (wanted === text || !item.isConnected) return true;
      try {
        ({ spellings } = await post(`${path}/book/tidy`, { seat, told, text: wanted }));
      } catch (error) {
        status.textContent = `Not saved. ${error.message}`;
        return false;
      }
      text = wanted;
      draw();
      status.textContent = wanted === area.value ? "Saved" : "";
      return true;
    });
    return saving;
  };

  function put(words) {
    area.value = words;
    item.save();
  }

  const respell = (word, meant) => put(area.value.replace(/\p{L}+(?:['’]\p{L}+)*/gu, (each) => (each === word ? meant : each)));
  const takeOut = () => confirmFirst("Take this ending out?", "It will be gone for good.", "Take it out", () =>
    post(`${path}/book/endings/remove`, { seat, told }).then(() => item.remove(), (error) => { status.textContent = error.message; }));

  function draw() {
    fill(offers,
      Object.entries(spellings).map(([word, meant]) => button(`${word} → ${meant}`, () => respell(word, meant), { style: "spelling", "aria-label": `Change ${word} to ${meant}` })),
      text !== told && button("As first told", () => put(told), { picture: "undo" }),
      own && button("Take it out", takeOut, { picture: "cross" }),
      status);
  }

  draw();
  return item;
}

function recordings(number) {
  const row = h("div.row");
  const deleted = () => {
    fill(row, h("p", "The recordings are deleted."));
    refresh();
  };
  const forget = () => confirmFirst("Delete the recordings?", "The words stay. This game will keep no more recordings.", "Delete", () =>
    remove(`${path}/book/recordings`).then(deleted, (error) => row.append(h("p.note.problem", error.message))));
  fill(row, h("p", `This game keeps ${count(number, "recording")}.`), button("Delete the recordings", forget, { picture: "cross" }));
  return row;
}

export async function tidyWords() {
  const list = h("ul.stack");
  const body = h("div.stack", h("p", "Looking at the spelling", dots()));
  const saveAll = async () => (await Promise.all([...list.children].map((item) => item.save()))).every(Boolean);
  let done;
  const box = dialog("Tidy the words", [h("p", { "data-say": true }, "Change any piece for the storybook. A suggested spelling is used only if you tap it."), body], (close) => {
    done = async () => {
      if (await saveAll()) close();
      else confirmFirst("Some changes are not saved", "Close, and lose those changes?", "Close", close, "Go back");
    };
    return button("Done", done, { style: "go", picture: "tick" });
  });
  box.addEventListener("cancel", (event) => {
    event.preventDefault();
    done();
  });
  try {
    const book = await get(`${path}/book`);
    fill(list, book.pieces.map(piece));
    fill(body, list, book.recordings > 0 && recordings(book.recordings));
    box.scrollTop = 0;
  } catch (error) {
    fill(body, h("p.note.problem", { role: "alert" }, error.message));
  }
}
