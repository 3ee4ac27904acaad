"""The one place that loads ONNX Runtime."""

import os
from pathlib import Path
from typing import Any

from narrator.errors import ModelError


def open_session(graph: Path) -> Any:
    """An `onnxruntime.InferenceSession` on the CPU."""
    # Its telemetry is on by default, and is only fully off if this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # every run has another shape
    # Two models share the cores, so an idle one must not keep spinning.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # Without VNNI instructions, as on most older PCs, 8-bit products overflow and garble the results.
    options.add_session_config_entry("session.x64quantprecision", "1")
    if threads := os.environ.get("NARRATOR_THREADS", "").strip():
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    try:
        return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its error classes share no base
        raise ModelError(
            f"The model in {graph.parent} could not be loaded. If memory is short, close other programs; "
            f"if the files are damaged, delete that folder to fetch them again. ({str(error)[:200]})"
        ) from error
