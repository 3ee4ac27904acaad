"""Write commands.md from each command's --help: python docs/make_commands.py"""

from pathlib import Path

from typer.testing import CliRunner

from narrator.cli.app import COMMANDS, app

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """\
# Commands

Generated from `--help` by `python docs/make_commands.py`.

Results go to standard output; progress and notices go to standard error.

| exit code | meaning |
|---|---|
| 0 | done, even if a text or a row could not be judged |
| 1 | the model failed; what was finished is kept |
| 2 | a mistake in the command or in a file |
| 130 | stopped with Ctrl-C |

| variable | sets |
|---|---|
| `NARRATOR_MODEL`, `NARRATOR_BASE_URL` | `--model` and `--base-url`, where those are not given |
| `NARRATOR_API_KEY` | the key for a [server](servers.md) |
| `NARRATOR_HOME`, `NARRATOR_CACHE` | [where things are stored](privacy.md#what-is-stored) |
| `NO_COLOR` | output without colour |
"""


def page() -> str:
    sections = [INTRODUCTION]
    for command in ([], *([name] for name in COMMANDS)):
        shown = CliRunner().invoke(
            app, [*command, "--help"], prog_name="narrator", terminal_width=100, catch_exceptions=False
        )
        sections.append(f"## {' '.join(['narrator', *command])}\n\n```text\n{shown.stdout.strip()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
