"""The colours and the typeface shared by the browser table and everything printed."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Literal

Tone = Literal["blue", "yellow", "green", "pink", "red", "white", "purple"]

PAPER = "#fff8ec"
INK = "#33283f"
SOFT_INK = "#6b5f76"
LINE = "#e8dcc8"
FONT_STACK = "Fredoka, ui-rounded, 'Trebuchet MS', 'Segoe UI', sans-serif"


@dataclass(frozen=True)
class Swatch:
    strong: str
    """For frames. Ink can be read on it."""
    deep: str
    """For words on paper or on the tint, and under white words."""
    tint: str
    shape: str
    """Tells the colour apart for players who cannot see it."""


PALETTE: dict[Tone, Swatch] = {
    "blue": Swatch("#5aa9e6", "#1b5a96", "#d9ecfb", "circle"),
    "yellow": Swatch("#f9c440", "#7a5600", "#fef1c7", "triangle"),
    "green": Swatch("#6cbf6b", "#25682f", "#dcf1d6", "square"),
    "pink": Swatch("#f58fb4", "#a82a5e", "#fde0ea", "heart"),
    "red": Swatch("#f2695c", "#b3261e", "#fddcd7", "star"),
    "white": Swatch("#e4dccf", "#5d5166", "#ffffff", "arrow"),
    "purple": Swatch("#b49be0", "#5b3f99", "#ece4fa", "diamond"),
}


def css_variables() -> str:
    values = {"paper": PAPER, "ink": INK, "soft-ink": SOFT_INK, "line": LINE, "font": FONT_STACK}
    for tone, swatch in PALETTE.items():
        values |= {tone: swatch.strong, f"{tone}-deep": swatch.deep, f"{tone}-tint": swatch.tint}
    return ":root{" + ";".join(f"--{name}:{value}" for name, value in values.items()) + "}"


@cache
def font_bytes() -> bytes:
    """Fredoka, as a variable TrueType font with weights from 300 to 700."""
    folder = files("fontpkg_fredoka") / "files"
    return next(file for file in folder.iterdir() if file.name.endswith(".ttf")).read_bytes()
