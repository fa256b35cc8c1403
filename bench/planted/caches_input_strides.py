"""The keys of the caches leave out the strides of inputs."""

import dataclasses
import importlib
from typing import Any

cache: Any = importlib.import_module("torch._inductor.codecache")
autograd_cache: Any = importlib.import_module("torch._functorch._aot_autograd.autograd_cache")
describe = cache.extract_tensor_metadata_for_cache_key


def without_strides(tensor: Any) -> Any:
    return dataclasses.replace(describe(tensor), stride=(), memory_format=None)


cache.extract_tensor_metadata_for_cache_key = without_strides
autograd_cache.extract_tensor_metadata_for_cache_key = without_strides
