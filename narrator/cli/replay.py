"""`narrator replay`: a saved game, shown again."""

from pathlib import Path
from typing import Annotated

import typer

from narrator.cli.common import notice
from narrator.cli.formats import render
from narrator.cli.options import FormatOption
from narrator.cli.terminal import show_again
from narrator.errors import UserError
from narrator.table import (
    holds_stories,
    read_history,
    read_transcripts,
    save_paths,
    saves_folder,
    write_output,
)


def replay(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help="A save, or stories' JSON: a file or a folder. Without one, the game played last.",
        ),
    ] = None,
    form: FormatOption = "text",
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it to this file.")] = None,
) -> None:
    """Show a saved game turn by turn, or make a book of a save or a story. No model is needed."""
    file = file or next(iter(save_paths()), None)
    if file is None:
        raise UserError(f"There is no saved game in {saves_folder()}. Start one with: narrator play")
    if form == "text" and not out and not holds_stories(file):
        show_again(read_history(file))
        return
    if form == "html" and not holds_stories(file):
        from narrator.publish import BookFolder, saved_storybook

        shown = saved_storybook(dict(enumerate(read_transcripts(file), 1)), BookFolder(file))
    else:
        shown = render(read_transcripts(file), form)
    if not out:
        typer.echo(shown, nl=False)
        return
    if (
        out.exists()
        and holds_stories(file)
        and file.resolve() in (out.resolve(), out.suffix == ".json" and out.resolve().parent)
    ):
        raise UserError(
            f"{out} holds a story that is being read, so it will not be written over. Choose another name."
        )
    write_output(out, shown)
    notice(f"Wrote {out}")
