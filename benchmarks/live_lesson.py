"""A class hands in its endings within ten seconds, beside `narrator mark` on the same endings.

python benchmarks/live_lesson.py [--model mock]

Each device makes the requests that a pupil's page makes, as often, and so do the teacher and the whiteboard.
"""

import argparse
import csv
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil

ENDINGS = Path(__file__).parent / "endings" / "test.jsonl"
OPENING = "All winter Pip waited for her grandfather's boat. Then, one foggy morning, she heard a bell."
OWN = "/api/guest/lesson"
NARRATOR = [sys.executable, "-m", "narrator"]
GIVE_UP_SECONDS = 900


class Device:
    """The plainest client, so that it takes little of the processor that it measures."""

    def __init__(self, address: str, port: int, browser: int = 0) -> None:
        self._connection = HTTPConnection(address, port, timeout=60)
        self._cookie = f"narrator-browser={browser}"
        self.waits: list[float] = []

    def ask(self, path: str, body: object = None) -> Any:
        started = time.perf_counter()
        if not self.waits:  # the server hangs up on an idle connection
            self._connection.close()
        headers = {"Content-Type": "application/json", "Cookie": self._cookie}
        sent = None if body is None else json.dumps(body).encode()
        self._connection.request("GET" if body is None else "POST", path, sent, headers)
        reply = self._connection.getresponse()
        answer = json.load(reply)
        self.waits.append(time.perf_counter() - started)
        if reply.status != 200:
            raise RuntimeError(f"{path}: {answer}")
        self._cookie = reply.getheader("set-cookie", self._cookie).partition(";")[0]
        return answer


def write(device: Device, text: str, send_at: float) -> dict[str, Any]:
    """One pupil, until she has her reply."""
    view, polls = device.ask(OWN), 0
    draft = {"desk": view["desk"], "text": text}
    while (left := send_at - time.perf_counter()) > 0:
        time.sleep(min(left, 1))
        device.ask(OWN)
        if (polls := polls + 1) % 2:
            device.ask(f"{OWN}/typing", draft)
    sent, view, places = time.perf_counter(), device.ask(f"{OWN}/drafts", draft), []
    while view["queue"] and time.perf_counter() - sent < GIVE_UP_SECONDS:
        places.append(view["queue"])
        time.sleep(1)
        view = device.ask(OWN)
    return {"sent": sent, "answered": time.perf_counter(), "places": places, "view": view}


def watch(device: Device, paths: list[str], over: threading.Event) -> None:
    while not over.wait(1):
        for path in paths:
            device.ask(path)


def wait_until_idle(server: psutil.Process) -> None:
    """The judge loads while a real class is joining and writing."""
    while True:
        before = sum(server.cpu_times()[:2])
        time.sleep(3)
        if sum(server.cpu_times()[:2]) - before < 0.1:
            return


def lesson(
    endings: list[dict[str, str]], port: int, server: int, options: argparse.Namespace
) -> dict[str, Any]:
    teacher, board = Device("127.0.0.1", port), Device("127.0.0.1", port)
    begun = teacher.ask("/api/lessons", {"names": "\n".join(e["name"] for e in endings), "opening": OPENING})
    path, devices = (
        f"/api/lessons/{begun['id']}",
        [Device(options.address, port, n) for n in range(len(endings))],
    )
    for place, (device, ending) in enumerate(zip(devices, endings, strict=True)):
        teacher.ask(f"{path}/pupils/{place}", {"draft": 0, "card": ending["label"]})
        device.ask("/api/join/place", {"code": begun["code"], "place": place})
    wait_until_idle(psutil.Process(server))
    for device in (teacher, board, *devices):
        device.waits.clear()

    over, rng, now = threading.Event(), random.Random(0), time.perf_counter()
    with ThreadPoolExecutor(len(devices) + 2) as pool:
        watchers = [
            pool.submit(
                watch, teacher, [path, "/api/sharing", f"/api/invitations/lesson/{begun['id']}"], over
            ),
            pool.submit(watch, board, [f"{path}/board"], over),
        ]
        times = [now + 1 + rng.uniform(0, options.within) for _ in devices]
        try:
            pupils = list(pool.map(write, devices, [ending["text"] for ending in endings], times))
        finally:
            over.set()
        for watcher in watchers:
            watcher.result()
    waits = [wait for device in (teacher, board, *devices) for wait in device.waits]
    return {"pupils": pupils, "waits": waits, "stored": teacher.ask(path)["pupils"]}


