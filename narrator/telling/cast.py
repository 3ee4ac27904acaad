"""The computer storytellers, in the order they join a table."""

from dataclasses import dataclass

from narrator.telling.style import Voice


@dataclass(frozen=True)
class Teller:
    name: str
    animal: str
    emoji: str
    voice: Voice


CAST = (
    Teller("Willow", "owl", "🦉", "gentle"),
    Teller("Bongo", "frog", "🐸", "silly"),
    Teller("Midnight", "bat", "🦇", "spooky"),
    Teller("Clover", "rabbit", "🐰", "gentle"),
    Teller("Fizz", "fox", "🦊", "silly"),
    Teller("Shadow", "cat", "🐱", "spooky"),
)
