"""Turning a Llama checkpoint into a graph that can grow many drafts from one shared prompt."""

import shutil
from collections.abc import Callable
from pathlib import Path

import numpy as np

from narrator.errors import UserError
from narrator.models.local.graph import BLOCK, Graph, ints
from narrator.models.local.layout import SUPPORTED, Layout
from narrator.models.local.weights import Checkpoint, Floats


def convert(source: Path, target: Path, progress: Callable[[float], None]) -> None:
    layout = Layout.read(source / "config.json")
    if layout.hidden_size % BLOCK or "<|im_start|>" not in (source / "tokenizer.json").read_text("utf-8"):
        raise UserError(f"This model cannot be run here: {SUPPORTED}.")
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(source / name, target / name)

    checkpoint, graph = Checkpoint(source), Graph(target / "model.onnx")
    state = graph.input("embedded", np.float32, ["new", layout.hidden_size])
    graph.input("cos", np.float32, ["new", 1, layout.head_size])
    graph.input("sin", np.float32, ["new", 1, layout.head_size])
    graph.input("mask", np.float32, ["new", "all"])
    wanted = graph.input("wanted", np.int64, ["wanted"])
    outputs = {}
    for number in range(layout.num_hidden_layers):
        state, outputs[f"new_keys{number}"], outputs[f"new_values{number}"] = _Layer(
            graph, layout, checkpoint, number
        ).apply(state)
        if number == layout.num_hidden_layers * 2 // 3:
            outputs["middle"] = graph.op("Gather", state, wanted)
        progress((number + 1) / (layout.num_hidden_layers + 2))

    last = _norm(graph, layout, graph.op("Gather", state, wanted), checkpoint["model.norm.weight"])
    embeddings = checkpoint["model.embed_tokens.weight"]
    np.save(target / "embeddings.npy", embeddings.astype(np.float16))
    tied = "lm_head.weight" not in checkpoint
    head = embeddings if tied else checkpoint["lm_head.weight"]
    graph.save({"scores": graph.op("LogSoftmax", graph.linear(last, head), axis=-1), **outputs})


def _norm(graph: Graph, layout: Layout, state: str, weight: Floats) -> str:
    return graph.op("SimplifiedLayerNormalization", state, weight, axis=-1, epsilon=layout.rms_norm_eps)


class _Layer:
    def __init__(self, graph: Graph, layout: Layout, checkpoint: Checkpoint, number: int) -> None:
        self.graph, self.layout, self.checkpoint, self.number = graph, layout, checkpoint, number

    def weight(self, *names: str) -> Floats:
        return np.concatenate(
            [self.checkpoint[f"model.layers.{self.number}.{name}.weight"] for name in names]
        )

    def apply(self, state: str) -> tuple[str, str, str]:
        """The next state, and the new tokens' keys and values."""
        g, layout = self.graph, self.layout
        heads, shared = layout.num_attention_heads, layout.num_key_value_heads
        normed = _norm(g, layout, state, self.weight("input_layernorm"))
        mixed = g.linear(normed, self.weight("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"))
        mixed = g.op("Reshape", mixed, ints(0, -1, layout.head_size))
        placed, values = g.ops("Split", mixed, ints(heads + shared, shared), outputs=2, axis=1)
        queries, keys = g.ops("Split", self.rotate(placed), ints(heads, shared), outputs=2, axis=1)
        state = g.op(
            "Add", state, g.linear(self.attend(queries, keys, values), self.weight("self_attn.o_proj"))
        )

        normed = _norm(g, layout, state, self.weight("post_attention_layernorm"))
        both = g.linear(normed, self.weight("mlp.gate_proj", "mlp.up_proj"))
        gate, up = g.ops("Split", both, outputs=2, axis=1, num_outputs=2)
        inner = g.op("Mul", g.op("QuickGelu", gate, alpha=1.0), up)  # with alpha 1 this is SiLU
        return g.op("Add", state, g.linear(inner, self.weight("mlp.down_proj"))), keys, values

    def rotate(self, heads: str) -> str:
        """Rotary positions. The `sin` input carries the minus sign of its first half."""
        g = self.graph
        first, second = g.ops("Split", heads, outputs=2, axis=2, num_outputs=2)
        swapped = g.op("Concat", second, first, axis=2)
        return g.op("Add", g.op("Mul", heads, "cos"), g.op("Mul", swapped, "sin"))

    def attend(self, queries: str, keys: str, values: str) -> str:
        """Earlier and new tokens are multiplied apart, so the cache is read in place and never copied."""
        g, layout = self.graph, self.layout
        shared, size = layout.num_key_value_heads, layout.head_size
        group = layout.num_attention_heads // shared
        old_keys = g.input(f"keys{self.number}", np.float32, ["old", shared, size])
        old_values = g.input(f"values{self.number}", np.float32, ["old", shared, size])

        queries = g.op("Reshape", g.op("Transpose", queries, perm=[1, 0, 2]), ints(shared, -1, size))
        parts = [
            g.op("FusedMatMul", queries, part, transB=1, transBatchB=1, alpha=size**-0.5)
            for part in (old_keys, keys)
        ]
        mask = g.op("Tile", "mask", ints(group, 1)) if group > 1 else "mask"
        weights = g.op("Softmax", g.op("Add", g.op("Concat", *parts, axis=2), mask), axis=-1)
        counts = g.op("Concat", g.op("Shape", old_keys, end=1), g.op("Shape", keys, end=1), axis=0)
        on_old, on_new = g.ops("Split", weights, counts, outputs=2, axis=2)
        result = g.op(
            "Add",
            g.op("FusedMatMul", on_old, old_values, transBatchB=1),
            g.op("FusedMatMul", on_new, values, transBatchB=1),
        )
        by_head = g.op("Reshape", result, ints(layout.num_attention_heads, -1, size))
        return g.op("Reshape", g.op("Transpose", by_head, perm=[1, 0, 2]), ints(-1, layout.hidden_size))
