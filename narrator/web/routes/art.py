"""The drawings, colours and typeface, shared with the printed cards."""

from collections.abc import Callable
from functools import partial

from fastapi import APIRouter, Response

from narrator.publish import (
    PALETTE,
    back_svg,
    css_variables,
    face_svg,
    font_bytes,
    game_svg,
    hero_svg,
    logo_svg,
    mood_svg,
    shape_svg,
)
from narrator.telling import CAST
from narrator.web.failures import MissingError
from rules import GAMES, MOODS

router = APIRouter()

_KEEP = {"Cache-Control": "private, max-age=3600"}
_PICTURE_POLICY = {"Content-Security-Policy": "default-src 'none'; img-src data:; sandbox"}
_DRAWINGS: dict[str, Callable[[], str]] = {
    "back": back_svg,
    "hero": hero_svg,
    "logo": logo_svg,
    **{f"game-{game}": partial(game_svg, game) for game in GAMES},
    **{f"mood-{mood}": partial(mood_svg, mood) for mood in MOODS},
    **{f"shape-{tone}": partial(shape_svg, tone) for tone in PALETTE},
    **{f"teller-{teller.animal}": partial(face_svg, teller) for teller in CAST},
}


def svg(picture: str) -> Response:
    return Response(picture, media_type="image/svg+xml", headers=_KEEP | _PICTURE_POLICY)


@router.get("/art/{name}.svg")
async def drawing(name: str) -> Response:
    if name not in _DRAWINGS:
        raise MissingError("There is no such picture.")
    return svg(_DRAWINGS[name]())


@router.get("/palette.css")
async def palette() -> Response:
    return Response(css_variables(), media_type="text/css", headers=_KEEP)


@router.get("/font.ttf")
async def font() -> Response:
    return Response(font_bytes(), media_type="font/ttf", headers=_KEEP)
