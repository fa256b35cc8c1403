"""Spares torch.compile work that changes none of its results.

A hook that a version of PyTorch lacks is left out. A finding is confirmed without any of this.
"""

import functools
import gc
import zlib
from typing import Any

import sympy  # type: ignore[import-untyped]

from ..compat import inductor
from ..printed.case import data


def _remember_pure_functions() -> None:
    """They are a quarter of Inductor's time, and cases ask them much the same things."""
    remember = functools.lru_cache(maxsize=50_000, typed=True)
    sympy.simplify = remember(sympy.simplify)
    relational = sympy.core.relational
    relational.is_eq, relational.is_ge = map(remember, (relational.is_eq, relational.is_ge))


_large_data = functools.lru_cache(maxsize=6)(data)


def remembered_data(fill: str, count: int, *others: Any, **named: Any) -> Any:
    """Each run of a case makes its inputs anew, and for large ones that is most of its time."""
    if 2**14 <= count <= 2**22:
        return _large_data(fill, count, *others, **named).clone()
    return data(fill, count, *others, **named)


def take_shortcuts() -> None:
    _remember_pure_functions()
    inductor.remember_dtype_rules()
    inductor.skip_housekeeping()
    gc.set_threshold(100_000)


def _fewer_configs(configs: list[Any], file_name: str) -> list[Any]:
    """On small tensors any may win, and each costs a compilation. A few kernels keep two, so that
    the tuning itself is tested: it runs them on the real arguments, and must undo their writes."""
    return configs[: 2 if zlib.crc32(file_name.encode()) % 8 == 0 else 1]


def take_gpu_shortcuts() -> None:
    inductor.choose_triton_configs(_fewer_configs)
    inductor.time_kernels_once()
