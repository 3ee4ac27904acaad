"""`narrator --help` beside importing typer and pydantic: python benchmarks/startup.py"""

import os
import statistics
import subprocess
import sys
import time

ROUNDS = 15
OURS = [sys.executable, "-m", "narrator", "--help"]
BASELINE = [sys.executable, "-c", "import typer, pydantic"]


def run(command: list[str]) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    started = time.perf_counter()
    usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)[2]
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime


def main() -> None:
    subprocess.run(OURS, check=True, stdout=subprocess.DEVNULL)  # so that both start from cached byte code
    rounds = [(run(OURS), run(BASELINE)) for _ in range(ROUNDS)]
    for which, kind in enumerate(("clock", "processor")):
        ours, baseline = (statistics.median(pair[side][which] for pair in rounds) for side in (0, 1))
        print(f"{kind}: {ours * 1000:.0f} ms against {baseline * 1000:.0f} ms, {ours / baseline:.2f} times")


if __name__ == "__main__":
    main()
