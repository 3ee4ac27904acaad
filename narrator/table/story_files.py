"""Games read back from a save, or from the JSON that `story` and `replay` wrote."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from narrator.errors import UserError
from narrator.files import decode, read_file
from narrator.games import Turn
from narrator.table.saves import MAX_BYTES, is_save, read_history
from narrator.table.transcript import Transcript
from narrator.text import one_line
from rules import GAMES, TELLING_KINDS, Card, standard_deck

_BETWEEN_GAMES = re.compile(r"[\s,\[\]]*")


def read_transcripts(save: str | Path) -> list[Transcript]:
    """The games in a save, or in stories' JSON: a file or a folder. Needs no model. Raises UserError."""
    path = Path(save)
    if not holds_stories(path):
        return read_history(path).transcripts()
    files = sorted(path.glob("[!.]*.json")) if path.is_dir() else [path]
    if not files:
        raise UserError(f"{path} is a folder with no .json stories in it. Name a save or a story's JSON.")
    return [game for file in files for game in _games(file)]


def holds_stories(path: Path) -> bool:
    """Whether this is meant as stories' JSON, and not as a save."""
    if not path.is_file() or is_save(path):
        return path.is_dir()
    with path.open("rb") as file:
        return b'"game"' in file.read(2**20).replace(b"\0", b"")  # PowerShell's > writes UTF-16


def _games(file: Path) -> Iterator[Transcript]:
    """One game a line, one laid out over many, or an array of them."""
    text, end = decode(read_file(file, MAX_BYTES), file.name), 0
    while (gap := _BETWEEN_GAMES.match(text, end)) and (start := gap.end()) < len(text):
        try:
            fields, end = json.JSONDecoder(object_hook=_plain).raw_decode(text, start)
            game = _with_cards(Transcript.model_validate(fields))
        except (ValueError, RecursionError) as error:
            line = getattr(error, "lineno", text.count("\n", 0, start) + 1)
            raise UserError(f"{file} is not a story or a save: line {line} {_cause(error)}.") from None
        yield game


def _plain(fields: dict[str, object]) -> dict[str, object]:
    return {
        name: "\n\n".join(map(one_line, value.split("\n\n"))) if isinstance(value, str) else value
        for name, value in fields.items()
    }


def _cause(error: Exception) -> str:
    if not isinstance(error, ValidationError):
        return "is not whole JSON"
    problem = error.errors()[0]
    if problem["loc"] == ("version",):
        return "was written by a newer Story Narrator. Update to open it"
    return f"cannot be read ({'.'.join(map(str, problem['loc'])) or 'the game'}: {problem['msg']})"


def _with_cards(game: Transcript) -> Transcript:
    """The JSON names a turn's cards, and a book needs their faces."""
    standard = standard_deck(GAMES[game.game].family)
    # JSON from before `own_cards` has only the ids of a user's cards.
    bare = {id: Card(id=id, name=one_line(id).replace("-", " ")) for turn in game.turns for id in turn.cards}
    faces = bare | standard.by_id | {card.id: card for card in game.own_cards}
    return game.model_copy(update={"turns": tuple(_turn_with(turn, faces) for turn in game.turns)})


def _turn_with(turn: Turn, faces: Mapping[str, Card]) -> Turn:
    laid = tuple(faces[card] for card in turn.cards)
    link = [card for card in [faces.get(turn.link or "")] if card and card.is_picture]
    told = dict.fromkeys([*(card.as_told(turn.picture or "") for card in laid), *link])
    return turn.model_copy(
        update={"laid": laid, "pictures": tuple(told) if turn.kind in TELLING_KINDS else ()}
    )
