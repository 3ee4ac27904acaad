// One call of Pizza!, from the moment the card is shown until every claim is in. The page keeps the clock.
import { get, sleep } from "../../api.js";
import { toast } from "../../dom.js";
import { ask, game, path, send } from "../../table/session.js";

const DECOYS = ["walrus", "teaspoon", "pickle", "wellies", "doormat", "noodle", "toaster", "jelly", "mitten", "pancake"];

const shuffled = (items) => items.map((item) => [Math.random(), item]).sort(([a], [b]) => a - b).map(([, item]) => item);

/** The card that a person holds. On a shared screen it is fetched only when its owner asks. */
export async function cardOf(seat) {
  const scene = game.scene.view.seat === seat ? game.scene : await get(`${path}?seat=${seat}`).catch(() => null);
  return scene?.view.seat === seat ? scene.cards[scene.view.hand[0]] : null;
}

export class Race {
  /** The computers' cards that are down so far. */
  rivals = [];
  /** By seat: `{ held }`, or `{ seconds, card, names }` with `word` once it is named. */
  claims = new Map();
  closed = false;
  #slapping = new Set();

  /** `onshow` is called at the moment that the call is to be seen. */
  constructor(scene, onshow) {
    this.scene = scene;
    this.onshow = onshow;
    this.seats = scene.waiting.seats.filter((seat) => scene.screen.seats.includes(seat));
    this.timed = Boolean(scene.race.seconds);
  }

  get elapsed() {
    return (performance.now() - this.started) / 1000;
  }

  get shown() {
    return this.started !== undefined;
  }

  get current() {
    return game.picked.race === this;
  }

  begin() {
    if (this.timed) ask("call");
    this.show(performance.now());
  }

  show(started) {
    if (!this.current) return;
    this.started = started;
    this.onshow();
    if (this.timed) this.#run();
  }

  async #run() {
    setTimeout(() => {
      this.closed = true;
      this.#changed();
    }, (this.scene.race.seconds - this.elapsed) * 1000);
    for (await sleep(120); this.current && !this.closed; await sleep(120)) {
      const rivals = await get(`${path}/slaps`).catch(() => this.rivals);
      if (!this.current || rivals.length === this.rivals.length) continue;
      this.rivals = rivals;
      game.draw();
    }
  }

  canAnswer(seat) {
    return this.shown && this.seats.includes(seat) && !this.closed && !this.claims.has(seat) && !this.#slapping.has(seat);
  }

  async slap(seat) {
    if (!this.canAnswer(seat)) return;
    const seconds = this.elapsed;
    this.#slapping.add(seat);
    const card = await cardOf(seat);
    this.#slapping.delete(seat);
    const { colour } = this.scene.view;
    if (card?.kind === "jolly" || card?.tone === colour) {
      const decoys = shuffled(DECOYS.filter((word) => word !== card.name.toLowerCase())).slice(0, 2);
      this.claims.set(seat, { seconds, card, names: shuffled([card.name, ...decoys]) });
    } else if (card) {
      toast(`That card is not ${colour}, so it goes back. No harm done!`);
    }
    this.#changed();
  }

  hold(seat) {
    if (this.canAnswer(seat)) this.claims.set(seat, { held: true });
    this.#changed();
  }

  /** People name their cards one at a time, quickest first. */
  get naming() {
    return [...this.claims].filter(([, claim]) => claim.card && claim.word === undefined).sort(([, a], [, b]) => a.seconds - b.seconds)[0]?.[0];
  }

  name(word) {
    this.claims.get(this.naming).word = word;
    this.#changed();
  }

  #changed() {
    if (!this.current || this.sent) return;
    const answered = this.closed || this.claims.size === this.seats.length;
    if (!answered || this.naming !== undefined || this.#slapping.size) return game.draw();
    this.sent = true;
    const slaps = [...this.claims].filter(([, { held }]) => !held).map(([seat, { seconds, word }]) => [seat, { seconds, word }]);
    this.deliver(Object.fromEntries(slaps));
  }

  async deliver(slaps) {
    if (!(await send("race", { slaps })) && this.current) {
      // It did not arrive, so the call can be played again.
      game.picked = {};
      game.draw();
    }
  }
}
