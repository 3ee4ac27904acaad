"""A game as a picture book: one HTML file to keep, send or print."""

import base64
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from narrator.english import mention, picture_spans
from narrator.games import Chapter, Turn, gameplay_of
from narrator.publish import pictures
from narrator.publish.additions import Additions, BookFolder, OwnEnding
from narrator.publish.pages import render
from narrator.publish.palette import Tone
from narrator.table import Transcript
from narrator.telling import Source, open_sentence
from narrator.text import count, listed, one_line
from rules import GAMES, Card, standard_deck

_COVER_CARDS = 5
_LEADING_MARK = re.compile(r"([,;:.!?])\s*(?=[\w\"“'‘])")
_SMALL_WORDS = frozenset({"a", "an", "and", "at", "in", "of", "on", "the", "to"})
_LABELS: dict[Source, str] = {"mock": "mock", "fallback": "stock line"}
_EXPLANATIONS: dict[Source, str] = {
    "mock": "Lines marked “mock” come from the mock storyteller, which is not a language model.",
    "fallback": "A “stock line” is a fallback: a ready-made sentence that the model did not write.",
}
_TIDIED = "Some of the words were tidied after the game."


@dataclass(frozen=True)
class Credit:
    name: str
    face: str
    won: bool
    score: str
    is_person: bool


@dataclass(frozen=True)
class Panel:
    cards: Sequence[Card]
    words: Sequence[tuple[str, Tone | None]]
    """The text in runs. A card's word has its card's colour."""
    teller: Credit | None = None
    label: str = ""
    left_open: bool = False
    sound: str = ""
    """The teller's recording, as a data URL."""


@dataclass(frozen=True)
class Added:
    """What the family added to one game. A piece is known by its seat and the words first told."""

    endings: Sequence[OwnEnding] = ()
    tidied: Mapping[tuple[int, str], str] = field(default_factory=dict)
    sounds: Mapping[tuple[int, str], str] = field(default_factory=dict)


@dataclass(frozen=True)
class Book:
    title: str
    transcript: Transcript
    cover: Sequence[Card]
    tellers: Sequence[Credit]
    chapters: Sequence[tuple[Chapter, Sequence[Panel]]]
    outcome: str
    notes: Sequence[str]


def storybook(transcript: Transcript, title: str | None = None) -> str:
    """The book of one game, finished or not. Its title is the one given, the game's own, or its cards'."""
    return render("storybook.html", books=[_book(transcript, title)], games=GAMES)


def storybooks(transcripts: Iterable[Transcript]) -> str:
    """Several games in one file, each beginning on a new page."""
    return render("storybook.html", books=[_book(transcript) for transcript in transcripts], games=GAMES)


def saved_storybook(games: Mapping[int, Transcript], folder: BookFolder) -> str:
    """Games of one save, by their numbers, with all that the family added. Raises UserError."""
    additions = folder.read()
    books = [_book(game, added=_added(number, additions, folder)) for number, game in games.items()]
    return render("storybook.html", books=books, games=GAMES)


def _added(number: int, additions: Additions, folder: BookFolder) -> Added:
    return Added(
        [ending for ending in additions.endings if ending.game == number],
        {(each.seat, each.told): each.text for each in additions.tidied if each.game == number},
        {
            (each.seat, each.told): f"data:audio/{each.file.partition('.')[2]};base64,"
            + base64.b64encode(sound).decode()
            for each in additions.recordings
            if each.game == number and (sound := folder.sound(each))
        },
    )


def _own_endings(transcript: Transcript, added: Added) -> list[Chapter]:
    cards = {card.mood: card for card in standard_deck("board").cards}
    turns = [
        Turn(seat=each.seat, kind="end", text=each.told, source="human", laid=(cards[each.card],))
        for each in added.endings
        if transcript.finished and each.seat < transcript.players
    ]
    return [Chapter(turns, "Our own endings" if turns[1:] else "Another ending")] if turns else []


def _book(transcript: Transcript, title: str | None = None, added: Added | None = None) -> Book:
    tellers, added = _credits(transcript), added or Added()
    told = [*transcript.chapters, *_own_endings(transcript, added)]
    chapters = [(chapter, _panels(chapter.turns, tellers, added)) for chapter in told]
    return Book(
        title=one_line(title or "") or book_title(transcript),
        transcript=transcript,
        cover=_cover(_pictures_told(transcript)),
        tellers=tellers,
        chapters=chapters,
        outcome=_outcome(transcript),
        notes=_notes(transcript, given_title=bool(title)) + [_TIDIED] * bool(added.tidied),
    )


def _credits(transcript: Transcript) -> list[Credit]:
    collects = GAMES[transcript.game].collects_cards
    return [
        Credit(
            name=player.name,
            face=pictures.face_svg(player.teller)
            if player.teller
            else pictures.initial_svg(player.name, seat),
            won=seat in transcript.winners,
            score=count(transcript.scores[seat], "card") if collects else "",
            is_person=player.is_person,
        )
        for seat, player in enumerate(transcript.tellers)
    ]


