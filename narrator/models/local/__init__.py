"""The models that run inside this process."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from narrator.errors import BadReplyError
from narrator.models.base import Download, Model, Watcher
from narrator.models.drafts import Draft, Drafts
from narrator.models.local import entailment, heads
from narrator.models.local.download import HubFile, HubModel
from narrator.models.local.runtime import load_runtime, loading, open_session
from narrator.models.local.source import DEFAULT, find_source
from prompts import Prompt

if TYPE_CHECKING:
    from narrator.models.local.engine import Engine

__all__ = [
    "HubFile",
    "HubModel",
    "LocalModel",
    "entailment",
    "heads",
    "load_runtime",
    "loading",
    "open_session",
]

ADAPTER = Path(__file__).with_name("storyteller.safetensors")
"""What the default model learned of these games."""
_TOP = 40  # sampling ignores the long tail of unlikely tokens


class LocalModel(Model):
    def __init__(self, name: str | None, watcher: Watcher) -> None:
        super().__init__(f"local:{name}" if name else "local")
        self.watcher = watcher
        self.is_default = self.is_trained = name in (None, DEFAULT)
        self._source = find_source(name or DEFAULT)
        self._loaded: Engine | None = None
        self._busy = threading.RLock()

    def downloads(self) -> list[Download]:
        return self._source.downloads()

    def prepare(self) -> None:
        if self._loaded is None:
            with self._engine():
                pass

    def chat(
        self,
        prompt: Prompt,
        *,
        max_tokens: int = 80,
        temperature: float = 0.0,
        seed: int = 0,
        schema: type[BaseModel] | None = None,
    ) -> str:
        rng, tokens = np.random.default_rng(abs(seed)), list[int]()
        with self._engine() as engine:
            drafts = _Drafts(self, engine, Draft(self._read(engine, prompt, "")["scores"]))
            draft = drafts.root
            while len(tokens) < max_tokens:
                if tokens:
                    (draft,) = drafts.extend([(draft, tokens[-1])])
                likely = np.argpartition(-draft.scores, _TOP)[:_TOP]
                token = int(likely[np.argmax(draft.scores[likely] + temperature * rng.gumbel(size=_TOP))])
                if token == engine.stop:
                    break
                tokens.append(token)
            if answer := engine.decode(tokens).strip():
                return answer
        raise BadReplyError("The local model gave an empty reply.")

    def count_tokens(self, text: str) -> int:
        with self._engine() as engine:
            return len(engine.tokens(text))

    @contextmanager
    def continuing(self, parts: Sequence[str]) -> Iterator[Drafts]:
        with self._engine() as engine:
            tokens = [token for part in parts for token in engine.tokens(part)]
            self._count(len(tokens), 0)
            yield _Drafts(self, engine, Draft(engine.read(tokens, "tell", adapted=True)["scores"]))

    def _read(self, engine: "Engine", prompt: Prompt, start: str) -> dict[str, NDArray[np.float32]]:
        tokens = engine.chat_tokens(prompt, start)
        self._count(len(tokens), 0)
        # Prompts of one family (judge_*, tell_*) begin alike, so they share a cache.
        return engine.read(tokens, owner=prompt.name.partition("_")[0])

    @contextmanager
    def _engine(self) -> Iterator["Engine"]:
        with self._busy:
            if self._loaded is None:
                load_runtime()
                from narrator.models.local.engine import Engine

                with loading(folder := self._source.folder(self.watcher)):
                    self._loaded = Engine(folder, ADAPTER if self.is_trained else None)
            yield self._loaded


class _Drafts:
    def __init__(self, model: LocalModel, engine: "Engine", root: Draft) -> None:
        self._model, self._engine, self.root = model, engine, root

    def extend(self, steps: Sequence[tuple[Draft, int]]) -> list[Draft]:
        self._model._count(0, len(steps))
        return self._engine.extend(steps)

    def tokens(self, text: str) -> list[int]:
        return self._engine.tokens(text)

    def spell(self, token: int) -> str:
        return self._engine.spell(token)
