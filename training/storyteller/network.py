"""The base model, frozen, with a trainable low-rank adapter on its upper layers."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from narrator.models.local.layout import Layout

RANK = 16
ADAPTED_LAYERS = 12
"""Counted from the top. The layers below need no backward pass, which saves a quarter of the time."""
_GAIN = 2.0
_BLOCK = 64
# In the order of a converted layer's products, with the matrices that each one joins.
_PRODUCTS = (
    ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    ("self_attn.o_proj",),
    ("mlp.gate_proj", "mlp.up_proj"),
    ("mlp.down_proj",),
)


def _hadamard() -> Tensor:
    matrix = torch.ones(1, 1)
    while len(matrix) < _BLOCK:
        matrix = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), matrix)
    return torch.div(matrix, _BLOCK**0.5)


_ROTATION = _hadamard().bfloat16()
_MIDDLE = 128


def _in_8_bits(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Levels about _MIDDLE, and the size of each row's step."""
    turned = (rows.bfloat16().reshape(-1, _BLOCK) @ _ROTATION).reshape(rows.shape)
    step = turned.abs().amax(1, True).float().clamp_min(1e-30) / 127
    return torch.addcdiv(torch.tensor(_MIDDLE + 0.5), turned, step).to(torch.uint8), step


class _Matrix:
    """`rows @ weight.T`. A processor does it in 8 bits, as play does, at twice the speed of 16."""

    def __init__(self, weight: Tensor) -> None:
        self._weight, self._steps = weight, None
        if not weight.is_cuda:
            levels, steps = _in_8_bits(weight)
            self._weight = torch.ops.onednn.qlinear_prepack((levels - _MIDDLE).view(torch.int8), None)
            self._steps = steps.flatten()

    def __call__(self, rows: Tensor) -> Tensor:
        if self._steps is None:
            return (rows.bfloat16() @ self._weight.T).float()
        levels, step = _in_8_bits(rows)
        weight = self._weight, self._steps, torch.zeros(len(self._steps), dtype=torch.int64)
        product: Tensor = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, _MIDDLE, *weight, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return product.mul_(step)


class _Frozen(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: Tensor, forward: _Matrix, backward: _Matrix | None) -> Tensor:
        ctx.matrix = backward
        return forward(rows)

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None, None]:
        return ctx.matrix(slopes[0]), None, None


class _Product(nn.Module):
    def __init__(self, weight: Tensor, *, adapted: bool, passes_slopes: bool) -> None:
        super().__init__()
        self._matrices = _Matrix(weight), _Matrix(weight.T) if passes_slopes else None
        self.adapted = adapted
        if adapted:
            outputs, inputs = weight.shape
            self.down = nn.Parameter((torch.rand(inputs, RANK) * 2 - 1) / inputs**0.5)
            self.up = nn.Parameter(torch.zeros(RANK, outputs))

    def forward(self, rows: Tensor) -> Tensor:
        result: Tensor = _Frozen.apply(rows, *self._matrices)
        return result.addmm_(rows @ self.down, self.up, alpha=_GAIN) if self.adapted else result


class Network(nn.Module):
    def __init__(self, folder: Path, device: str) -> None:
        super().__init__()
        self.layout = Layout.read(folder / "config.json")
        weights = load_file(folder / "model.safetensors", device)
        self._norms = {name: weight.float() for name, weight in weights.items() if "norm" in name}
        self._embeddings = weights["model.embed_tokens.weight"]
        self._head = _Product(self._embeddings, adapted=False, passes_slopes=True)
        self.products = nn.ModuleList()
        for layer in range(self.layout.num_hidden_layers):
            adapted = layer >= self.layout.num_hidden_layers - ADAPTED_LAYERS
            for names in _PRODUCTS:
                joined = torch.cat([weights[f"model.layers.{layer}.{name}.weight"] for name in names])
                self.products.append(_Product(joined, adapted=adapted, passes_slopes=adapted))
        self.to(device)

    def forward(self, tokens: Tensor, learned: Tensor, spare: Tensor) -> Tensor:
        """The summed loss on one game's `learned` tokens. The rest neither see nor count the `spare`."""
        layout, size = self.layout, self.layout.head_size
        speeds = layout.rope_theta ** -(torch.arange(0, size, 2) / size)
        places = torch.arange(len(tokens), device=tokens.device)
        seen = (places[:, None] >= places) & (spare[:, None] | ~spare)
        angles = torch.outer(places - spare.cumsum(0) * ~spare, speeds.to(tokens.device))
        cos, sin = angles.cos().repeat(1, 2), torch.cat([-angles.sin(), angles.sin()], 1)
        state = self._embeddings[tokens].float()
        for layer in range(layout.num_hidden_layers):
            mix, merge, widen, narrow = self.products[4 * layer : 4 * layer + 4]
            mixed = mix(self._norm(state, f"layers.{layer}.input_layernorm"))
            heads = mixed.view(1, len(tokens), -1, size).transpose(1, 2)
            queries, keys, values = heads.split(
                [layout.num_attention_heads, layout.num_key_value_heads, layout.num_key_value_heads], 1
            )
            queries, keys = (part * cos + part.roll(size // 2, 3) * sin for part in (queries, keys))
            heard = functional.scaled_dot_product_attention(queries, keys, values, seen, enable_gqa=True)
            state = state + merge(heard.transpose(1, 2).reshape(state.shape))
            gate, up = widen(self._norm(state, f"layers.{layer}.post_attention_layernorm")).chunk(2, 1)
            state = state + narrow(functional.silu(gate) * up)
        scores = self._head(self._norm(state[:-1][learned[1:]], "norm"))
        return functional.cross_entropy(scores, tokens[1:][learned[1:]], reduction="sum")

    def _norm(self, state: Tensor, name: str) -> Tensor:
        weight = self._norms[f"model.{name}.weight"]
        return functional.rms_norm(state, weight.shape, weight, self.layout.rms_norm_eps)

    def adapter(self) -> dict[str, Tensor]:
        """The weights as they ship: `N.down` and `N.up` for the graph's Nth product."""
        return {
            name.removeprefix("products."): (weight * (_GAIN if name.endswith("up") else 1))
            .detach()
            .cpu()
            .half()
            for name, weight in self.named_parameters()
        }
