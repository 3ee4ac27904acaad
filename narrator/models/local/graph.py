"""Writing an ONNX graph with 8-bit weights, which go to disk as they are made."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from narrator.models.local.weights import Floats

BLOCK = 64
"""Every matrix's input width must be a multiple of this."""
_MICROSOFT_OPS = {"FusedMatMul", "Gelu", "MatMulIntegerToFloat", "QuickGelu"}
_PAGE = 65536  # weights are memory-mapped, and Windows maps at this granularity

Operand = str | NDArray[Any] | np.generic
Shape = Sequence[int | str]


@cache
def _rotation() -> Floats:
    """A Hadamard matrix. It spreads a few huge activations over their block, so 8 bits lose little."""
    matrix = np.ones((1, 1))
    while len(matrix) < BLOCK:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return np.asarray(matrix / np.sqrt(BLOCK), dtype=np.float32)


def ints(*values: int) -> NDArray[np.int64]:
    return np.array(values, dtype=np.int64)


class Graph:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = path.with_suffix(".weights")
        self._data.write_bytes(b"")
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type[np.generic], shape: Shape) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _onnx_type(dtype), shape))
        return name

    def constant(self, values: NDArray[Any] | np.generic) -> str:
        name, array = f"c{len(self._constants)}", np.asarray(values)
        if array.nbytes < _PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        with self._data.open("ab") as data:
            data.write(bytes(-data.tell() % _PAGE))
            where = {"location": self._data.name, "offset": data.tell(), "length": array.nbytes}
            data.write(np.ascontiguousarray(array).data)
        tensor = onnx.TensorProto(name=name, data_type=_onnx_type(array.dtype.type), dims=array.shape)
        tensor.data_location = onnx.TensorProto.EXTERNAL
        for key, value in where.items():
            tensor.external_data.add(key=key, value=str(value))
        self._constants.append(tensor)
        return name

    def ops(self, kind: str, *operands: Operand, outputs: int, **attributes: Any) -> list[str]:
        names = [o if isinstance(o, str) else self.constant(o) for o in operands]
        results = [f"n{len(self._nodes)}_{i}" for i in range(outputs)]
        domain = "com.microsoft" if kind in _MICROSOFT_OPS else ""
        self._nodes.append(helper.make_node(kind, names, results, domain=domain, **attributes))
        return results

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(kind, *operands, outputs=1, **attributes)[0]

    def linear(self, rows: str, weight: Floats, bias: Floats | None = None) -> str:
        """`rows @ weight.T + bias` in 8 bits, for rows of shape [n, width].

        Each row has its own scale, so its result does not depend on what else is in the batch.
        """
        width = weight.shape[1]
        turned = (weight.reshape(-1, BLOCK) @ _rotation()).reshape(weight.shape)
        scales = np.maximum(np.maximum(turned.max(axis=1), -turned.min(axis=1)), 1e-12) / 127
        turned /= scales[:, None]
        small = np.rint(turned, out=turned).astype(np.int8).T

        blocks = self.op("MatMul", self.op("Reshape", rows, ints(-1, BLOCK)), _rotation())
        rows = self.op("Reshape", blocks, ints(-1, width))
        peak = self.op("Max", self.op("ReduceMax", self.op("Abs", rows), ints(1)), np.float32(1e-12))
        step, middle = np.float32(1 / 127), np.uint8(128)
        levels = self.op("QuantizeLinear", self.op("Div", rows, peak), step, middle)
        product = self.op("MatMulIntegerToFloat", levels, small, step, scales.astype(np.float32), middle)
        result = self.op("Mul", product, peak)
        return result if bias is None else self.op("Add", result, bias)

    def save(self, outputs: Mapping[str, str]) -> None:
        """Finish the file. `outputs` maps public names to float results."""
        self._nodes += [helper.make_node("Identity", [value], [name]) for name, value in outputs.items()]
        results = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in outputs]
        graph = helper.make_graph(self._nodes, self._path.stem, self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)]
        self._path.write_bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()
        )


def _onnx_type(dtype: type[np.generic]) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))
