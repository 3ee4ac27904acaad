"""Turning somebody's words into a deck that one of the games can really be played with."""

import re
import unicodedata
from collections import Counter
from dataclasses import asdict, dataclass, replace

from narrator.decks.guessing import built_in, guess_emoji, guess_kind, guess_parts, guess_phrase
from narrator.decks.listed_words import ListedWord, group, listed_word
from narrator.decks.typed_lines import word_fields
from narrator.english import SMALL_WORDS, base_forms, is_named, part_of_speech
from narrator.errors import UserError
from rules import COLOURS, MAX_CARDS, Card, Colour, Deck, Game, standard_deck

MIN_WORDS = 8

_HOME: dict[str, Colour] = {"character": "blue", "place": "yellow"}
_BOARD_COLOUR = 8
"""Cards of each colour on the board, as in the printed set."""


@dataclass(frozen=True)
class WordList:
    """What was read from a file, before any game has a say."""

    file: str
    title: str
    words: list[ListedWord]
    """No word twice."""
    notes: list[str]
    """What was left out or guessed, for the user."""

    def to_json(self) -> dict[str, object]:
        """As it is kept, with each part of speech settled. `read_words` reads it back."""
        return {"version": 2, "name": self.title, "cards": [_without_place(word) for word in self._settled()]}

    def corrected(self, number: int, change: str) -> "WordList":
        """With one card changed by "remove", a part of speech, or a line such as "lava - melted rock"."""
        words = self._settled()
        if not 1 <= number <= len(words):
            raise UserError(f"There is no card {number}.")
        old, where = words.pop(number - 1), f"Card {number}"
        if change.lower() != "remove":
            fields = (
                {"name": old.name, **group(change)}
                if "part_of_speech" in group(change)
                else word_fields(change)
            )
            new = listed_word(where, fields)
            if any(word.name.casefold() == new.name.casefold() for word in words):
                raise UserError(f"{where}: there is already a card for {new.name}.")
            if new.name == old.name:
                part, meaning = new.part_of_speech or old.part_of_speech, new.meaning or old.meaning
                new = replace(old, meaning=meaning, colour=new.colour or old.colour)
                if part != old.part_of_speech:
                    new = replace(new, part_of_speech=part, kind=None, phrase="", noun="")
            words.insert(number - 1, new)
        return replace(self, words=words)

    def _settled(self) -> list[ListedWord]:
        return [
            replace(word, name=card.name, part_of_speech=card.part_of_speech)
            for word, card in zip(self.words, self.cards(), strict=True)
        ]

    def cards(self) -> list[Card]:
        """A card for each word, with its part of speech. Colours come with the game."""
        words = self.words
        names = {word.name.casefold() for word in words}
        ids = {
            card.id
            for family in ("board", "cards")
            for card in standard_deck(family).cards
            if not card.is_picture
        }
        capitals_matter = sum(word.name[0].islower() for word in words) * 2 > len(words)
        # Word puts a capital at the start of every line.
        is_capitalised = not capitals_matter and sum(bool(base_forms(name)) for name in names) * 2 > len(
            names
        )
        guesses = iter(guess_parts([word.name for word in words if not (word.part_of_speech or word.kind)]))
        cards = []
        for word in words:
            name = (
                word.name.lower() if is_capitalised and all(map(_is_common, word.name.split())) else word.name
            )
            known = built_in(name)
            if word.kind and not word.part_of_speech:
                part = part_of_speech(Card(id="", name=name, kind=word.kind))
            else:
                part = word.part_of_speech or next(guesses)
            if known is None or part_of_speech(known) != part:
                known = Card(id="", name=name, kind=guess_kind(name), emoji=guess_emoji(name))
            kind = "thing" if part != "noun" else known.kind if word.kind in (None, "action") else word.kind
            is_action = word.kind == "action" or (part == "verb" and not word.kind and not word.colour)
            is_proper = capitals_matter or is_capitalised
            guessed = guess_phrase(name, capitals_matter=is_proper) if part == "noun" else ""
            cards.append(
                Card(
                    id=_new_id(name, ids),
                    name=name,
                    kind="action" if is_action else kind,
                    part_of_speech=part,
                    colour=None if is_action else word.colour,
                    noun=word.noun or known.noun,
                    phrase=word.phrase or known.phrase or guessed,
                    meaning=word.meaning,
                    other_names=tuple(
                        n for n in word.other_names or known.other_names if n.casefold() not in names
                    ),
                    emoji=word.emoji or known.emoji,
                    image=word.image,
                    copies=word.copies,
                )
            )
        return cards


def _without_place(word: ListedWord) -> dict[str, object]:
    return {name: value for name, value in asdict(word).items() if name != "where"}


def _is_common(word: str) -> bool:
    return bool(base_forms(word.lower())) or word.lower() in SMALL_WORDS


