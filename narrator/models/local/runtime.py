"""The one place that loads ONNX Runtime."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from narrator.errors import ModelError
from narrator.text import one_line


def load_runtime() -> Any:
    """ONNX Runtime. Call it before a download: it proves that every compiled library will load."""
    # Its telemetry is on by default, and is only fully off if this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    for name in ("onnxruntime", "onnx", "tokenizers", "safetensors", "ml_dtypes"):
        try:
            import_module(name)
        except (ImportError, OSError) as error:
            fix = (
                "Install Microsoft's Visual C++ Redistributable"
                if "DLL" in str(error).upper()
                else "Install Story Narrator again"
            )
            raise ModelError(
                f"Models cannot run on this machine, because {name} will not load "
                f"({one_line(str(error))[:200]}). {fix}, or use a server with --model ollama:NAME."
            ) from error
    return import_module("onnxruntime")


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turns any failure to read a converted model into one message."""
    try:
        yield
    except ModelError:
        raise
    except Exception as error:  # the libraries' errors share no base
        raise ModelError(
            f"The model in {folder} could not be loaded. If memory is short, close other programs; "
            f"if the files are damaged, delete that folder to fetch them again. ({str(error)[:200]})"
        ) from error


@cache
def _products_overflow() -> bool:
    """They do without VNNI instructions, as on most older PCs, and garble a model's results."""
    import numpy as np
    from onnx import numpy_helper, parser

    model = parser.parse_model("""
        <ir_version: 10, opset_import: ["" : 21]>
        largest (uint8[n, 64] rows) => (int32[n, 64] sums) { sums = MatMulInteger(rows, weights) }
    """)
    model.graph.initializer.append(numpy_helper.from_array(np.full((64, 64), 127, np.int8), "weights"))
    session = load_runtime().InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])
    sums = (session.run(None, {"rows": np.full((count, 64), 255, np.uint8)})[0] for count in (1, 16))
    return any((each != 64 * 127 * 255).any() for each in sums)


def open_session(graph: Path, changed: bytes | None = None) -> Any:
    """An `onnxruntime.InferenceSession` on the CPU. A `changed` graph uses the same weights file."""
    onnxruntime = load_runtime()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # every run has another shape
    # Two models share the cores, so an idle one must not keep spinning.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if _products_overflow():  # exact products take twice as long, so they are not asked for needlessly
        options.add_session_config_entry("session.x64quantprecision", "1")
    if threads := os.environ.get("NARRATOR_THREADS", "").strip():
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    if changed:
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", str(graph.parent)
        )
    return onnxruntime.InferenceSession(changed or str(graph), options, providers=["CPUExecutionProvider"])
