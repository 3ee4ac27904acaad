// What the whole room sees. It is never told a verdict or a flag.
import { $, h, image, redraw } from "../dom.js";
import { follow } from "../guest.js";
import { wayIn } from "../invitation.js";

const key = location.pathname.split("/")[2];
const picture = (card) => image(card ? `/art/mood-${card}.svg` : "/art/back.svg");

follow(`/lessons/${key}/board`, ({ opening, card, words, endings, way_in: way, mock }) => {
  document.body.classList.toggle("showing", endings.length > 0);
  $("story").classList.toggle("long", opening.length > 420);
  $("endings").classList.toggle("many", endings.length > 4 || endings.map(({ text }) => text).join().length > 600);
  $("joining").hidden = !way;
  $("endings").hidden = !endings.length;
  redraw($("story"), [opening, card, words], () => [
    h("p", { dir: "auto" }, opening),
    h("h1.row", picture(card), card ? `Write a ${card} ending` : "How does it end? Look at your card"),
    (words.length > 0 || mock) && h("p.row", words.map((word) => h("span.tag", word)), mock && h("span.quiet", "Practice mode: mock model"))]);
  redraw($("joining"), way, () => way && wayIn("lesson", key, way.url, way.code));
  redraw($("endings"), endings, () => endings.map((each) =>
    h("figure.panel", picture(each.card), h("div", h("blockquote", { dir: "auto" }, each.text), each.name && h("cite", `by ${each.name}`)))));
});
