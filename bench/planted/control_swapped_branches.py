"""Inductor swaps the branches of a cond."""

import importlib
from typing import Any

lowering: Any = importlib.import_module("torch._inductor.lowering")
cond = lowering.torch.ops.higher_order.cond
lower = lowering.lowerings[cond]
lowering.lowerings[cond] = lambda test, then, otherwise, *rest: lower(test, otherwise, then, *rest)
