"""Tells fixed deals for reading blind, and counts what a program can. docs/figures.md has the method.

python benchmarks/telling.py tell ours.jsonl             tell the deals; run it again to go on
python benchmarks/telling.py count ours.jsonl            sources, sameness, copying and the judge's verdicts
python benchmarks/telling.py blind A.jsonl B.jsonl       the sheet for a reader, and its key
python benchmarks/telling.py score key.json labels.jsonl
python benchmarks/telling.py speed ollama:NAME           against the same base model in a server
"""

import json
import re
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

import typer

from narrator import Judge, open_model
from narrator.english import is_named
from narrator.models import Model
from narrator.safety import SafetyCheck
from narrator.telling import Piece, Storyteller, join_story, open_sentence
from narrator.text import words
from prompts import Message, Prompt
from rules import standard_deck

Row = dict[str, Any]
DEALS = Path(__file__).with_name("data") / "deals.jsonl"
TRAINING = Path(__file__).parents[1] / "training" / "storyteller"
_PLAIN_RULES = (
    "You are playing a storytelling card game with children. Finish the open sentence, use your card, and "
    "stop in the middle of a sentence so that the next player can go on. Write one or two short sentences."
)
app = typer.Typer()
deck = standard_deck("board")


def rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def share(hits: Iterable[object]) -> str:
    found = [bool(hit) for hit in hits]
    return f"{sum(found)} of {len(found)} ({sum(found) / max(len(found), 1):.1%})"


def opening(deal: Row) -> list[str]:
    return ["Once upon a time", *filter(None, [deal["child"]])]


def turns(model: Model, deal: Row) -> Iterator[Row]:
    story = [Piece(text) for text in opening(deal)]
    for number, turn in enumerate(deal["turns"]):
        cards, began = tuple(deck[card] for card in turn["cards"]), time.perf_counter()
        told = Storyteller(model, deal["level"], turn["voice"], deal["seed"]).tell(
            story, cards, late=number >= len(deal["turns"]) - 2, seed=deal["seed"] * 100 + number
        )
        story.append(Piece(told.text, cards, turn["voice"]))
        yield {"cards": turn["cards"], **told.model_dump(), "seconds": time.perf_counter() - began}
    teller = Storyteller(model, deal["level"])
    told = teller.end(story, deal["ending"], seed=deal["seed"])
    plot = teller.follow(story).plot
    yield {"cards": [], **told.model_dump(), "plot": plot.sentence if plot else ""}


@app.command()
def tell(out: Path, model: str = "local", deals: Path = DEALS) -> None:
    teller, done = open_model(model), {story["seed"] for story in rows(out)}
    for deal in rows(deals):
        if deal["seed"] not in done:
            story = {**deal, "turns": list(turns(teller, deal))}
            with out.open("a", encoding="utf-8") as file:
                print(json.dumps(story), file=file)


@app.command()
def count(stories: Path, judge: str = "local") -> None:
    told = rows(stories)
    middles = [turn for story in told for turn in story["turns"][:-1]]
    for source in ("repaired", "fallback"):
        print(f"{source}: {share(turn['source'] == source for story in told for turn in story['turns'])}")
    print("cards named:", share(all(is_named(deck[c], t["text"]) for c in t["cards"]) for t in middles))
    print("left open:", share(open_sentence([turn["text"]]) for turn in middles))

    games = [*rows(TRAINING / "games.jsonl"), *rows(TRAINING / "journeys.jsonl")]
    taught = {sentence for game in games for sentence in _long_sentences(game["turns"])}
    print(
        "long sentences from training:",
        share(s in taught for st in told for s in _long_sentences(st["turns"])),
    )
    endings = [words(story["turns"][-1]["text"]) for story in told]
    phrases = Counter(
        run for said in endings for run in set(zip(said, said[1:], said[2:], said[3:], strict=False))
    )
    print("commonest four words in endings:", [(" ".join(run), n) for run, n in phrases.most_common(5)])
    wants = (re.search(r"wants? (?:to )?(\w+)", story["turns"][-1].get("plot", "")) for story in told)
    print("commonest wants, by their verb:", Counter(want[1] for want in wants if want).most_common(5))

    verdicts, checker = defaultdict[str, list[bool]](list), Judge(open_model(judge))
    for story in told:
        *earlier, ending = [*opening(story), *(turn["text"] for turn in story["turns"])]
        verdict = checker.check(ending, story["ending"], join_story(earlier))
        verdicts[story["ending"]].append(verdict.verdict == "match")
    for mood, accepted in verdicts.items():
        print(f"{mood} endings accepted at the first telling: {share(accepted)}")


