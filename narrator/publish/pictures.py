"""Every picture, as a standalone SVG with no style, script or id: safe under a strict content policy."""

import re
import unicodedata
from functools import cache
from html import escape
from importlib.resources import files

from narrator.publish.palette import FONT_STACK, PALETTE, Tone
from narrator.telling import Teller
from narrator.text import one_line
from rules import Card, Mood

_BADGES: tuple[Tone, ...] = ("blue", "pink", "green", "yellow", "purple", "red")
_EMOJI_FONTS = "'Apple Color Emoji', 'Segoe UI Emoji', 'Noto Color Emoji', sans-serif"
# A save can come from anyone, and must not make a page fetch something.
_EMBEDDED_IMAGE = re.compile(r"data:image/[a-z0-9.+-]+;base64,[A-Za-z0-9+/=]+")
_SHAPES = {
    "circle": "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z",
    "triangle": "M12 2.5 21.5 19h-19z",
    "square": "M4.5 4.5h15v15h-15z",
    "heart": "M12 21C-5 10 5-2 12 7 19-2 29 10 12 21z",
    "star": "m12 2.5 2.8 6.2 6.7.7-5 4.6 1.4 6.6-5.9-3.4-5.9 3.4L7.5 14l-5-4.6 6.7-.7z",
    "arrow": "M3 9h9V4l9 8-9 8v-5H3z",
    "diamond": "m12 2 8 10-8 10-8-10z",
}


def card_tone(card: Card) -> Tone:
    """The colour of a card's frame."""
    if card.kind == "jolly":
        return "red"
    return card.colour or ("white" if card.kind == "action" else "purple")


def card_svg(card: Card) -> str:
    """A square picture with no frame or caption: the card's image, our drawing, its emoji or its letter."""
    if _EMBEDDED_IMAGE.fullmatch(card.image):
        image = f'<image href="{card.image}" width="100" height="100"/>'
        return _square(f'<rect width="100" height="100" fill="#fff"/>{image}')
    if drawing := _drawings("cards").get(_drawing_name(card)):
        return drawing
    return _emoji_tile(card) if one_line(card.emoji) else _letter_tile(card)


def shape_svg(colour: Tone) -> str:
    swatch = PALETTE[colour]
    return _square(
        f'<path d="{_SHAPES[swatch.shape]}" fill="{swatch.deep}" stroke="{swatch.deep}" '
        'stroke-width="1.5" stroke-linejoin="round"/>',
        size=24,
    )


def mood_svg(mood: Mood) -> str:
    return _drawings("cards")[f"end-{mood}"]


def back_svg() -> str:
    return _drawings("cards")["back"]


def face_svg(teller: Teller) -> str:
    return _drawings("faces")[teller.animal]


def initial_svg(name: str, index: int = 0) -> str:
    """A person's badge, in the colour of their seat at the browser table."""
    swatch = PALETTE[_BADGES[index % len(_BADGES)]]
    return _square(
        f'<circle cx="50" cy="50" r="50" fill="{swatch.strong}"/><circle cx="50" cy="50" r="41" fill="#fff"/>'
        f'<text x="50" y="69" font-size="54" font-weight="600" text-anchor="middle" '
        f'font-family="{FONT_STACK}" fill="{swatch.deep}">{_first_letter(name).title()}</text>'
    )


def game_svg(game: str) -> str:
    return _drawings("games")[game]


def hero_svg() -> str:
    return _drawings("games")["hero"]


def logo_svg() -> str:
    return _drawings("games")["logo"]


@cache
def _drawings(folder: str) -> dict[str, str]:
    found = (files("narrator.publish") / "drawings" / folder).iterdir()
    return {
        file.name.removesuffix(".svg"): file.read_text(encoding="utf-8").strip()
        for file in found
        if file.name.endswith(".svg")
    }


def _drawing_name(card: Card) -> str:
    if card.kind == "end":
        return f"end-{card.mood}"
    # Never by id: a user's "torch" may be another thing than ours.
    return card.drawing if card.is_picture else card.kind


def _first_letter(name: str) -> str:
    return next((letter for letter in unicodedata.normalize("NFC", name) if letter.isalnum()), "?")


def _square(content: str, size: int = 100) -> str:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {size} {size}">{content}</svg>'


def _backdrop(card: Card) -> str:
    swatch = PALETTE[card_tone(card)]
    return (
        f'<rect width="100" height="100" fill="{swatch.tint}"/>'
        f'<path d="M0 82q25-10 50-2t50-4v24H0z" fill="{swatch.strong}" opacity=".35"/>'
        '<circle cx="50" cy="50" r="39" fill="#fff" opacity=".85"/>'
        f'<path d="M88 6q1 6 6 7-5 1-6 7-1-6-6-7 5-1 6-7zM9 64q.7 4 4 5-3.3 1-4 5-.7-4-4-5 3.3-1 4-5z" '
        f'fill="{swatch.strong}"/>'
    )


def _emoji_tile(card: Card) -> str:
    return _square(
        f'{_backdrop(card)}<text x="50" y="69" font-size="54" text-anchor="middle" '
        f'font-family="{_EMOJI_FONTS}">{escape(one_line(card.emoji))}</text>'
    )


def _letter_tile(card: Card) -> str:
    """Capital and small letter, as on an alphabet frieze."""
    letter = _first_letter(card.name)
    capital, small = letter.title(), letter.lower()
    swatch = PALETTE[card_tone(card)]
    second = f'<tspan font-size="36">{small}</tspan>' if small != capital else ""
    return _square(
        f'{_backdrop(card)}<text x="50" y="66" font-size="46" font-weight="600" text-anchor="middle" '
        f'font-family="{FONT_STACK}" fill="{swatch.deep}">{capital}{second}</text>'
    )
