"""A combo kernel names a reduction's block size by its part alone, not by its dimension too.

For PyTorch 2.11, which also keeps such reductions out of combo kernels.
"""

import importlib
import inspect
import textwrap
from typing import Any

combo: Any = importlib.import_module("torch._inductor.codegen.triton_combo_kernel")
simd: Any = importlib.import_module("torch._inductor.codegen.simd")


def edit(module: Any, owner: Any, name: str, old: str, new: str) -> None:
    source = textwrap.dedent(inspect.getsource(getattr(owner, name)))
    assert old in source
    made: dict[str, Any] = {}
    exec("from __future__ import annotations\n" + source.replace(old, new), vars(module), made)
    setattr(owner, name, made[name])


edit(
    combo,
    combo.ComboKernel,
    "codegen_static_numels_sub_kernel",
    "{tree.prefix.upper()}BLOCK_{num}",
    "R0_BLOCK_{num}",
)
edit(simd, simd.SIMDScheduling, "generate_combo_kernel_code", "len(node_group) == 1", "False")