def build(listed: WordList, game: Game, players: int) -> Deck:
    specials = [card for card in standard_deck(game.family).cards if not card.is_picture]
    cards, file = listed.cards(), listed.file
    # Only the board has colourless action cards, and each needs a blue card. Other verbs are given colours.
    others = sum(card.kind != "action" for card in cards)
    room = max(MIN_WORDS, others // 2) if game.family == "board" and others >= MIN_WORDS else 0
    actions = [card for card in cards if card.kind == "action"][:room]
    pictures = _coloured(
        [
            c.model_copy(update={"kind": "thing"}) if c.kind == "action" else c
            for c in cards
            if c not in actions
        ]
    )
    _check(pictures, game, file)
    if game.family == "board":
        cards = _for_the_board(pictures, actions, specials)
    else:
        # The jolly is one of the cards dealt.
        needed = game.fewest_pictures(players)
        cards = _repeated(pictures, needed) + specials
    if _count(cards) > MAX_CARDS:
        raise UserError(f"{file} makes more than {MAX_CARDS} cards. Ask for fewer copies.")
    return Deck(version=2, name=listed.title, family=game.family, cards=tuple(cards))


def _new_id(name: str, taken: set[str]) -> str:
    plain = unicodedata.normalize("NFKD", name.lower()).encode("ascii", "ignore").decode()
    card = stem = "-".join(re.findall(r"[a-z0-9]+", plain)) or "card"
    number = 1
    while card in taken:
        number += 1
        card = f"{stem}-{number}"
    taken.add(card)
    return card


def _coloured(cards: list[Card]) -> list[Card]:
    """Colours as even as they can be, with characters blue and places yellow while there is room."""
    counts = Counter(card.colour for card in cards if card.colour)
    blank = [card for card in cards if not card.colour]
    room: Counter[Colour] = Counter()
    for _ in blank:
        room[min(COLOURS, key=lambda colour: counts[colour] + room[colour])] += 1
    chosen: dict[str, Colour] = {}
    for card in blank:
        if (home := _HOME.get(card.kind)) and room[home]:
            chosen[card.id] = home
            room[home] -= 1
    for card in blank:
        if card.id not in chosen:
            chosen[card.id] = max(COLOURS, key=room.__getitem__)
            room[chosen[card.id]] -= 1
    return [card.model_copy(update={"colour": chosen.get(card.id, card.colour)}) for card in cards]


def _check(pictures: list[Card], game: Game, file: str) -> None:
    if (short := MIN_WORDS - len(pictures)) > 0:
        raise UserError(
            f"{file} has {_several(len(pictures), 'different word')}, and a deck needs {MIN_WORDS}. "
            f"Add {_several(short, 'more word')}, one to a line."
        )
    if not game.uses_colours:
        return
    counts = Counter(card.colour for card in pictures)
    least = 2 if game.family == "board" else 1
    wanted = [_several(least - counts[c], f"{c} card") for c in COLOURS if counts[c] < least]
    if wanted and (game.family == "board" or len(counts) < 2):
        joiner, needs = (
            (" and ", "two cards of each colour") if least == 2 else (" or ", "more than one colour")
        )
        raise UserError(
            f"{game.title} needs {needs}. Add {joiner.join(wanted)} to {file}, or leave the colours out."
        )


def _for_the_board(pictures: list[Card], actions: list[Card], specials: list[Card]) -> list[Card]:
    """Keeps the printed set's proportions, so that every space gets its colour and End cards turn up."""
    by_colour = [[card for card in pictures if card.colour == colour] for colour in COLOURS]
    least = max(_BOARD_COLOUR, max(map(_count, by_colour)) // 2)
    ids, names = {card.id for card in pictures + actions}, ", ".join(card.name for card in pictures + actions)
    ours = [c for c in standard_deck("board").cards if c.kind == "action"]
    lent = [card for card in ours if card.id not in ids and not is_named(card, names)]
    actions = actions + lent[: max(len(ours) - len(actions), 0)]
    # A list may hold our own actions as coloured cards, and a full table still needs its hands.
    least += 2 if len(actions) < len(ours) else 0
    cards = [card for group in by_colour for card in _repeated(group, least)]
    scale = round(_count(cards + actions) / (len(COLOURS) * _BOARD_COLOUR + len(ours))) or 1
    return cards + actions + [card.model_copy(update={"copies": card.copies * scale}) for card in specials]


def _repeated(cards: list[Card], needed: int) -> list[Card]:
    """A short list comes round again, which is good practice for new words."""
    each, extra = divmod(max(needed - _count(cards), 0), len(cards))
    return [
        card.model_copy(update={"copies": card.copies + each + (n < extra)}) for n, card in enumerate(cards)
    ]


def _count(cards: list[Card]) -> int:
    return sum(card.copies for card in cards)


def _several(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