def serve(endings: list[dict[str, str]], home: Path, options: argparse.Namespace) -> dict[str, Any]:
    command = [*NARRATOR, "serve", "--share", "--address", options.address, "--port", "0", "--no-browser"]
    environment = os.environ | {"NARRATOR_HOME": str(home), "NARRATOR_MODEL": options.model}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            server.stdout.readline()
            (port,) = re.findall(r":(\d+)/", server.stdout.readline())
            return lesson(endings, int(port), server.pid, options)
        finally:
            server.kill()


def mark(endings: list[dict[str, str]], home: Path, model: str) -> tuple[list[str], float, float]:
    """The verdicts, the command's seconds, and its seconds without start-up."""
    sheet = home.with_name("class.csv")
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("name", "card", "ending"), *((e["name"], e["label"], e["text"]) for e in endings)]
        )
    command = [*NARRATOR, "mark", str(sheet), "--story", OPENING, "--json", "--model", model]
    started = time.perf_counter()
    with subprocess.Popen(
        command, env=os.environ | {"NARRATOR_HOME": str(home)}, stdout=subprocess.PIPE, text=True
    ) as run:
        lines = [(json.loads(line)["verdict"], time.perf_counter()) for line in run.stdout or ()]
    if run.returncode:
        raise SystemExit("narrator mark failed.")
    judging = (lines[-1][1] - lines[0][1]) * len(lines) / (len(lines) - 1)
    return [verdict for verdict, _ in lines], time.perf_counter() - started, judging


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--devices", type=int, default=35)
    parser.add_argument("--within", type=float, default=10, help="seconds over which they hand in")
    parser.add_argument("--address", default="127.0.0.2", help="on macOS, this machine's own on the network")
    options = parser.parse_args()

    with ENDINGS.open(encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["label"] != "none"]
    chosen = random.Random(0).sample(rows, options.devices)
    endings = [row | {"name": f"Pupil {number}"} for number, row in enumerate(chosen, 1)]
    with tempfile.TemporaryDirectory() as folder:
        verdicts, whole, judging = mark(endings, Path(folder) / "mark", options.model)
        held = serve(endings, Path(folder) / "lesson", options)

    pupils, faults = held["pupils"], []
    for ending, verdict, pupil, stored in zip(endings, verdicts, pupils, held["stored"], strict=True):
        view, mark_made = pupil["view"], stored["mark"] or {}
        right = (ending["name"], ending["text"], ending["name"], verdict)
        seen = mark_made.get("private_look") or (view["feedback"] or {}).get("text") == ending["text"]
        if (stored["name"], stored["text"], view["name"], mark_made.get("verdict")) != right or not seen:
            faults.append(ending["name"])
    last = max(pupil["answered"] for pupil in pupils) - min(pupil["sent"] for pupil in pupils)
    results = {
        "model": options.model,
        "devices": len(pupils),
        "lost_or_mixed_up": faults,
        "requests": len(held["waits"]),
        "p95_ms": round(1000 * statistics.quantiles(held["waits"], n=20)[-1]),
        "slowest_ms": round(1000 * max(held["waits"])),
        "saw_a_place_in_the_queue": sum(bool(pupil["places"]) for pupil in pupils),
        "moved_back_in_the_queue": sum(p["places"] != sorted(p["places"], reverse=True) for p in pupils),
        "first_sent_to_last_verdict_s": round(last, 1),
        "mark_s": round(whole, 1),
        "ratio": round(last / whole, 2),
        "ratio_without_marks_start_up": round(last / judging, 2),
    }
    print(json.dumps(results))
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
