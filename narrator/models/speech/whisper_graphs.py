"""Turning a Whisper checkpoint into two graphs: one listens to a sound, and one writes its next token."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from narrator.models.local.graph import Graph, ints
from narrator.models.local.weights import Checkpoint

LAYERS, HEADS, HEAD_SIZE, BANDS = 12, 12, 64, 80
_WIDTH = HEADS * HEAD_SIZE


def convert(source: Path, target: Path, progress: Callable[[float], None]) -> None:
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)
    checkpoint = Checkpoint(source)
    _encoder(_Whisper(target / "encoder.onnx", checkpoint))
    progress(0.45)
    _decoder(_Whisper(target / "decoder.onnx", checkpoint))
    np.save(target / "embeddings.npy", checkpoint["model.decoder.embed_tokens.weight"].astype(np.float16))
    np.save(target / "positions.npy", checkpoint["model.decoder.embed_positions.weight"])


class _Whisper(Graph):
    """States are [place, width], and queries, keys and values are [head, place, head size]."""

    def __init__(self, path: Path, checkpoint: Checkpoint) -> None:
        super().__init__(path)
        self.checkpoint = checkpoint

    def weights(self, name: str) -> list[np.ndarray]:
        names = (f"model.{name}.weight", f"model.{name}.bias")
        return [self.checkpoint[each] for each in names if each in self.checkpoint]

    def dense(self, state: str, name: str) -> str:
        return self.linear(state, *self.weights(name))

    def norm(self, state: str, name: str) -> str:
        return self.op("LayerNormalization", state, *self.weights(name), axis=-1)

    def heads(self, state: str, name: str) -> str:
        split = self.op("Reshape", self.dense(state, name), ints(-1, HEADS, HEAD_SIZE))
        return self.op("Transpose", split, perm=[1, 0, 2])

    def attend(self, state: str, name: str, queries: str, keys: str, values: str, mask: str = "") -> str:
        scores = self.op("FusedMatMul", queries, keys, transB=1, alpha=HEAD_SIZE**-0.5)
        weights = self.op("Softmax", self.op("Add", scores, mask) if mask else scores, axis=-1)
        result = self.op("Transpose", self.op("MatMul", weights, values), perm=[1, 0, 2])
        joined = self.op("Reshape", result, ints(-1, _WIDTH))
        return self.op("Add", state, self.dense(joined, f"{name}.out_proj"))

    def own_heads(self, state: str, layer: str) -> list[str]:
        normed = self.norm(state, f"{layer}.self_attn_layer_norm")
        return [self.heads(normed, f"{layer}.self_attn.{part}_proj") for part in "qkv"]

    def feed_forward(self, state: str, layer: str) -> str:
        inner = self.op("Gelu", self.dense(self.norm(state, f"{layer}.final_layer_norm"), f"{layer}.fc1"))
        return self.op("Add", state, self.dense(inner, f"{layer}.fc2"))


def _encoder(g: _Whisper) -> None:
    state = g.input("bands", np.float32, [1, BANDS, "steps"])
    for stride in (1, 2):
        filters = g.weights(f"encoder.conv{stride}")
        state = g.op("Gelu", g.op("Conv", state, *filters, pads=[1, 1], strides=[stride]))
    state = g.op("Transpose", g.op("Squeeze", state, ints(0)), perm=[1, 0])
    (positions,) = g.weights("encoder.embed_positions")
    state = g.op("Add", state, g.op("Slice", positions, ints(0), g.op("Shape", state, end=1)))
    for number in range(LAYERS):
        layer = f"encoder.layers.{number}"
        queries, keys, values = g.own_heads(state, layer)
        state = g.feed_forward(g.attend(state, f"{layer}.self_attn", queries, keys, values), layer)
    state = g.norm(state, "encoder.layer_norm")
    # The decoder's view of the sound is the same for every token, so it is worked out here, once.
    g.save(
        {
            f"sound_{part}{number}": g.heads(state, f"decoder.layers.{number}.encoder_attn.{part}_proj")
            for number in range(LAYERS)
            for part in "kv"
        }
    )


def _decoder(g: _Whisper) -> None:
    state = g.input("embedded", np.float32, ["new", _WIDTH])
    mask = g.input("mask", np.float32, ["new", "all"])
    outputs = {}
    for number in range(LAYERS):
        layer = f"decoder.layers.{number}"
        queries, *new = g.own_heads(state, layer)
        for part, added in zip("kv", new, strict=True):
            old = g.input(f"text_{part}{number}", np.float32, [HEADS, "old", HEAD_SIZE])
            outputs[f"next_{part}{number}"] = g.op("Concat", old, added, axis=1)
        keys, values = (outputs[f"next_{part}{number}"] for part in "kv")
        state = g.attend(state, f"{layer}.self_attn", queries, keys, values, mask)

        queries = g.heads(g.norm(state, f"{layer}.encoder_attn_layer_norm"), f"{layer}.encoder_attn.q_proj")
        keys, values = (
            g.input(f"sound_{part}{number}", np.float32, [HEADS, "steps", HEAD_SIZE]) for part in "kv"
        )
        state = g.feed_forward(g.attend(state, f"{layer}.encoder_attn", queries, keys, values), layer)
    last = g.norm(g.op("Gather", state, ints(-1)), "decoder.layer_norm")
    g.save({"scores": g.op("LogSoftmax", g.dense(last, "decoder.embed_tokens"), axis=-1), **outputs})
