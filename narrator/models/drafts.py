"""What a back end offers when it can continue a given text, token by token."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, runtime_checkable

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
    state: "NDArray[np.float32] | None" = None
    """The model's hidden state at its last token, two thirds of the way up."""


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
    is_trained: bool
    """It has learned the storyteller's script."""

    def count_tokens(self, text: str) -> int: ...

    def continuing(self, parts: Sequence[str]) -> AbstractContextManager[Drafts]:
        """Drafts that go on from a text, each part tokenised alone. The model does nothing else meanwhile."""
