"""A combo kernel names a reduction's block size by its part alone, not by its dimension too."""

import importlib
import re
from types import SimpleNamespace
from typing import Any

combo: Any = importlib.import_module("torch._inductor.codegen.triton_combo_kernel")
write_sizes = combo.ComboKernel.codegen_static_numels_sub_kernel


def write_sizes_by_part(kernel: Any, code: Any, *part: Any) -> Any:
    def writeline(line: str) -> None:
        code.writeline(re.sub(r"^R\d_BLOCK", "R0_BLOCK", line))

    return write_sizes(kernel, SimpleNamespace(writeline=writeline), *part)


combo.ComboKernel.codegen_static_numels_sub_kernel = write_sizes_by_part