def _panels(turns: Sequence[Turn], tellers: Sequence[Credit], added: Added) -> list[Panel]:
    """A comma or stop that a teller began with belongs to the words before it."""
    tidied = (turn.model_copy(update={"text": added.tidied.get(_piece(turn), turn.text)}) for turn in turns)
    texts = [one_line(turn.piece) for turn in tidied]
    for number, text in enumerate(texts):
        if mark := _LEADING_MARK.match(text):
            texts[number] = text[mark.end() :]
            if number and texts[number - 1][-1:].isalnum():
                texts[number - 1] += mark[1]
    return [
        replace(_panel(turn, text, tellers[turn.seat]), sound=added.sounds.get(_piece(turn), ""))
        for turn, text in zip(turns, texts, strict=True)
    ]


def _piece(turn: Turn) -> tuple[int, str]:
    return turn.seat, turn.text


def _panel(turn: Turn, text: str, teller: Credit) -> Panel:
    cards = _cards(turn)
    tones = {card.id: pictures.card_tone(card) for card in cards}
    words: list[tuple[str, Tone | None]] = []
    read = 0
    for start, end, card in picture_spans(text, turn.pictures):
        words += [(text[read:start], None), (text[start:end], tones[card.id])]
        read = end
    words.append((text[read:], None))
    left_open = (
        turn.in_story
        and turn.kind != "end"
        and text.rstrip(",;:")[-1:].isalnum()
        and bool(open_sentence([text]))
    )
    if turn.is_opening:
        return Panel(cards, words, None, "our opening", left_open)
    label = "said aloud" if teller.is_person and turn.source == "fallback" else _LABELS.get(turn.source, "")
    return Panel(cards, words, teller, label, left_open)


def _cards(turn: Turn) -> list[Card]:
    """Those laid, then the neighbour that was told of. The jolly has its invented name."""
    laid = [
        card.model_copy(update={"name": turn.picture}) if card.kind == "jolly" and turn.picture else card
        for card in turn.laid
    ]
    return laid + [card for card in turn.pictures if card.id not in turn.cards]


def _cover(cards: Sequence[Card]) -> list[Card]:
    """The earliest pictures, in as many colours as there are."""
    earlier = {
        card: sum(other.colour == card.colour for other in cards[:at]) for at, card in enumerate(cards)
    }
    return sorted(cards, key=earlier.__getitem__)[:_COVER_CARDS]


def _pictures_told(transcript: Transcript) -> list[Card]:
    shown = (card for chapter in transcript.chapters for turn in chapter.turns for card in _cards(turn))
    return list(dict.fromkeys(card for card in shown if card.is_picture))


def book_title(transcript: Transcript) -> str:
    """The title that the storyteller gave, or else one made from the cards."""
    if transcript.title:
        return transcript.title
    game, cards = GAMES[transcript.game], _pictures_told(transcript)
    if not game.tells_story:
        return f"Our Game of {game.title}"
    # The first character is the hero.
    nouns = [card for card in cards if card.kind != "action" and mention(card).startswith("the ")]
    hero = next((card for card in nouns if card.kind == "character"), None)
    named = sorted(nouns, key=lambda card: card != hero)[:2]
    if not named:
        return "Our Story"
    title = listed(f"the {card.name}" for card in named)
    words = (word if word in _SMALL_WORDS else word[:1].upper() + word[1:] for word in title.split()[1:])
    return " ".join(["The", *words]) + (", and Other Stories" if len(transcript.stories) > 1 else "")


def _outcome(transcript: Transcript) -> str:
    if not transcript.finished:
        return "This game is not finished yet."
    return gameplay_of(transcript.game).closing_line(transcript.winners, transcript.names)


def _notes(transcript: Transcript, *, given_title: bool) -> list[str]:
    turns = [turn for story in transcript.stories for turn in story]
    sources = {turn.source for turn in turns if not transcript.tellers[turn.seat].is_person}
    notes = [explanation for source, explanation in _EXPLANATIONS.items() if source in sources]
    if sources & {"model", "repaired"} and transcript.model:
        notes.insert(
            0, f"The computer storytellers’ words were written by a language model ({transcript.model})."
        )
    if any(turn.source == "fallback" and transcript.tellers[turn.seat].is_person for turn in turns):
        notes.append("A ready-made line stands for each turn that was “said aloud” and not written down.")
    if not given_title and transcript.title and transcript.model == "mock" and "mock" not in sources:
        notes.append("The title comes from the mock storyteller, which is not a language model.")
    if not given_title and transcript.title_source == "fallback":
        notes.append("The title is a ready-made one, which the model did not write.")
    return notes
