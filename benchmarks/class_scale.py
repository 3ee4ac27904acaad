"""Time and memory of marking ten times as many rows, on the mock: python benchmarks/class_scale.py"""

import argparse
import csv
import io
import json
import os
import tempfile
import time
import tracemalloc
from itertools import cycle, islice
from pathlib import Path

from narrator.classroom import export, mark_rows, read_upload
from narrator.models import open_model

ENDINGS = Path(__file__).parent / "endings" / "fit.jsonl"


def class_sheet(rows: int) -> bytes:
    """No two endings are alike, so that none is answered from memory."""
    with ENDINGS.open(encoding="utf-8") as lines:
        endings = [row for row in map(json.loads, lines) if row["label"] != "none"][:300]
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["name", "card", "ending"])
    for number, ending in enumerate(islice(cycle(endings), rows)):
        sheet.writerow([f"Pupil {number}", ending["label"], f"It was day {number}. {ending['text']}"])
    return text.getvalue().encode()


def mark(data: bytes) -> None:
    """Read, judge, and write CSV, xlsx and the report, starting with nothing remembered."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["NARRATOR_HOME"] = home
        sheet = read_upload(data, "class.csv")
        marks = list(mark_rows(sheet, open_model("mock")))
        for kind in ("csv", "xlsx", "html"):
            export(sheet, marks, kind)


def measure(rows: int) -> tuple[float, float]:
    data = class_sheet(rows)
    started = time.process_time()
    mark(data)
    seconds = time.process_time() - started
    tracemalloc.start()  # in a second run, as tracing is slow
    mark(data)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(f"{rows} rows: {seconds:.2f} s of processor time, {peak:.1f} MB allocated at the peak")
    return seconds, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300, help="the smaller sheet")
    rows = parser.parse_args().rows
    mark(class_sheet(rows))  # imports and word lists cost the same for any size, and would flatter the ratio
    small, large = measure(rows), measure(10 * rows)
    seconds, memory = (more / less for more, less in zip(large, small, strict=True))
    print(f"10 times the rows: {seconds:.1f} times the time, {memory:.1f} times the memory")


if __name__ == "__main__":
    main()
