"""How well and how quickly speech is heard.

    python benchmarks/speech.py words FOLDER [--part tune|test]   word errors, with and without hints
    python benchmarks/speech.py noise                             noises that became words
    python benchmarks/speech.py time [--every-model]              a ten-second turn, and peak memory

FOLDER holds speechocean762 clips as CLIP.wav, and said.tsv with the columns clip, age and text.
`time` needs espeak-ng. Not on Windows.
"""

import argparse
import csv
import io
import random
import resource
import statistics
import subprocess
import sys
import time
import wave
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein
from wordfreq import zipf_frequency

from narrator.hearing import Hints, hear
from narrator.judging import Judge
from narrator.models import Watcher, open_model
from narrator.models.speech.sound import RATE, decode
from narrator.models.speech.whisper import Whisper
from narrator.telling import Storyteller
from narrator.text import words
from rules import GAMES, Card, standard_deck

SENTENCES = [
    "Once upon a time",
    "A pirate rowed across the lagoon, but",
    "The lantern flickered and went out because",
    "They crept past the sleeping giant until",
]
CARDS = ["monkey", "necklace", "thunderstorm", "robber", "island", "spider", "bicycle", "cave", "torch"]
NAMES = ["Pip", "Rosie", "Oliver", "Maya", "Theo", "Captain Bramble"]
PICTURES = sorted(
    {
        c.name
        for game in GAMES.values()
        for c in standard_deck(game.family).cards
        if c.is_picture and c.name.isalpha()
    }
)
TURN = (
    "the monkey climbed over the wall and took the golden key from the sleeping robber, "
    "and then he ran all the way down to the river to find his friend Rosie because"
)


def share_the_work(model: Whisper) -> None:
    """One clip is heard with four sets of hints, and all that comes before the hints is the same for each."""
    engine, sounds, texts = model.engine(), {}, {}
    listen, write = engine.listen, engine.write

    def listen_once(sound, seconds):
        if (key := (sound.tobytes(), seconds)) not in sounds:
            if len(sounds) > 1:
                sounds.clear()
                texts.clear()
            sounds[key] = listen(sound, seconds)
        return sounds[key]

    def write_once(memory, earlier, most):
        if (key := (id(memory), earlier)) not in texts:
            texts[key] = write(memory, earlier, most)
        return texts[key]

    engine.listen, engine.write = listen_once, write_once


def trials(clip: str, said: list[str]) -> dict[str, Hints]:
    """The clips belong to no game, so the sentence and the names are always unrelated to what was said."""
    rng = random.Random(clip)
    sentence, names, cards = rng.choice(SENTENCES), tuple(rng.sample(NAMES, 2)), rng.sample(CARDS, 2)
    rarest = min(said, key=lambda word: zipf_frequency(word, "en"))
    unsaid = [card for card in PICTURES if not any(word.startswith(card) for word in said)]
    nearest = max(unsaid, key=lambda card: max(fuzz.ratio(card, word) for word in said))
    return {
        "no hints": Hints(),
        "true card": Hints(sentence, (rarest,), names),
        "false cards": Hints(sentence, tuple(cards), names),
        "near card": Hints(sentence, (nearest,), names),
    }


