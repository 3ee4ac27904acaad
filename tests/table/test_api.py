import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

import narrator

EXAMPLES = Path(__file__).parents[2] / "examples"
DOCS = EXAMPLES.with_name("docs")
EXPECTED = {
    "bedtime_story.py": ["Once upon a time", "dog", "boat", "mock model"],
    "count_endings.py": [" of 3"],
    "judge_endings.py": ["match: The boat never came", "mismatch: He sailed in"],
}


@pytest.mark.parametrize("example", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs(example, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("NARRATOR_MODEL", "mock")
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(EXAMPLES / example))
    printed = capsys.readouterr().out
    assert [words for words in EXPECTED[example] if words not in printed] == []


def test_the_example_in_the_docs_runs(monkeypatch, capsys):
    monkeypatch.setenv("NARRATOR_MODEL", "mock")
    (code,) = re.findall(r"```python\n(.+?)```", (DOCS / "python.md").read_text(encoding="utf-8"), re.DOTALL)
    exec(code, {})
    assert re.fullmatch(r"Once upon a time .*dog.*\nmatch .+\n", capsys.readouterr().out)


def test_the_page_of_commands_is_current():
    maker = runpy.run_path(str(DOCS / "make_commands.py"))
    written = maker["PAGE"].read_text(encoding="utf-8")
    assert written.split() == maker["page"]().split(), "run: python docs/make_commands.py"


@pytest.mark.parametrize(
    ("wish", "cause"),
    [
        ({"game": "chess"}, "no game called"),
        ({"level": "hard"}, "cannot be the level"),
        ({"ending": "funny"}, "no funny End card"),
        ({"cards": "teapot"}, "'teapot'"),
        ({"count": -1}, "count"),
        ({"jobs": 0}, "jobs"),
    ],
)
def test_a_mistake_is_raised_by_the_call_and_not_by_the_first_story(wish, cause):
    with pytest.raises(narrator.UserError, match=cause):
        narrator.tell_stories(narrator.open_model("mock"), **wish)


def test_every_public_name_is_there_and_documented_and_no_other():
    documented = re.findall(r"^\| `(\w+)", (DOCS / "python.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert sorted(documented) == narrator.__all__
    assert [getattr(narrator, name).__name__ for name in narrator.__all__] == narrator.__all__
    assert not hasattr(narrator, "Record")


def test_help_imports_nothing_slow():
    code = "import atexit, sys; atexit.register(lambda: print(*sys.modules)); import narrator.__main__"
    run = subprocess.run([sys.executable, "-c", code, "--help"], capture_output=True, text=True, check=True)
    imported = set(run.stdout.splitlines()[-1].split())
    assert "typer" in imported
    assert not imported & {"rules", "rich", "openai", "numpy", "langchain_core", "narrator.models"}
