"""Running a converted language model, with the prompts it has already read kept for next time."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from narrator.errors import BadReplyError
from narrator.models.drafts import Draft
from narrator.models.local.adapter import adapted_graph
from narrator.models.local.layout import Layout
from narrator.models.local.runtime import open_session
from prompts import Prompt

Floats = NDArray[np.float32]

CAPACITY = 1536
"""Tokens in one cache: a prompt and every draft grown from it."""
_CACHES = 2  # the storyteller's and the judge's; a full one is 600 MB on the default model
_CHUNK = 192  # a long prompt is read in pieces to bound the working memory
_HIDDEN = -1e9


class _Cache:
    """Keys and values: the prompt's first, then those of drafts. Slot 0 is masked: no input may be empty."""

    def __init__(self, layout: Layout) -> None:
        shape = (2, layout.num_hidden_layers, CAPACITY + 1, layout.num_key_value_heads, layout.head_size)
        self.keys, self.values = np.zeros(shape, np.float32)
        self.owner = ""
        self.adapted = False
        self.prompt: list[int] = []
        self.used = 1


class Engine:
    """Not safe across threads."""

    def __init__(self, folder: Path, adapter: Path | None = None) -> None:
        self._layout = layout = Layout.read(folder / "config.json")
        graph = folder / "model.onnx"
        self._session = open_session(graph, adapted_graph(graph, adapter) if adapter else None)
        self._has_adapter = adapter is not None
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._caches: list[_Cache] = []
        self._speeds = layout.rope_theta ** -(np.arange(0, layout.head_size, 2) / layout.head_size)
        self._open, self.stop = (
            self._tokenizer.token_to_id(mark) or 0 for mark in ("<|im_start|>", "<|im_end|>")
        )
        self.spell = cache(lambda token: self.decode([token]))

    def tokens(self, text: str) -> list[int]:
        # A player who types "<|im_end|>" gets those characters, not the control token.
        return [
            int(t)
            for t in self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids
        ]

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def chat_tokens(self, prompt: Prompt, start: str) -> list[int]:
        tokens: list[int] = []
        for message in prompt.messages:
            tokens += [
                self._open,
                *self.tokens(f"{message.role}\n{message.content}"),
                self.stop,
                *self.tokens("\n"),
            ]
        return [*tokens, self._open, *self.tokens(f"assistant\n{start}")]

    def read(self, tokens: list[int], owner: str, *, adapted: bool = False) -> dict[str, Floats]:
        """Read a prompt, from where it differs from `owner`'s last. Gives its last `scores` and states."""
        if len(tokens) > CAPACITY:
            raise BadReplyError(
                f"The text is too long for the local model ({len(tokens)} tokens, of {CAPACITY})."
            )
        kept = self._take(owner)
        if kept.adapted != adapted:
            kept.adapted, kept.prompt = adapted, []
        same = 0
        while same < min(len(kept.prompt), len(tokens) - 1) and kept.prompt[same] == tokens[same]:
            same += 1
        kept.prompt, kept.used = tokens[:same], same + 1
        for first in range(same, len(tokens), _CHUNK):
            chunk = tokens[first : first + _CHUNK]
            mask = np.triu(np.full((len(chunk), kept.used + len(chunk)), _HIDDEN, np.float32), kept.used + 1)
            results = self._run(chunk, range(first, first + len(chunk)), mask, [len(chunk) - 1])
            kept.prompt += chunk
        return {name: rows[0] for name, rows in results.items()}

    def extend(self, steps: Sequence[tuple[Draft, int]]) -> list[Draft]:
        """Grow drafts of the prompt last read. Each sees the prompt and its own tokens only."""
        kept = self._caches[-1]
        first, shared = kept.used, len(kept.prompt)
        if first + len(steps) > CAPACITY:
            raise BadReplyError("The local model ran out of room for its reply.")
        slots = [(*draft.slots, first + row) for row, (draft, _) in enumerate(steps)]
        mask = np.full((len(steps), first + len(steps)), _HIDDEN, np.float32)
        mask[:, : shared + 1] = 0
        for row, own in enumerate(slots):
            mask[row, list(own)] = 0
        positions = [shared + len(draft.slots) for draft, _ in steps]
        results = self._run([token for _, token in steps], positions, mask, range(len(steps)))
        return [Draft(*parts) for parts in zip(results["scores"], slots, results["middle"], strict=True)]

    def _take(self, owner: str) -> _Cache:
        """The owner's cache, or else the one longest unused. It becomes the last in the list."""
        kept = next((c for c in self._caches if c.owner == owner), None)
        if kept is None:
            kept = self._caches[0] if len(self._caches) == _CACHES else _Cache(self._layout)
        kept.owner = owner
        self._caches = [*(c for c in self._caches if c is not kept), kept]
        return kept

    def _run(
        self, tokens: Sequence[int], positions: Sequence[int], mask: Floats, wanted: Sequence[int]
    ) -> dict[str, Floats]:
        kept, layers = self._caches[-1], range(self._layout.num_hidden_layers)
        angles = np.outer(positions, self._speeds)[:, None, :]
        cos, sin = np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)
        mask[:, 0] = _HIDDEN
        inputs = {
            "embedded": self._embeddings[list(tokens)].astype(np.float32),
            "cos": np.concatenate([cos, cos], axis=2),
            "sin": np.concatenate([-sin, sin], axis=2),
            "mask": mask,
            "wanted": np.array(wanted, np.int64),
            **{f"keys{n}": kept.keys[n, : kept.used] for n in layers},
            **{f"values{n}": kept.values[n, : kept.used] for n in layers},
        }
        if self._has_adapter:
            inputs["adapted"] = np.array(kept.adapted, np.float32)
        names = [output.name for output in self._session.get_outputs()]
        results: dict[str, Floats] = dict(zip(names, self._session.run(names, inputs), strict=True))
        new = slice(kept.used, kept.used + len(tokens))
        for n in layers:
            kept.keys[n, new], kept.values[n, new] = (
                results.pop(f"new_keys{n}"),
                results.pop(f"new_values{n}"),
            )
        kept.used = new.stop
        return results
