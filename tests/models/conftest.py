import json

import numpy as np
import pytest
from safetensors.numpy import save_file

WIDTH, INNER, LAYERS, HEADS, SHARED = 64, 128, 2, 4, 2
LETTERS = [*"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.,!?<>|_", "Ġ", "Ċ"]
MARKS = ["<|im_start|>", "<|im_end|>"]


def _tokenizer():
    bytewise = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    flags = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}
    return {
        "version": "1.0",
        "added_tokens": [{"id": n, "content": mark, **flags} for n, mark in enumerate(MARKS)],
        "pre_tokenizer": bytewise,
        "decoder": bytewise,
        "model": {"type": "BPE", "vocab": {t: n for n, t in enumerate(MARKS + LETTERS)}, "merges": []},
    }


@pytest.fixture(scope="session")
def weights():
    """A Llama small enough to check by hand, with random weights."""
    rng, size = np.random.default_rng(0), WIDTH // HEADS

    def matrix(rows, columns):
        return rng.normal(0, columns**-0.5, (rows, columns)).astype(np.float32)

    def gains():
        return rng.uniform(0.5, 1.5, WIDTH).astype(np.float32)

    made = {
        "model.embed_tokens.weight": 2 * matrix(len(MARKS + LETTERS), WIDTH),
        "model.norm.weight": gains(),
    }
    for n in range(LAYERS):
        layer = {
            "input_layernorm": gains(),
            "post_attention_layernorm": gains(),
            "self_attn.q_proj": matrix(WIDTH, WIDTH),
            "self_attn.k_proj": matrix(SHARED * size, WIDTH),
            "self_attn.v_proj": matrix(SHARED * size, WIDTH),
            "self_attn.o_proj": matrix(WIDTH, WIDTH),
            "mlp.gate_proj": matrix(INNER, WIDTH),
            "mlp.up_proj": matrix(INNER, WIDTH),
            "mlp.down_proj": matrix(WIDTH, INNER),
        }
        made |= {f"model.layers.{n}.{name}.weight": values for name, values in layer.items()}
    return made


@pytest.fixture
def checkpoint(weights, tmp_path):
    folder = tmp_path / "tiny"
    folder.mkdir()
    config = {
        "model_type": "llama",
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "num_key_value_heads": SHARED,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000,
    }
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "tokenizer.json").write_text(json.dumps(_tokenizer()))
    save_file(weights, folder / "model.safetensors")
    return folder


@pytest.fixture
def reference(weights):
    """The textbook forward pass in full precision: the log-probabilities after some tokens."""
    size = WIDTH // HEADS

    def norm(x, gain):
        return x / np.sqrt((x**2).mean(-1, keepdims=True) + 1e-5) * gain

    def rotate(x):
        angles = np.outer(np.arange(len(x)), 10000.0 ** (-np.arange(0, size, 2) / size))[:, None]
        a, b = np.split(x, 2, axis=-1)
        return np.concatenate(
            [a * np.cos(angles) - b * np.sin(angles), b * np.cos(angles) + a * np.sin(angles)], -1
        )

    def scores(tokens):
        x = weights["model.embed_tokens.weight"][tokens]
        for n in range(LAYERS):
            w = {k.split(".")[-2]: v for k, v in weights.items() if f"layers.{n}." in k}
            h = norm(x, w["input_layernorm"])
            q, k, v = ((h @ w[f"{p}_proj"].T).reshape(len(x), -1, size) for p in "qkv")
            k, v = (np.repeat(part, HEADS // SHARED, axis=1) for part in (rotate(k), v))
            looks = np.tril(np.exp(np.einsum("ihd,jhd->hij", rotate(q), k) / size**0.5))
            mixed = np.einsum("hij,jhd->ihd", looks / looks.sum(-1, keepdims=True), v)
            x = x + mixed.reshape(len(x), -1) @ w["o_proj"].T
            h = norm(x, w["post_attention_layernorm"])
            gate = h @ w["gate_proj"].T
            x = x + (gate / (1 + np.exp(-gate)) * (h @ w["up_proj"].T)) @ w["down_proj"].T
        logits = norm(x[-1], weights["model.norm.weight"]) @ weights["model.embed_tokens.weight"].T
        return logits - np.log(np.exp(logits).sum())

    return scores
