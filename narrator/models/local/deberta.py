"""Turning a DeBERTa-v3 entailment checkpoint into an 8-bit graph."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from narrator.models.local.graph import Graph, ints
from narrator.models.local.weights import Checkpoint, Floats

HEAD_SIZE = 64
LAYERS = (12, 15, 18, 21, 24)
"""The layers whose states are given out."""
_EPSILON = 1e-7


def convert(source: Path, target: Path, progress: Callable[[float], None]) -> None:
    config = json.loads((source / "config.json").read_bytes())
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
    encoder = _Encoder(Graph(target / "model.onnx"), Checkpoint(source))
    graph, checkpoint = encoder.graph, encoder.checkpoint
    np.save(
        target / "embeddings.npy", checkpoint["deberta.embeddings.word_embeddings.weight"].astype(np.float16)
    )

    embedded = graph.input("embedded", np.float32, ["tokens", config["hidden_size"]])
    # The distances that occur in this text, and for each pair of tokens, which of them it is.
    graph.input("distances", np.int64, ["distances"])
    graph.input("from_query", np.int64, ["heads", "tokens", "tokens"])
    graph.input("from_key", np.int64, ["heads", "tokens", "tokens"])
    states = [encoder.norm(embedded, "deberta.embeddings.LayerNorm")]
    for number in range(config["num_hidden_layers"]):
        states.append(encoder.layer(states[-1], f"deberta.encoder.layer.{number}"))
        progress((number + 1) / (config["num_hidden_layers"] + 1))

    first = graph.op("Gather", states[-1], ints(0))
    pooled = graph.op("Gelu", encoder.dense(first, "pooler.dense"))
    logits = graph.op(
        "Gemm", pooled, checkpoint["classifier.weight"], checkpoint["classifier.bias"], transB=1
    )
    kept = [graph.op("Unsqueeze", states[min(number, len(states) - 1)], ints(0)) for number in LAYERS]
    graph.save({"logits": logits, "states": graph.op("Concat", *kept, axis=0)})


class _Encoder:
    def __init__(self, graph: Graph, checkpoint: Checkpoint) -> None:
        self.graph, self.checkpoint = graph, checkpoint
        table = checkpoint["deberta.encoder.rel_embeddings.weight"]
        table = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + _EPSILON)
        scale, shift = self.pair("deberta.encoder.LayerNorm")
        self.distances = table * scale + shift

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.checkpoint[f"{name}.weight"], self.checkpoint[f"{name}.bias"]

    def norm(self, state: str, name: str) -> str:
        return self.graph.op("LayerNormalization", state, *self.pair(name), epsilon=_EPSILON)

    def dense(self, state: str, name: str) -> str:
        return self.graph.linear(state, *self.pair(name))

    def layer(self, state: str, name: str) -> str:
        g = self.graph
        attended = self.dense(self.attend(state, f"{name}.attention.self"), f"{name}.attention.output.dense")
        state = self.norm(g.op("Add", state, attended), f"{name}.attention.output.LayerNorm")
        inner = g.op("Gelu", self.dense(state, f"{name}.intermediate.dense"))
        return self.norm(
            g.op("Add", state, self.dense(inner, f"{name}.output.dense")), f"{name}.output.LayerNorm"
        )

    def attend(self, state: str, name: str) -> str:
        """Disentangled attention: word to word, word to distance, and distance to word."""
        g = self.graph
        parts = [self.pair(f"{name}.{part}_proj") for part in ("query", "key", "value")]
        mixed = g.linear(state, *(np.concatenate(halves) for halves in zip(*parts, strict=True)))
        by_head = g.op("Transpose", g.op("Reshape", mixed, ints(0, -1, HEAD_SIZE)), perm=[1, 0, 2])
        queries, keys, values = g.ops("Split", by_head, outputs=3, axis=0, num_outputs=3)

        def against_distances(words: str, projection: tuple[Floats, Floats], pairs: str) -> str:
            table = (self.distances @ projection[0].T + projection[1]).astype(np.float32)
            used = g.op("Gather", table.reshape(len(table), -1, HEAD_SIZE), "distances")
            return g.op(
                "GatherElements", g.op("FusedMatMul", words, used, transB=1, transBatchB=1), pairs, axis=2
            )

        scores = g.op(
            "Sum",
            g.op("FusedMatMul", queries, keys, transB=1),
            against_distances(queries, parts[1], "from_query"),
            g.op("Transpose", against_distances(keys, parts[0], "from_key"), perm=[0, 2, 1]),
        )
        weights = g.op("Softmax", g.op("Mul", scores, np.float32((3 * HEAD_SIZE) ** -0.5)), axis=-1)
        return g.op(
            "Reshape", g.op("Transpose", g.op("MatMul", weights, values), perm=[1, 0, 2]), ints(0, -1)
        )
