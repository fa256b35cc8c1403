"""Spares torch.compile work that changes neither its code nor its results.

A hook that a version of PyTorch lacks is left out. A finding is confirmed without any of this.
"""

import functools
import gc

import sympy  # type: ignore[import-untyped]
from torch._dynamo import config, guards, utils
from torch._inductor import codecache


def _remember_pure_functions() -> None:
    """They are a quarter of Inductor's time, and cases ask them much the same things."""
    remember = functools.lru_cache(maxsize=50_000, typed=True)
    sympy.simplify = remember(sympy.simplify)
    relational = sympy.core.relational
    relational.is_eq, relational.is_ge = map(remember, (relational.is_eq, relational.is_ge))


def _skip_telemetry() -> None:
    """To time its guards, Dynamo flushes the processor's caches after every compilation."""
    for owner, name, result in (
        (guards, "profile_guard_manager", 0.0),
        (utils, "_scrubbed_inductor_config_for_logging", None),
        (utils, "_get_dynamo_config_for_logging", None),
        (codecache.FxGraphCachePickler, "debug_lines", []),
    ):
        if hasattr(owner, name):
            setattr(owner, name, lambda *_, result=result, **__: result)


def take_shortcuts() -> None:
    _remember_pure_functions()
    _skip_telemetry()
    config.run_gc_after_compile = False
    gc.set_threshold(100_000)
