// Hearing a class's recordings one by one, before the class is read.
import { upload } from "../api.js";
import { button, fill, h } from "../dom.js";
import { offerDownload } from "../download.js";

export const isRecording = (desk, { name }) =>
  !/(^|\/)\./.test(name) && desk.recordings.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix));

/** By position in `files`: what was heard, or why nothing was. Null if the teacher cancels. */
export async function hearRecordings(desk, files, show) {
  const recordings = [...files.entries()].filter(([, file]) => isRecording(desk, file));
  const panel = h("div.stack"), heard = {};
  show(panel, h("div.row", button("Cancel", () => show())));
  await offerDownload(panel, "hear");
  panel.hidden = false;
  for (const [done, [index, file]] of recordings.entries()) {
    if (!panel.isConnected) break;
    fill(panel, h("label.field", h("span", `Listening to recording ${done + 1} of ${recordings.length}…`), h("progress", { value: done, max: recordings.length })));
    heard[index] = await upload("/classes/hear", [file], desk.recordings.max_bytes).catch((error) => {
      if (error.status === 400 || error.status === 413) return error.message;
      throw error;
    });
  }
  return panel.isConnected ? heard : null;
}
