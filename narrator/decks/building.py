"""Turning somebody's words into a deck that one of the games can really be played with."""

import re
import unicodedata
from collections import Counter

from narrator.decks.entries import Entry
from narrator.decks.guessing import built_in, doing, guess_emoji, guess_kind, guess_phrase
from narrator.decks.images import Images
from narrator.errors import UserError
from narrator.text import one_line
from rules import COLOURS, Card, Colour, Deck, Game, standard_deck
from rules.deck import MAX_CARDS

MIN_WORDS = 8

_HOME: dict[str, Colour] = {"character": "blue", "place": "yellow"}
_BOARD_COLOUR = 8
"""Cards of each colour on the board, as in the printed set."""
_PIZZA_CARDS = 48


def build(title: str, entries: list[Entry], game: Game, players: int, images: Images, file: str) -> Deck:
    specials = [card for card in standard_deck(game.family).cards if not card.is_picture]
    cards = _cards(_distinct(entries), game, images, {card.id for card in specials})
    actions = [card for card in cards if card.kind == "action"]
    pictures = _coloured([card for card in cards if card.kind != "action"])
    _check(pictures, len(actions), game, file)
    if game.family == "board":
        cards = _for_the_board(pictures, actions, specials)
    else:
        # The jolly is one of the cards dealt.
        needed = {"continue": game.hand * players - 1, "pizza": _PIZZA_CARDS}.get(game.name, 0)
        cards = _repeated(pictures, needed) + specials
    if _count(cards) > MAX_CARDS:
        raise UserError(f"{file} makes more than {MAX_CARDS} cards. Ask for fewer copies.")
    return Deck(name=one_line(title)[:60] or "My deck", family=game.family, cards=tuple(cards))


def _distinct(entries: list[Entry]) -> list[Entry]:
    first: dict[str, Entry] = {}
    for entry in entries:
        earlier = first.setdefault(entry.name.casefold(), entry)
        if entry.colour and earlier.colour not in (None, entry.colour):
            raise UserError(
                f"{entry.where}: {entry.name} is already a {earlier.colour} card. Keep one of the two."
            )
    return list(first.values())


def _cards(entries: list[Entry], game: Game, images: Images, ids: set[str]) -> list[Card]:
    names = {entry.name.casefold() for entry in entries}
    capitals_matter = sum(entry.name[0].islower() for entry in entries) * 2 > len(entries)
    cards = []
    for entry in entries:
        known = built_in(entry.name) or Card(id="", name="", kind=guess_kind(entry.name))
        kind = entry.kind or known.kind
        guessed = (
            doing(entry.name)
            if kind == "action"
            else guess_phrase(entry.name, capitals_matter=capitals_matter)
        )
        phrase = entry.phrase or known.phrase or guessed
        noun = entry.noun or known.noun or (guessed if kind == "action" and guessed != entry.name else "")
        if kind == "action" and (game.family == "cards" or (entry.colour and not entry.kind)):
            kind = "thing"  # only the board has colourless action cards
        cards.append(
            Card(
                id=_new_id(entry.name, ids),
                name=entry.name,
                kind=kind,
                colour=None if kind == "action" else entry.colour,
                noun=noun,
                phrase=phrase,
                other_names=tuple(
                    n for n in entry.other_names or known.other_names if n.casefold() not in names
                ),
                emoji=entry.emoji or known.emoji or guess_emoji(entry.name),
                image=images.embed(entry.image, entry.where) if entry.image else "",
                copies=entry.copies,
            )
        )
    return cards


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


def _check(pictures: list[Card], actions: int, game: Game, file: str) -> None:
    if (short := MIN_WORDS - len(pictures)) > 0:
        besides = " besides its actions" if actions else ""
        raise UserError(
            f"{file} has {_several(len(pictures), 'different word')}{besides}, and a deck needs {MIN_WORDS}. "
            f"Add {_several(short, 'more word')}, one to a line."
        )
    if game.name == "remember":  # colours play no part (GR-9)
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
    cards = [card for group in by_colour for card in _repeated(group, least)]
    ids, names = {card.id for card in cards + actions}, {card.name.casefold() for card in cards + actions}
    ours = [c for c in standard_deck("board").cards if c.kind == "action"]
    lent = [card for card in ours if card.id not in ids and card.name not in names]
    actions = actions + lent[: max(len(ours) - len(actions), 0)]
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
