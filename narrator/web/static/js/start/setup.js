// What has been chosen so far, kept playable as the game and the players change.
import { preferences } from "../kept.js";

const REMEMBERED = ["people", "difficulty", "level", "voice", "young"];
const clamp = (number, least, most) => Math.min(Math.max(number, least), most);

export class Setup {
  people = [""];
  computers = 2;
  first = 0;
  options = new Set();
  difficulty = "normal";
  level = "middle";
  voice = "";
  deck = "";
  games = 1;
  scoring = "points";
  seed = "";
  opening = "";
  young = false;
  keepRecordings = false;
  moreOpen = false;
  onchange = () => {};

  constructor(allGames, decks) {
    const last = preferences.get("setup-1") ?? {};
    for (const name of REMEMBERED) this[name] = last[name] ?? this[name];
    this.allGames = allGames;
    this.decks = decks;
    this.chooseGame(allGames.some((game) => game.name === last.game) ? last.game : allGames[0].name);
  }

  /** The people with a seat. Solo Stories leaves the others waiting, so that their names are not lost. */
  get seated() {
    return this.people.slice(0, this.game.max_players);
  }

  get players() {
    return this.seated.length + this.computers;
  }

  chooseGame(name) {
    this.game = this.allGames.find((game) => game.name === name);
    if (this.game.max_players === 1 && !this.people.length) this.people = [""];
    const [options, players] = this.young ? [this.game.options_for_the_young, this.game.min_players] : [[], this.game.default_players];
    this.change({ options: new Set(options), games: 1, computers: players - this.seated.length });
  }

  /** For ages 5 to 7: a short game against as few and as easy opponents as it allows. */
  setYoung(young) {
    Object.assign(this, { young, level: young ? "early" : "middle", difficulty: young ? "easy" : "normal" });
    this.chooseGame(this.game.name);
  }

  change(changes) {
    Object.assign(this, changes);
    const people = this.seated.length;
    this.computers = clamp(this.computers, Math.max(0, this.game.min_players - people), this.game.max_players - people);
    if (this.first >= this.players) this.first = 0;
    this.onchange();
  }

  request() {
    const { difficulty, level, deck, games, scoring, players, first } = this;
    return {
      game: this.game.name, people: this.seated, options: [...this.options], voice: this.voice || null,
      seed: this.seed === "" ? null : Number(this.seed), difficulty, level, deck, games, scoring, players, first,
      keep_recordings: this.game.tells_story && this.keepRecordings,
      opening: this.game.tells_story ? this.opening : "",
    };
  }

  remember() {
    preferences.set("setup-1", { game: this.game.name, ...Object.fromEntries(REMEMBERED.map((name) => [name, this[name]])) });
  }
}
