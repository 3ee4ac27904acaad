"""Checking a retelling in Remember the Story: every picture, in order. It needs no model."""

from narrator.judging.retelling.comparison import Retelling, check_retelling

__all__ = ["Retelling", "check_retelling"]
