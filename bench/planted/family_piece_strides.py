"""An output's strides are recorded after a matmul has been padded, as in PyTorch 2.11.

Only a GPU pads, so this also has the CPU do it.
"""

import importlib
import sys
from typing import Any

compile_fx: Any = importlib.import_module("torch._inductor.compile_fx")
pad_mm: Any = importlib.import_module("torch._inductor.fx_passes.pad_mm")
record = compile_fx._recursive_record_original_output_strides


def record_only_late(graph: Any) -> None:
    if sys._getframe(1).f_code.co_name != "compile_fx_forward":
        record(graph)


compile_fx._recursive_record_original_output_strides = record_only_late
pad_mm.check_device = lambda *_: True
pad_mm.has_triton = lambda: True
pad_mm.torch._inductor.config.force_shape_pad = True
