"""Spelling repair."""


def repair(text: str) -> str:
    return text
