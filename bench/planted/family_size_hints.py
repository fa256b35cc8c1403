"""Hints for unbacked sizes ignore the equalities that checks have stated. For PyTorch 2.11."""

import importlib
from typing import Any

sizevars: Any = importlib.import_module("torch._inductor.sizevars")
sizevars.SizeVarAllocator._get_unbacked_replacements = lambda _: {}
