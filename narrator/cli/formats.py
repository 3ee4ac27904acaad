"""A game as plain text, Markdown, JSON or a storybook."""

import re
from collections.abc import Callable, Sequence
from textwrap import fill

from narrator.cli.options import Format
from narrator.english import picture_spans
from narrator.games import Turn, gameplay_of
from narrator.table import Transcript
from narrator.telling import join_story
from narrator.text import listed
from rules import GAMES

SUFFIXES: dict[Format, str] = {"text": ".txt", "md": ".md", "json": ".json", "html": ".html"}

_WIDTH = 80
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~$]")
_LIST_MARK = re.compile(r"^(\d*)([-+]|(?<=\d)[.)])")


def render(transcripts: Sequence[Transcript], form: Format) -> str:
    if form == "html":
        from narrator.publish import storybooks

        return storybooks(transcripts)
    if form == "json":
        # ASCII, because some readers of JSON Lines break a line at U+2028.
        return "".join(f"{game.model_dump_json(ensure_ascii=True)}\n" for game in transcripts)
    return "\n".join(map(_markdown if form == "md" else _text, transcripts))


def heading(game: Transcript) -> str:
    return game.title or GAMES[game.game].title


def credit(game: Transcript, *, with_result: bool = True) -> str:
    """Who told it and how it ended. Mock words and stock lines are always owned up to."""
    names = listed(game.names)
    model = f", model {game.model}" if game.model else ""
    notes = [f"{GAMES[game.game].title} with {names} (seed {game.seed}{model})."]
    if game.ending and game.ending.verdict == "match":
        notes.append(f"The End card was {game.ending.card}.")
    if not game.finished:
        notes.append("This game is not finished.")
    elif with_result:
        notes.append(gameplay_of(game.game).result(game.winners, game.names))
    if with_result and GAMES[game.game].collects_cards:
        scores = (f"{player.name} {score}" for player, score in zip(game.tellers, game.scores, strict=True))
        notes.append(f"Cards collected: {', '.join(scores)}.")
    if any(turn.source == "mock" for turn in game.turns):
        notes.append("Mock words: no real model wrote the computers' turns.")
    if stock := [f"“{turn.text}”" for turn in game.turns if turn.in_story and turn.source == "fallback"]:
        notes.append(f"Stock lines, not the model's: {listed(stock)}.")
    if game.title_source == "fallback":
        notes.append("The title is a stock one, not the model's.")
    return " ".join(notes)


def _paragraphs(game: Transcript, piece: Callable[[Turn], str], plain: Callable[[str], str]) -> list[str]:
    if GAMES[game.game].tells_story:
        return [join_story([piece(turn) + turn.full_stop for turn in story]) for story in game.stories]
    rounds, describe = [""], gameplay_of(game.game).describe
    for turn in game.turns:
        rounds[-1] += f"{describe(turn, game.names)}{f': “{turn.text}”' if turn.text else '.'} "
        if turn.kind == "collect":
            rounds.append("")
    return [plain(told.strip()) for told in rounds if told]


def _text(game: Transcript) -> str:
    title = heading(game)
    paragraphs = [*_paragraphs(game, lambda turn: turn.text, str), credit(game)]
    wrapped = (fill(text, _WIDTH, break_on_hyphens=False, break_long_words=False) for text in paragraphs)
    return "\n\n".join([f"{title}\n{'=' * len(title)}", *wrapped]) + "\n"


def _markdown(game: Transcript) -> str:
    paragraphs = (
        _LIST_MARK.sub(r"\1\\\2", text) for text in _paragraphs(game, _with_bold_pictures, _escaped)
    )
    return "\n\n".join([f"## {_escaped(heading(game))}", *paragraphs, f"*{_escaped(credit(game))}*"]) + "\n"


def _with_bold_pictures(turn: Turn) -> str:
    parts, done = [], 0
    for start, end, _ in picture_spans(turn.text, turn.pictures):
        parts += [_escaped(turn.text[done:start]), f"**{_escaped(turn.text[start:end])}**"]
        done = end
    return "".join([*parts, _escaped(turn.text[done:])])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)
