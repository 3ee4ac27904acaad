"""The board of coloured spaces, named by column and row like a chessboard."""

import tomllib
from functools import cache, cached_property
from importlib.resources import files
from string import ascii_lowercase
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, model_validator

from rules.cards import COLOURS, Colour

_LETTERS: dict[str, Colour | None] = {"*": None, **{colour[0].upper(): colour for colour in COLOURS}}


class Board(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1] = 1
    rows: tuple[str, ...]
    """A letter a space: B, Y, G or P, and * for the centre."""

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        letters = "".join(self.rows)
        if len({len(row) for row in self.rows}) != 1 or max(len(self.rows), len(self.rows[0])) > 26:
            raise ValueError("a board is a rectangle of at most 26 by 26 spaces")
        if letters.count("*") != 1 or not set(letters) <= set(_LETTERS):
            raise ValueError("a board is made of B, Y, G and P, with one * for the centre")
        return self

    @cached_property
    def grid(self) -> tuple[tuple[str, ...], ...]:
        columns = ascii_lowercase[: len(self.rows[0])]
        return tuple(tuple(f"{column}{row + 1}" for column in columns) for row in range(len(self.rows)))

    @cached_property
    def spaces(self) -> tuple[str, ...]:
        return tuple(space for row in self.grid for space in row)

    @cached_property
    def colours(self) -> dict[str, Colour | None]:
        return {
            space: _LETTERS[letter] for space, letter in zip(self.spaces, "".join(self.rows), strict=True)
        }

    @cached_property
    def centre(self) -> str:
        return next(space for space, colour in self.colours.items() if colour is None)

    @cached_property
    def neighbours(self) -> dict[str, tuple[str, ...]]:
        """The spaces that share an edge. Corners never count."""
        at = {(y, x): space for y, row in enumerate(self.grid) for x, space in enumerate(row)}
        return {
            space: tuple(at[near] for near in ((y - 1, x), (y, x - 1), (y, x + 1), (y + 1, x)) if near in at)
            for (y, x), space in at.items()
        }


@cache
def standard_board() -> Board:
    text = (files("rules") / "data" / "board.toml").read_text(encoding="utf-8")
    return Board.model_validate(tomllib.loads(text))
