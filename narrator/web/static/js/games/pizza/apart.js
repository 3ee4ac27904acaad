// A call raced for on several screens. All show it at one moment, and each times its own people from there.
import { get, post, sleep } from "../../api.js";
import { game, path, refresh } from "../../table/session.js";
import { Race } from "./race.js";

/** A page that hears of the start late gets up to this much back. More, and a nap would pay. */
const GRACE_MILLISECONDS = 1000;
const OVERDUE_MILLISECONDS = 7000;
const PATIENCE = 8000;

/** How far this page's clock is ahead of the server's. Each reply was made between its asking and its coming. */
class Offset {
  #least = -Infinity;
  #most = Infinity;

  learn(asked, server, answered) {
    const [least, most] = [asked - server, answered - server];
    // One of the clocks has jumped: the device slept, or the server is new.
    if (least > this.#most || most < this.#least) [this.#least, this.#most] = [least, most];
    this.#least = Math.max(this.#least, least);
    this.#most = Math.min(this.#most, most);
  }

  local(server) {
    return server + (this.#least + this.#most) / 2;
  }
}

export class RaceApart extends Race {
  /** The seats that are not ready or, once it has begun, have not answered. */
  waitingFor = this.scene.waiting.seats;
  /** Everybody is ready, and the call is about to be shown. */
  steady = false;
  /** The same people have been waited for longer than a call lasts. */
  overdue = false;
  #since = performance.now();
  #offset = new Offset();
  #slaps = null;

  constructor(scene, onshow, ready) {
    super(scene, onshow);
    this.ready = ready;
    new Image().src = scene.cards[scene.view.top].picture;
  }

  get #owing() {
    return this.seats.filter((seat) => this.waitingFor.includes(seat));
  }

  get needsReady() {
    return !this.ready && !this.steady && this.#owing.length > 0;
  }

  /** Whatever does not arrive is simply sent again on the next round. */
  async begin() {
    for (; this.current; await sleep(120)) await this.#round().catch(() => sleep(400));
  }

  async #round() {
    const { version } = this.scene;
    if (document.hidden) return;
    const asked = performance.now();
    const status = await get(`${path}/call?version=${version}`, PATIENCE).catch((error) => {
      if (error.status === 409 && this.current) return refresh();
      throw error;
    });
    if (!status || !this.current) return;
    const answered = performance.now();
    this.#offset.learn(asked, status.now * 1000, answered);
    this.#hear(status);
    if (!this.current || !this.#owing.length) return;
    if (!this.steady && this.ready) await post(`${path}/call`, { version, trip: (answered - asked) / 1000 }, PATIENCE);
    if (this.#slaps) await post(`${path}/race`, { version, slaps: this.#slaps }, PATIENCE);
  }

  #hear({ starts, waiting_for: waitingFor }) {
    // The server has started afresh, and so does the call.
    if (this.steady && starts === null) {
      game.drawing.onmove(null);
      return game.draw();
    }
    const news = `${waitingFor}` !== `${this.waitingFor}` || this.steady !== (starts !== null);
    if (news) this.#since = performance.now();
    const wasOverdue = this.overdue;
    this.overdue = performance.now() - this.#since > OVERDUE_MILLISECONDS;
    this.waitingFor = waitingFor;
    if (starts !== null && !this.steady) {
      this.steady = true;
      this.seats = this.#owing;
      const moment = this.#offset.local(starts * 1000);
      setTimeout(() => this.show(Math.min(performance.now(), moment + GRACE_MILLISECONDS)), moment - performance.now());
    }
    if (news || this.overdue !== wasOverdue) game.draw();
  }

  deliver(slaps) {
    this.#slaps = slaps;
    game.draw();
  }
}
