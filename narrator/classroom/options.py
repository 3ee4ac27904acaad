"""What a teacher can say about a sheet, and the error that asks for it."""

from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from narrator.errors import UserError
from rules.cards import Mood


class SheetOptions(BaseModel):
    """A column is named by its header, its letter or its number. Left empty, it is found from the headers."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    card: Mood | None = None
    """For every row that has no card of its own."""
    story: str = ""
    """The story so far, for every row that has none of its own."""
    name_column: str = ""
    card_column: str = ""
    ending_column: str = ""
    story_column: str = ""
    verdict_column: str = ""
    worksheet: str = ""


class ChoiceNeeded(UserError):
    """The sheet can be read once `option`, a field of SheetOptions, is set to one of `choices`."""

    def __init__(self, question: str, option: str, choices: Iterable[str]) -> None:
        self.question = question
        self.option = option
        self.choices = tuple(choices)
        shown = ", ".join(f"“{choice[:60]}”" for choice in self.choices[:12])
        more = " and more" if len(self.choices) > 12 else ""
        super().__init__(f"{question} Choose with --{option.replace('_', '-')}: {shown}{more}.")
