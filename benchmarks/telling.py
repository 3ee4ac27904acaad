"""How well and how fast a model tells its turns. docs/storytelling.md has the method and the figures.

python benchmarks/telling.py --model local --peer ollama:smollm2 --read turns.txt
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path
from random import Random
from statistics import mean
from typing import Annotated

import typer
from telling_runs import PLAIN_TRIES, Game, Told, long_story, passes, plain_try, plain_until_it_passes, play

from narrator import Judge, open_model
from narrator.english.level import syllables
from narrator.models import Model
from narrator.telling import Storyteller, join_story
from narrator.telling.brief import runs_of
from narrator.telling.memory import remember
from narrator.telling.story import open_sentence, split_sentences
from narrator.telling.style import LEVELS, Level, Telling
from narrator.text import words
from rules import Mood
from rules.cards import MOODS

_LEVELS: tuple[Level, ...] = ("middle", "early", "middle", "fluent")
_PEER_GAMES = 4
_GAME_TALK = re.compile(
    r"\b(?:cards?|players?|(?:your|my|next) turn|story|sentence|narrator)\b", re.IGNORECASE
)


def row(measure: str, value: object) -> None:
    print(f"| {measure} | {value} |", flush=True)


def share(hits: Iterable[object]) -> str:
    found = [bool(hit) for hit in hits]
    return f"{sum(found)} of {len(found)} ({sum(found) / max(len(found), 1):.1%})"


def commonest(values: Sequence[str], total: int) -> str:
    value, times = (Counter(values).most_common(1) or [("none", 0)])[0]
    return f'"{value}", {times} of {total} ({times / total:.1%})'


def report_turns(games: list[Game]) -> None:
    told = [told for game in games for told in game.turns]
    turns = [t.turn for t in told]
    row(
        "turns that bring in their cards and stop mid-sentence",
        share(passes(t.text, t.pictures) for t in turns),
    )
    for source in ("fallback", "repaired"):
        row(f"`{source}` turns", share(turn.source == source for turn in turns))
    row("turns that talk about the game", share(_GAME_TALK.search(turn.text) for turn in turns))
    repeats = (set(runs_of(words(t.turn.text), 6)) & set(runs_of(words(" ".join(t.before)), 6)) for t in told)
    row("turns that repeat a run of six words", share(repeats))
    row("commonest hand-over word", commonest([words(turn.text)[-1] for turn in turns], len(turns)))
    # A lead-in is the first two words of the sentence into which a card was forced.
    lead_ins = [
        " ".join(words(sentence)[:2])
        for turn in turns
        if turn.source in ("repaired", "fallback")
        for sentence in [
            s for s in re.split(r"(?<=[.!?]) ", turn.text) if passes(f"{s}…", turn.pictures[:1])
        ][:1]
    ]
    row("commonest forced lead-in", commonest(lead_ins, len(turns)))
    row("commonest hero's name", commonest([remember(game.story).hero for game in games], len(games)))
    for level in LEVELS:
        if stories := [join_story(game.story) for game in games if game.level == level]:
            sentences = [words(s) for story in stories for s in split_sentences(story)[0]]
            length = mean(map(len, sentences))
            grade = 0.39 * length + 11.8 * mean(syllables(w) for s in sentences for w in s) - 15.59
            row(f"`{level}`: words a sentence, most; Flesch-Kincaid grade",
                f"{length:.1f}, {max(map(len, sentences))}; {grade:.1f}")  # fmt: skip
    row("seconds a turn", f"{mean(t.seconds for t in told):.2f}")


def tell_endings(model: Model, games: list[Game]) -> dict[tuple[int, Mood], Telling]:
    """Every story is ended in all four moods, once each."""
    judge, endings = Judge(model), dict[tuple[int, Mood], Telling]()
    accepted: dict[Mood, list[bool]] = {mood: [] for mood in MOODS}
    for game in games:
        for mood in MOODS:
            ending = endings[game.seed, mood] = Storyteller(model, game.level).end(
                game.story, mood, seed=game.seed
            )
            accepted[mood].append(judge.check(ending.text, mood, join_story(game.story)).verdict == "match")
    for mood in MOODS:
        row(f"{mood} endings judged a match at the first telling", share(accepted[mood]))
    for source in ("fallback", "repaired"):
        row(f"`{source}` endings", share(ending.source == source for ending in endings.values()))
    return endings


def compare(
    model: Model, peer: Model | None, game: Game, plain_every: int, times: dict[str, list[float]]
) -> None:
    """The same turns from a plain prompt, straight after ours so that the machine is in the same state."""
    for number, told in enumerate(game.turns):
        if peer:
            times["ours, for the peer"].append(told.seconds)
            times["peer"].append(plain_try(peer, told, number)[0])
    for told in game.turns[game.seed % plain_every :: plain_every] if plain_every else ():
        seconds, passed = plain_until_it_passes(model, told)
        times["ours, for plain"].append(told.seconds)
        times["plain"].append(seconds)
        times["plain passed"].append(passed)


def report_speed(times: dict[str, list[float]]) -> None:
    def ratio(other: str, ours: str) -> str:
        mine, theirs = mean(times[ours]), mean(times[other])
        return f"{mine / theirs:.2f} ({mine:.2f} s, {theirs:.2f} s; {len(times[other])} turns)"

    if times["plain"]:
        row(f"plain-prompt turns that passed within {PLAIN_TRIES} tries", share(times["plain passed"]))
        row("time for a turn, against the plain prompt's tries", ratio("plain", "ours, for plain"))
    if times["peer"]:
        row("time for a turn, against one unchecked turn of the peer", ratio("peer", "ours, for the peer"))
    if times["early"]:
        row("time for turns 37-43, against turns 2-8", ratio("early", "late"))


def reading_sheet(games: list[Game], endings: dict[tuple[int, Mood], Telling]) -> str:
    """What no program can score: whole stories, and a random 100 joins."""
    lines = []
    for game in games:
        lines.append(f"\n## Seed {game.seed}, {game.level}")
        for told in game.turns:
            cards = "+".join(card.name for card in told.turn.pictures)
            lines.append(f"[{told.voice} {cards} {told.turn.source} {told.seconds:.1f}s] {told.turn.text}")
        lines += [f"  [{m} {e.source}] {e.text}" for m in MOODS if (e := endings.get((game.seed, m)))]
    everything: list[Told] = [told for game in games for told in game.turns]
    lines.append("\n## Joins")
    for number, told in enumerate(Random(0).sample(everything, min(100, len(everything))), 1):
        lines.append(f"{number}. {open_sentence(told.before)} | {split_sentences(told.turn.text)[0][:1]}")
    return "\n".join(lines) + "\n"


def main(
    model: Annotated[str, typer.Option(help="As for narrator.")] = "local",
    base_url: str | None = None,
    turns: Annotated[int, typer.Option(help="Whole games are played until there are this many.")] = 200,
    seed: Annotated[int, typer.Option(help="The first game's.")] = 1000,
    plain_every: Annotated[
        int, typer.Option(help="Give every Nth turn to the plain prompt; 0 for none.")
    ] = 20,
    peer: Annotated[str | None, typer.Option(help="The same model in a server, such as ollama:NAME.")] = None,
    peer_url: str | None = None,
    long: Annotated[int, typer.Option(help="How many 43-turn stories to time.")] = 1,
    read: Annotated[Path | None, typer.Option(help="Write the stories here, for reading.")] = None,
) -> None:
    teller, rival = open_model(model, base_url), open_model(peer, peer_url) if peer else None
    if teller.source == "mock":
        print("The mock only shows that the benchmark runs: these figures say nothing of quality.")
    warm_up = play(teller, seed - 1, "middle", most=2)
    if rival:
        plain_try(rival, warm_up.turns[0], 0)
    games: list[Game] = []
    times: dict[str, list[float]] = defaultdict(list)
    for number in count(seed):
        games.append(play(teller, number, _LEVELS[number % len(_LEVELS)]))
        compare(teller, rival if len(games) <= _PEER_GAMES else None, games[-1], plain_every, times)
        print(f"{(done := sum(len(game.turns) for game in games))} turns", file=sys.stderr)
        if done >= turns:
            break
    print(f"| {teller.name}, {len(games)} games from seed {seed} | |\n|---|---|")
    report_turns(games)
    endings = tell_endings(teller, games)
    if read:
        read.write_text(reading_sheet(games, endings), encoding="utf-8")
    for number in range(long):
        seconds = list(long_story(teller, seed + number, 43))
        times["early"] += seconds[1:8]
        times["late"] += seconds[36:]
    report_speed(times)


if __name__ == "__main__":
    typer.run(main)
