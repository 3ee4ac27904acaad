"""Adding the storyteller's low-rank weights to a converted model, in memory.

The model's files stay as they are, and so do its results while the graph's `adapted` input is 0.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from safetensors import SafetensorError
from safetensors.numpy import load_file

from narrator.errors import ModelError

_STEPS_BACK = 5  # from a product to its rows: through quantising, scaling and rotating them


def adapted_graph(graph_file: Path, adapter: Path) -> bytes:
    """The graph with `rows @ N.down @ N.up` added to its Nth product."""
    model = onnx.load(graph_file, load_external_data=False)
    try:
        _add(model.graph, {name: weight.astype(np.float32) for name, weight in load_file(adapter).items()})
    except (OSError, SafetensorError, LookupError) as error:
        raise ModelError(
            f"The storyteller's trained weights ({adapter}) could not be loaded: {error}. "
            "Install Story Narrator again."
        ) from error
    return bytes(model.SerializeToString())


def _add(graph: onnx.GraphProto, weights: dict[str, np.ndarray]) -> None:
    makers = {result: node for node in graph.node for result in node.output}
    takers = {node.input[0]: node for node in graph.node}
    shapes = {constant.name: tuple(constant.dims) for constant in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    graph.input.append(helper.make_tensor_value_info("adapted", onnx.TensorProto.FLOAT, []))
    added = []
    for number in sorted({int(name.partition(".")[0]) for name in weights}):
        product, down, up = products[number], weights[f"{number}.down"], weights[f"{number}.up"]
        if shapes[product.input[1]] != (len(down), up.shape[1]):
            raise LookupError("they are for another model")
        source = product
        for _ in range(_STEPS_BACK):
            source = makers[source.input[0]]
        scaled, name = takers[product.output[0]], f"adapter{number}"
        result, scaled.output[0] = scaled.output[0], f"{name}.base"
        graph.initializer.extend(
            [numpy_helper.from_array(down, f"{name}.down"), numpy_helper.from_array(up, f"{name}.up")]
        )
        added += [
            helper.make_node("MatMul", [source.input[0], f"{name}.down"], [f"{name}.few"]),
            helper.make_node("Mul", [f"{name}.few", "adapted"], [f"{name}.on"]),
            helper.make_node("Gemm", [f"{name}.on", f"{name}.up", f"{name}.base"], [result]),
        ]
    graph.node.extend(added)
