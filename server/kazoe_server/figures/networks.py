"""How a trained network is run."""

from pathlib import Path
from typing import Any

import onnxruntime


def open_network(path: Path) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # There is already a process a core, and a pool of threads would not survive a fork.
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # it never gives back what one large input took
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
