// The teacher's page.
import { get, remove } from "../api.js";
import { $, button, confirmFirst, count, fill, h, link, toast } from "../dom.js";
import { offerDownload } from "../download.js";
import { showMarking } from "./marking.js";
import { showSheetForm, takeDrops } from "./sheet.js";
import { showSingleForm } from "./single.js";

const MOCK = "Practice mode: the mock model only spots a few words, so these are not real marks.";

function showClasses(desk) {
  const { classes } = desk;
  const forget = (id) => remove(`/classes/${id}`)
    .then(() => showClasses(Object.assign(desk, { classes: classes.filter((other) => other.id !== id) })), (error) => toast(error.message));
  const row = ({ id, name, pupils, added, lesson }) =>
    h("li.row",
      h("p.grow", h("b", name), h("br"), h("span.quiet", `${count(pupils, "pupil")} · ${new Date(added).toLocaleDateString()}`)),
      lesson && link("Lesson", `/lessons/${id}`, { "aria-label": `The lesson ${name}` }),
      link("Open", `/teacher?class=${id}`, { "aria-label": `Open ${name}` }),
      button("Delete", () => confirmFirst(`Delete ${name}?`, `This removes the pupils’ names and writing kept here, and your own verdicts. ${lesson ? "The lesson ends." : "Your file is not touched."}`, "Delete", () => forget(id)),
        { "aria-label": `Delete ${name}` }));
  $("classes").hidden = !classes.length;
  fill($("classes"), h("h2", "Your classes"), h("ul.stack", classes.map(row)));
}

try {
  const desk = await get("/teacher");
  fill($("notices"), desk.mock && h("p.note", MOCK), desk.privacy && h("p.note.problem", desk.privacy));
  takeDrops(desk);
  const downloaded = offerDownload($("download"), "mark");
  const key = new URLSearchParams(location.search).get("class");
  if (key) {
    await downloaded;
    await showMarking(encodeURIComponent(key), desk);
  } else {
    $("desk").hidden = false;
    showSheetForm(desk);
    showSingleForm(desk);
    showClasses(desk);
  }
} catch (error) {
  $("notices").append(h("p.note.problem", { role: "alert" }, error.message), h("div.row", link("Your classes", "/teacher")));
}