def word_errors(model: Whisper, folder: Path, only: str | None) -> None:
    share_the_work(model)
    with (folder / "said.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    # A clip's name begins with its speaker, and no speaker is in both parts.
    tuning = sorted({row["clip"][:5] for row in rows})[::2]
    totals: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for row in rows:
        part, said = "tune" if row["clip"][:5] in tuning else "test", words(row["text"])
        if only not in (None, part):
            continue
        print(*said)
        recording, heard = (folder / f"{row['clip']}.wav").read_bytes(), {}
        tried = trials(row["clip"], said)
        for kind, hints in tried.items():
            heard[kind] = words(hear(model, recording, hints).text)
            print(f"  {kind:<12}", *heard[kind], flush=True)
            totals[part, kind].update(
                {
                    "clips": 1,
                    "words": len(said),
                    "errors": Levenshtein.distance(said, heard[kind]),
                    "blank": int(not heard[kind]),
                    "true card heard": int(tried["true card"].cards[0] in heard[kind]),
                    "words put in her mouth": len({*heard[kind]} - {*said, *heard["no hints"]}),
                }
            )
    for (part, kind), total in sorted(totals.items(), key=lambda item: item[0][0]):
        counts = ", ".join(f"{name} {number}" for name, number in total.items())
        print(f"{part}, {kind}: {total['errors'] / total['words']:.1%} word errors ({counts})")


def as_wav(sound: np.ndarray) -> bytes:
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
    return data.getvalue()


def noises() -> Iterator[tuple[str, np.ndarray]]:
    rng, t = np.random.default_rng(0), np.arange(4 * RATE) / RATE
    hiss = rng.normal(size=len(t))
    rumble = np.convolve(hiss, np.ones(40) / 40**0.5, "same")

    def tone(hertz):
        return sum(np.sin(2 * np.pi * n * np.cumsum(hertz + 0 * t) / RATE) / n for n in range(1, 6))

    yield "silence", 0 * t
    yield "hiss", 0.05 * hiss
    yield "mains hum", 0.1 * tone(50)
    room = 0.002 * rumble
    yield "claps", room + 0.5 * hiss * np.exp(-30 * (t % 0.7))
    yield "knocks", room + 0.4 * np.sin(2 * np.pi * 140 * t) * np.exp(-25 * (t % 0.45))
    yield "breaths", room + 0.05 * np.convolve(hiss, np.ones(5) / 5, "same") * np.sin(np.pi * t / 1.3) ** 4
    yield "wind", 0.1 * rumble * (0.2 + np.sin(1.7 * t) ** 2)
    yield "rustling", room + 0.1 * hiss * np.repeat(rng.random(80) ** 4, 800)
    yield "one thump", room + 0.4 * rumble * np.exp(-12 * abs(t - 1.5))
    yield "beeps", room + 0.2 * np.sin(2 * np.pi * 880 * t) * (t % 0.8 < 0.3)
    melody = np.repeat(rng.choice([262, 294, 330, 392], 10), 6400)
    yield "a tune", room + 0.2 * tone(melody) * np.exp(-6 * (t % 0.4))
    yield "a squeak", room + 0.15 * tone(500 + 200 * np.sin(5 * t)) * (abs(t - 2) < 0.5)
    yield "a siren", room + 0.2 * tone(700 + 250 * np.sin(4 * t)) * np.sin(np.pi * t / 4)
    yield "a doorbell", room + 0.3 * tone(np.where(t % 2 < 0.6, 659, 523)) * np.exp(-3 * (t % 2 % 0.6))
    yield "typing", room + 0.3 * np.diff(hiss, prepend=0) * np.exp(-70 * (t % 0.17))
    yield "a buzzing phone", room + 0.2 * np.sign(np.sin(2 * np.pi * 170 * t)) * (t % 1 < 0.5)
    yield "footsteps", room + 0.3 * rumble * np.exp(-18 * (t % 0.55))
    yield (
        "a chirping bird",
        room + 0.1 * np.sin(2 * np.pi * (2500 + 6000 * (t % 0.25)) * (t % 0.25)) * (t % 0.5 < 0.15),
    )
    yield "a growl", room + 0.15 * tone(95 + 15 * rumble) * np.sin(np.pi * t / 2) ** 6
    yield "hiss that starts late", 0.05 * hiss * (t > 1)


def noise(model: Whisper) -> None:
    hints = Hints(SENTENCES[1], ("monkey",), ("Rosie",))
    heard = {name: hear(model, as_wav(sound), hints).text for name, sound in noises()}
    print(f"{sum(map(bool, heard.values()))} of {len(heard)} noises became words.")
    print(*(f"  {name}: {text}" for name, text in heard.items() if text), sep="\n")


def turn_time(model: Whisper, runs: int, every_model: bool) -> None:
    spoken = subprocess.run(["espeak-ng", "-s", "145", "--stdout", TURN], capture_output=True, check=True)
    sound, times = decode(spoken.stdout), []
    # As a browser sends it: she takes a second to begin, and a silence ends the recording.
    seconds, recording = len(sound) / RATE, as_wav(np.pad(sound, (RATE, RATE * 5 // 2)))
    if every_model:
        teller = open_model("local")
        judge = Judge(teller)
        judge.check("The puppy found her way home, and everyone cheered.", "happy")
        Storyteller(teller).tell([SENTENCES[1]], [Card(id="monkey", name="monkey")])
    model.prepare()
    for _ in range(runs):
        start, busy = time.perf_counter(), time.process_time()
        heard = hear(model, recording, Hints(SENTENCES[1], ("monkey", "key"), ("Rosie",)))
        times.append((time.perf_counter() - start, time.process_time() - busy))
    waited, worked = (statistics.median(each) / seconds for each in zip(*times, strict=True))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(heard.text)
    print(f"{seconds:.1f} s of speech, median of {runs}: the wait was {waited:.2f} of the time spoken,")
    print(f"and the processor time of all cores together {worked:.2f}. Peak memory: {peak / 1e9:.2f} GB.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    modes = parser.add_subparsers(dest="mode", required=True)
    clips = modes.add_parser("words")
    clips.add_argument("folder", type=Path)
    clips.add_argument("--part", choices=["tune", "test"])
    modes.add_parser("noise")
    timing = modes.add_parser("time")
    timing.add_argument("--runs", type=int, default=3)
    timing.add_argument("--every-model", action="store_true", help="with the storyteller and judge in memory")
    options, whisper = parser.parse_args(), Whisper(Watcher())
    if options.mode == "words":
        word_errors(whisper, options.folder, options.part)
    elif options.mode == "noise":
        noise(whisper)
    else:
        turn_time(whisper, options.runs, options.every_model)
