"""Tall Tale at the table."""

from typing import ClassVar

from rules.games.tall_tale import TallTaleView

from narrator.games import Gameplay


class TallTale(Gameplay[TallTaleView]):
    deeds: ClassVar = {"lay": "boasted of {cards}"}

    def question(self, view: TallTaleView) -> str:
        return "What will you boast of?"


GAMEPLAY = TallTale
