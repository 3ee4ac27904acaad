// After a game, anybody may tell an ending of their own, have it judged, and keep it in the storybook.
import { get, post } from "../api.js";
import { button, capital, dialog, dots, fill, h, image, toast } from "../dom.js";
import { offerDownload } from "../download.js";
import { face } from "../faces.js";
import { drafts } from "../kept.js";
import { say } from "../voice.js";
import { sayings } from "./listening.js";
import { game, path } from "./session.js";
import { stopListening } from "./talk.js";
import { keepRecording, sentenceEnd, wordBox } from "./wordbox.js";

const MOODS = ["happy", "sad", "scary", "surprise"];
const moodPicture = (mood) => image(`/art/mood-${mood}.svg`, "mood");

export async function tellOwnEnding() {
  const { players, screen, game_number: number } = game.scene;
  const from = await get(`${path}/book/ending`).catch((error) => toast(error.message));
  if (!from) return;
  const people = screen.guest ? screen.seats : players.flatMap((player, seat) => (player.person ? [seat] : []));
  const body = h("div.stack.own-ending");
  const problem = h("p.note.problem", { role: "alert" });
  const download = h("section.stack", { hidden: true });
  let close, seat, mood;
  const moment = () => `${number}/ending/${seat}`;

  function show(...parts) {
    stopListening();
    problem.textContent = "";
    fill(body, parts);
    if (!body.isConnected) return;
    say(sayings(body));
    body.querySelector("[data-next]")?.focus();
  }

  function failed(error) {
    problem.textContent = error.message;
    say(error.message);
  }

  const question = (text) => h("h3", { "data-say": true }, text);
  const option = (picture, label, onclick) => h("button.button.option", { type: "button", onclick, "data-next": true }, picture, label);

  const chooseTeller = () => show(question("Who is telling it?"),
    h("div.options", people.map((each) => option(face(players[each], each), players[each].name, () => chooseMood(each)))));

  function chooseMood(teller) {
    seat = teller;
    show(question("Will your ending be happy, sad, scary, or a surprise?"),
      h("div.options", MOODS.map((each) => option(moodPicture(each), capital(each), () => write(each)))));
  }

  function write(chosen) {
    mood = chosen;
    const label = `Give the story a ${mood} ending`;
    const lead = sentenceEnd(from.sentence, from.last);
    const tell = button("Tell it!", null, { type: "submit", style: "go", picture: "tick" });
    const opinion = h("div.stack", { role: "status" });
    const box = wordBox({
      label, lead, sentence: from.sentence, start: drafts.get(path, moment()),
      hints: () => ({ sentence: lead, story: from.story }),
      talk: { otherwise: "You can type it, or ask a grown-up to." },
      onheard: () => tell.focus(),
    });

    async function keep(text) {
      try {
        await post(`${path}/book/endings`, { seat, card: mood, text });
      } catch (error) {
        return failed(error);
      }
      await keepRecording(box.recording, seat, text, number);
      drafts.set(path, moment(), null);
      close();
      return setTimeout(() => toast("Your ending is in the storybook!"), 50);
    }

    async function judge(event) {
      event.preventDefault();
      if (tell.disabled) return;
      const text = box.area.value;
      tell.disabled = true;
      problem.textContent = "";
      fill(opinion, h("p", "Reading the ending", dots()));
      const verdict = await post(`${path}/book/judge`, { seat, card: mood, text }).catch((error) => {
        if (error.status === 409) offerDownload(download, "mark");
        failed(error);
      });
      tell.disabled = false;
      if (text !== box.area.value) return fill(opinion);
      const titles = { match: `What a ${mood} ending!`, unsure: `Is that a ${mood} ending? You decide!` };
      const keepIt = button("Keep it in the book", () => keep(text), { style: "go", picture: "book", "data-say": "Tap the book to keep it, or tell it again." });
      fill(opinion,
        verdict && [
          question(titles[verdict.judged] ?? `Not quite a ${mood} ending yet`),
          h("p", h("span", { "data-say": true }, verdict.reason), " ", verdict.mock && h("span.tag", "mock")),
          verdict.judged !== "match" && h("p.note", { "data-say": true }, verdict.tip),
        ],
        h("div.row", keepIt));
      tell.hidden = Boolean(verdict);
      say(sayings(opinion));
      return keepIt.focus();
    }

    function oninput() {
      drafts.set(path, moment(), { text: box.area.value, typed: box.typed });
      fill(opinion);
      tell.hidden = false;
    }

    show(h("form.stack", { onsubmit: judge, oninput },
      h("div.row.task", moodPicture(mood), question(label)),
      box.line, h("p.quiet", { id: "advice" }, "Show the feeling with something that happens."), box.talk, opinion,
      h("div.row", tell, button("Back", () => chooseMood(seat), { picture: "back" }))));
  }

  if (people.length > 1) chooseTeller();
  else chooseMood(people[0]);
  dialog("Your own ending", [body, problem, download], (closer) => {
    close = closer;
    return button("Close", close, { picture: "cross" });
  }).addEventListener("close", stopListening);
}
