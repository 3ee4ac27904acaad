"""Hearing a class's recordings in a terminal."""

from pathlib import Path

from narrator.classroom import Sheet, SheetOptions, read_sheet
from narrator.cli.common import TerminalWatcher, progress_bar
from narrator.errors import ModelError, UserError
from narrator.hearing import Heard, hear_everything, story_hints
from narrator.models import open_model
from narrator.models.speech import open_speech_model


def read_and_hear(
    file: Path, options: SheetOptions, model: str | None, base_url: str | None
) -> tuple[Sheet, ModelError | None]:
    """The class, and the failure if the speech model had one. Written endings can still be marked."""
    sizes: list[int] = []

    def count(recording: bytes) -> Heard:
        sizes.append(len(recording))
        raise UserError("It has not been heard yet.")

    # First without listening, so that a missing card is asked about before minutes are spent.
    sheet = read_sheet(file, options, count)
    if not sizes:
        return sheet, None
    speech = open_speech_model(open_model(model, base_url), TerminalWatcher())
    hints, failure = story_hints("", [], options.story), None
    try:
        speech.prepare()
    except ModelError as error:
        failure = error

    def listen(recording: bytes) -> Heard:
        if failure:
            raise UserError("The speech model could not be used.")
        try:
            return hear_everything(speech, recording, hints)
        finally:
            bar.advance(task)

    with progress_bar() as bar:
        task = bar.add_task("Listening", total=len(sizes))
        return read_sheet(file, options, listen), failure
