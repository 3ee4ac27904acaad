"""Noticing writing that may be a child telling of real harm to themselves."""

import re

from narrator.judging.judge import Judge

CONCERN_VERSION = 1


def worth_a_private_look(text: str, judge: Judge | None = None) -> bool:
    return re.search(r"\b(?:hits|hurts) me\b|\bi want to die\b", text.lower()) is not None