def _long_sentences(told: list[Row]) -> list[tuple[str, ...]]:
    sentences = map(words, re.split(r"[.!?]", join_story([turn["text"] for turn in told])))
    return [tuple(sentence) for sentence in sentences if len(sentence) >= 8]


@app.command()
def blind(tellings: list[Path], key: Path = Path("key.json")) -> None:
    """Prints each deal's versions in a shuffled order. The reader never sees KEY."""
    versions, hidden = defaultdict[int, list[tuple[str, Row]]](list), {}
    for path in tellings:
        for story in rows(path):
            versions[story["seed"]].append((path.stem, story))
    for seed, both in sorted(versions.items()):
        for letter, (name, story) in zip("ABCD", Random(seed).sample(both, len(both)), strict=False):
            hidden[f"{seed}{letter}"] = {"teller": name, "turns": len(story["turns"])}
            print(
                f"\n## {seed}{letter}\nOnce upon a time"
                + (f"\n(child) {story['child']}" * bool(story["child"]))
            )
            for number, turn in enumerate(story["turns"], 1):
                cards = " + ".join(deck[card].name for card in turn["cards"]) or f"{story['ending']} ending"
                print(f"{number}. [{cards}] {turn['text']}")
    key.write_text(json.dumps(hidden), "utf-8")


@app.command()
def score(key: Path, labels: Path) -> None:
    """A line of LABELS has id, kept, settled, aloud, rank, and lists of nonsense, broken, copied turns."""
    hidden, by_teller = json.loads(key.read_text("utf-8")), defaultdict[str, list[Row]](list)
    for label in rows(labels):
        by_teller[hidden[label["id"]]["teller"]].append({**label, **hidden[label["id"]]})
    compared = Counter(name[:-1] for name in hidden)
    for teller, read in by_teller.items():
        print(f"\n{teller}")
        for measure in ("kept", "settled", "aloud"):
            print(f"{measure}: {share(story[measure] for story in read)}")
        for measure in ("nonsense", "broken", "copied"):
            faults = (n + 1 in story[measure] for story in read for n in range(story["turns"]))
            print(f"{measure}: {share(faults)}")
        print("ranked first:", share(story["rank"] == 1 for story in read if compared[story["id"][:-1]] > 1))


@app.command()
def speed(peer: str, peer_url: str | None = None, deals: int = 4) -> None:
    """Each of our turns, then one unchecked turn of the peer from a plain prompt."""
    model, rival, ours, theirs = open_model("local"), open_model(peer, peer_url), list[float](), list[float]()
    checks, harm = list[float](), SafetyCheck.harm

    def timed(check: SafetyCheck, text: str, before: str = "") -> str | None:
        began, found = time.perf_counter(), harm(check, text, before)
        checks.append(time.perf_counter() - began)
        return found

    SafetyCheck.harm = timed
    for warming_up, deal in zip([True, *[False] * deals], rows(DEALS), strict=False):
        story = opening(deal)
        for turn in list(islice(turns(model, deal), 1 if warming_up else len(deal["turns"]))):
            cards = " and ".join(deck[card].name for card in turn["cards"])
            asked = f"The story so far: {join_story(story)}\n\nYour card: {cards}\n\nYour turn:"
            began = time.perf_counter()
            prompt = Prompt("tell_plain", (Message("system", _PLAIN_RULES), Message("user", asked)))
            rival.chat(prompt, max_tokens=100, temperature=0.7, seed=len(story))
            if not warming_up:
                ours.append(turn["seconds"])
                theirs.append(time.perf_counter() - began)
            story.append(turn["text"])
        if warming_up:
            checks.clear()
    print(f"{sum(ours) / sum(theirs):.2f} of the peer's time ({sum(theirs):.0f} s for {len(ours)} turns)")
    print(f"the safety check adds {sum(checks) / (sum(ours) - sum(checks)):.1%} to a turn")


if __name__ == "__main__":
    app()
