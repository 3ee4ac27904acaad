"""What a back end offers when it can continue a given text, token by token."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from prompts import Prompt

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Draft:
    """One way that the text might go on."""

    scores: "NDArray[np.float32]"
    """The log-probability of each next token."""
    slots: tuple[int, ...] = ()
    """Where the back end keeps this draft's own tokens."""


class Drafts(Protocol):
    """A tree of drafts that grow from one prompt."""

    root: Draft

    def extend(self, steps: Sequence[tuple[Draft, int]]) -> list[Draft]:
        """Add one token to each draft, all in one batch."""

    def tokens(self, text: str) -> list[int]: ...

    def spell(self, token: int) -> str:
        """A token's text. The token that ends the reply spells nothing."""


@runtime_checkable
class Continuer(Protocol):
    def continuing(self, prompt: Prompt, start: str) -> AbstractContextManager[Drafts]:
        """Drafts of a reply that begins with `start`. The model does nothing else meanwhile."""
