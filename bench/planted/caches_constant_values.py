"""The key of Inductor's cache leaves out the values of constant tensors."""

import importlib
from typing import Any

cache: Any = importlib.import_module("torch._inductor.codecache")
cache.FxGraphCachePickler._reduce_tensor = cache.FxGraphCachePickler._reduce_fake_tensor
