"""`narrator story --jobs 16` beside `--jobs 1`, against a stub server with a fixed latency on loopback.

python benchmarks/story_jobs.py
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from random import Random

MOODS = ("happy", "sad", "scary", "surprise")
WHEN = ("Then", "Soon", "Next", "Later", "Now", "At last")
MEETS = ("saw", "found", "ran past", "looked at", "came upon")
JOINS = ("because", "until", "but", "when")
LOOKS = ("big", "small", "red", "blue", "old", "wet", "soft", "funny", "green", "round")
THINGS = ("hat", "box", "cake", "bell", "ball", "drum", "shoe", "kite", "cup", "nest")


def reply_to(asked: str) -> str:
    """Nonsense of the right form. The same question gets the same reply, so both runs play the same games."""
    chance = Random(asked)
    if ending := re.search(r"^Ending: \W*(\w*)", asked, re.MULTILINE):
        mood = chance.choice(MOODS)
        return json.dumps({"quote": ending[1], "mood": mood, "second_mood": "surprise", "sure": True})

    def thing() -> str:
        return f"the {chance.choice(LOOKS)} {chance.choice(THINGS)}"

    start = re.search(r"exactly these words: (.+)", asked)
    cards = " and the ".join(re.findall(r'Use the word "(.+?)"', asked)) or "sun"
    opening = f"{start[1]} {thing()} fell. " if start else ""
    meeting = f"{chance.choice(WHEN)} they {chance.choice(MEETS)} the {cards}."
    return f"{opening}{meeting} {thing().capitalize()} shook {chance.choice(JOINS)} {thing()} moved."


class Stub(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, latency: float) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.latency = latency
        self.lock = threading.Lock()
        self.requests = self.in_flight = self.most_in_flight = 0


class Handler(BaseHTTPRequestHandler):
    server: Stub
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request, stub = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        with stub.lock:
            stub.requests += 1
            stub.in_flight += 1
            stub.most_in_flight = max(stub.most_in_flight, stub.in_flight)
        time.sleep(stub.latency)
        with stub.lock:
            stub.in_flight -= 1
        content = reply_to(f"{request.get('seed')}\n{request['messages'][-1]['content']}")
        body = json.dumps({"choices": [{"message": {"content": content}, "finish_reason": "stop"}]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *ignored: object) -> None:
        pass


def run(game: str, count: int, jobs: int, latency: float) -> tuple[float, dict[str, bytes]]:
    """The seconds that the whole command took, and the files that it wrote."""
    with Stub(latency) as stub, tempfile.TemporaryDirectory() as folder:
        threading.Thread(target=stub.serve_forever, daemon=True).start()
        command = f"story {game} --count {count} --seed 1 --jobs {jobs} --format json --model openai:stub"
        address = f"http://127.0.0.1:{stub.server_port}/v1"
        started, before = time.perf_counter(), os.times()
        done = subprocess.run(
            [sys.executable, "-m", "narrator", *command.split(), "--base-url", address, "--out", folder],
            capture_output=True,
            text=True,
        )
        seconds, busy = time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])
        stub.shutdown()
        if done.returncode:
            raise SystemExit(done.stderr)
        print(
            f"--jobs {jobs}: {seconds:.1f} s, {busy:.1f} s of processor time, "
            f"{stub.requests} requests, at most {stub.most_in_flight} in flight",
            flush=True,
        )
        return seconds, {path.name: path.read_bytes() for path in Path(folder).glob("*.json")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="never-ending")
    parser.add_argument("--count", type=int, default=96)
    parser.add_argument("--jobs", type=int, default=16)
    parser.add_argument("--latency", type=float, default=0.25, help="seconds for each reply")
    options = parser.parse_args()
    many, stories = run(options.game, options.count, options.jobs, options.latency)
    one, same_stories = run(options.game, options.count, 1, options.latency)
    if stories != same_stories or len(stories) != options.count:
        raise SystemExit("The two runs did not write the same stories.")
    print(f"{options.jobs} jobs are {one / many:.1f} times as fast as one, and write the same stories")


if __name__ == "__main__":
    main()
