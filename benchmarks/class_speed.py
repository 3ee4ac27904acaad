"""Marking thirty endings, beside thirty one-word chat questions to the same model in Ollama.

python benchmarks/class_speed.py --ollama-url http://127.0.0.1:11434 --ollama-model NAME
"""

import argparse
import csv
import io
import json
import os
import random
import statistics
import tempfile
import time
import urllib.request
from pathlib import Path

from narrator.classroom import mark_rows, read_upload
from narrator.models import Model, open_model

ENDINGS = Path(__file__).parent / "endings" / "test.jsonl"
CLASS_SIZE = 30
QUESTION = "Is this story ending happy, sad, scary or a surprise? Answer with one word.\n\n{ending}"


def mark(endings: list[dict[str, str]], model: Model) -> float:
    started = time.perf_counter()
    text = io.StringIO()
    csv.writer(text).writerows([("card", "ending"), *((row["label"], row["text"]) for row in endings)])
    for each in mark_rows(read_upload(text.getvalue().encode(), "class.csv"), model, fresh=True):
        if each.judged.model_failed:
            raise SystemExit(each.reason)
    return time.perf_counter() - started


def ask(endings: list[dict[str, str]], url: str, model: str, most_tokens: int) -> tuple[float, int]:
    """The seconds taken and the tokens answered."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    started, tokens = time.perf_counter(), 0
    for row in endings:
        question = {
            "model": model,
            "messages": [{"role": "user", "content": QUESTION.format(ending=row["text"])}],
            "stream": False,
            "keep_alive": "30m",
            "options": {"temperature": 0, "num_predict": most_tokens},
        }
        request = urllib.request.Request(
            f"{url.rstrip('/')}/api/chat", json.dumps(question).encode(), {"Content-Type": "application/json"}
        )
        try:
            with direct.open(request, timeout=300) as reply:
                tokens += json.load(reply)["eval_count"]
        except OSError as error:
            raise SystemExit(f"Ollama at {url} did not answer for {model}: {error}") from error
    return time.perf_counter() - started, tokens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ollama-url", required=True)
    parser.add_argument("--ollama-model", required=True)
    parser.add_argument("--model", default="local", help="ours")
    parser.add_argument("--rounds", type=int, default=3, help="each with other endings")
    parser.add_argument("--most-tokens", type=int, default=5, help="where Ollama is stopped if it runs on")
    options = parser.parse_args()

    with ENDINGS.open(encoding="utf-8") as lines:
        endings = [row for row in map(json.loads, lines) if row["label"] != "none"]
    random.Random(0).shuffle(endings)
    if options.rounds * CLASS_SIZE + 2 > len(endings):
        parser.error("there are not enough endings for so many rounds")
    ollama = (options.ollama_url, options.ollama_model, options.most_tokens)
    model, ratios = open_model(options.model), []
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        ask(endings[-2:], *ollama)  # both are loaded before any timing
        mark([*endings[-2:], {"label": "sad", "text": "the baloon floted awai and my frend cryd"}], model)
        for start in range(0, options.rounds * CLASS_SIZE, CLASS_SIZE):
            pupils = endings[start : start + CLASS_SIZE]
            ours = mark(pupils, model)
            theirs, tokens = ask(pupils, *ollama)
            ratios.append(ours / theirs)
            each = tokens / CLASS_SIZE
            print(f"{model.name}: {ours:.1f} s; Ollama: {theirs:.1f} s, {each:.1f} tokens an answer")
    print(f"{CLASS_SIZE} endings take {statistics.median(ratios):.2f} times as long as Ollama (median round)")


if __name__ == "__main__":
    main()
