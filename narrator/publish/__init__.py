"""Things to look at, keep and print: the pictures, the storybook and the printable cards."""

from narrator.publish.additions import Additions, BookFolder, OwnEnding, Tidied, Words
from narrator.publish.book import book_title, saved_storybook, storybook, storybooks
from narrator.publish.pages import PRINT_SCRIPT, PRINT_SCRIPT_SOURCE
from narrator.publish.palette import PALETTE, css_variables, font_bytes
from narrator.publish.pictures import (
    back_svg,
    card_svg,
    card_tone,
    face_svg,
    game_svg,
    hero_svg,
    logo_svg,
    mood_svg,
    shape_svg,
)
from narrator.publish.printables import Part, Size, printable
from narrator.publish.worksheet import new_hand_number

__all__ = [
    "PALETTE",
    "PRINT_SCRIPT",
    "PRINT_SCRIPT_SOURCE",
    "Additions",
    "BookFolder",
    "OwnEnding",
    "Part",
    "Size",
    "Tidied",
    "Words",
    "back_svg",
    "book_title",
    "card_svg",
    "card_tone",
    "css_variables",
    "face_svg",
    "font_bytes",
    "game_svg",
    "hero_svg",
    "logo_svg",
    "mood_svg",
    "new_hand_number",
    "printable",
    "saved_storybook",
    "shape_svg",
    "storybook",
    "storybooks",
]
