"""`narrator replay`: a saved game, shown again."""

from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import notice
from narrator.cli.formats import render
from narrator.cli.options import FormatOption
from narrator.cli.terminal import show_again
from narrator.errors import UserError
from narrator.table import read_history, save_paths, saves_folder, write_output


def replay(
    file: Annotated[
        Path | None, typer.Argument(metavar="FILE", help="A save. Without one, the game played last.")
    ] = None,
    form: FormatOption = "text",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it to this file.")] = None,
) -> None:
    """Show a saved game turn by turn, or keep its story. No model is needed."""
    file = file or next(iter(save_paths()), None)
    if file is None:
        raise UserError(f"There is no saved game in {saves_folder()}. Start one with: narrator play")
    history = read_history(file)
    if out:
        write_output(out, render(history.transcripts(), form))
        notice(f"Wrote {out}")
    elif form == "text":
        show_again(history)
    else:
        typer.echo(render(history.transcripts(), form), nl=False)
