"""A scan goes forward even if it is told to go in reverse."""

import importlib
from typing import Any

operators: Any = importlib.import_module("torch._higher_order_ops")
real_scan = operators.scan
operators.scan = lambda *arguments, reverse=False: real_scan(*arguments)
