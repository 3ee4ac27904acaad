import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import narrator

EXAMPLES = Path(__file__).parents[2] / "examples"
EXPECTED = {
    "bedtime_story.py": ["Once upon a time", "dog", "boat", "mock model"],
    "judge_endings.py": ["match: The boat never came", "mismatch: He sailed in"],
    "take_a_seat.py": ["something about the", "Winner: "],
}


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs(example, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("NARRATOR_MODEL", "mock")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / example))
    printed = capsys.readouterr().out
    assert [words for words in EXPECTED[example] if words not in printed] == []


def test_every_public_name_is_there_and_no_other():
    assert [getattr(narrator, name).__name__ for name in narrator.__all__] == narrator.__all__
    assert not hasattr(narrator, "Record")


def test_help_imports_nothing_slow():
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import narrator.__main__"
    run = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True, check=True)
    imported = set(run.stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not imported & {"rules", "rich", "openai", "numpy", "langchain_core", "narrator.models"}
