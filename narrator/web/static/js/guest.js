// What every guest's page needs: to keep up with the host through sleep and lost wifi, and to leave.
import { ON_HOST, get, remove, sleep } from "./api.js";
import { h, toast } from "./dom.js";

/** A request on a dead link would hang for minutes. */
export const PATIENCE = 6000;
export const PLAIN_HTTP = location.protocol === "http:" ? "This connection is not private: others on this network could read what is sent." : "";
export const DICTATION = "To say it instead, tap the microphone on your keyboard.";

const lost = h("p.toast", { role: "status" }, ON_HOST
  ? "Story Narrator is not answering. Start “narrator serve --share” again: all that was handed in is kept."
  : "Looking for the host's computer… Your words are safe.");

/**
 * Calls `show` with what `path` answers, over and over. Returns a function that asks again now.
 * `onout` is called once this device has no place any more.
 */
export function follow(path, show, { every = 1000, onout = () => location.replace("/join") } = {}) {
  let wake = () => {};
  let again = false;
  const now = () => { again = true; wake(); };
  for (const event of ["online", "pageshow", "visibilitychange"]) addEventListener(event, now);
  (async () => {
    for (;;) {
      again = false;
      try {
        const reply = await get(typeof path === "function" ? path() : path, PATIENCE);
        lost.remove();
        // An answer that set out before a change would undo it on the screen.
        if (!again) await show(reply);
      } catch (error) {
        if (error.status === 401) return onout();
        if (error.status === 404 && ON_HOST) return location.reload();
        if (error.status === 0) document.body.append(lost);
        else if (error.status) toast(error.message);
        else console.error(error);
      }
      if (!again) await Promise.race([sleep(every), new Promise((resolve) => { wake = resolve; })]);
    }
  })();
  return now;
}

export async function leave() {
  try {
    await remove("/join/place");
    location.replace("/join");
  } catch (error) {
    toast(error.message);
  }
}
