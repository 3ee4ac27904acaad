// The panel that asks before a model is downloaded, and shows how far it has come.
import { get, post, sleep } from "./api.js";
import { button, fill, h, toast } from "./dom.js";

const size = (bytes) => (bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`);
const STAGES = { waiting: "Waiting", download: "Downloading", convert: "Getting it ready" };
const NEEDS = { play: ["The storytellers need", "storytellers"], mark: ["The judge needs", "judge"], hear: ["Hearing speech needs", "listener"] };

function bar({ name, size: bytes, stage, fraction }) {
  const label = `${STAGES[stage]}: ${name} (${size(bytes)}), ${Math.floor(fraction * 100)}%`;
  return h("label.field", h("span", label), h("progress", { value: fraction, max: 1 }));
}

/** `purpose` is "play", "mark" or "hear". Resolves once everything is on this machine. */
export async function offerDownload(panel, purpose) {
  const path = `/downloads/${purpose}`;
  const start = () => post(path).catch((error) => toast(error.message));
  let shown;
  for (;; await sleep(700)) {
    const status = await get(path).catch(() => null);
    if (!status || shown === JSON.stringify(status)) continue;
    shown = JSON.stringify(status);
    panel.hidden = !status.missing.length;
    if (panel.hidden) return;
    const total = size(status.missing.reduce((sum, download) => sum + download.size, 0));
    const [who, waking] = NEEDS[purpose];
    fill(panel,
      h("h2", status.running ? `Waking up the ${waking}…` : "Grown-ups: one download first"),
      h("p", `${who} a download of ${total}. It happens once. After that it all runs on this computer, with no internet.`),
      status.running ? status.missing.map(bar) : [
        status.error && h("p.note.problem", { role: "alert" }, status.error),
        h("div.row", button(status.error ? "Try again" : `Download ${total}`, start, { style: "go", picture: "download" })),
      ],
      purpose === "play" && h("p.quiet", "Pizza! needs no download. To try the other games with made-up practice lines, start with “narrator serve --model mock”."));
  }
}
