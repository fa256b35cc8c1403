"""Spares torch.compile work that changes neither its code nor its results.

A hook that a version of PyTorch lacks is left out. A finding is confirmed without any of this.
"""

import functools
import gc

import sympy  # type: ignore[import-untyped]

from .. import compat


def _remember_pure_functions() -> None:
    """They are a quarter of Inductor's time, and cases ask them much the same things."""
    remember = functools.lru_cache(maxsize=50_000, typed=True)
    sympy.simplify = remember(sympy.simplify)
    relational = sympy.core.relational
    relational.is_eq, relational.is_ge = map(remember, (relational.is_eq, relational.is_ge))


def take_shortcuts() -> None:
    _remember_pure_functions()
    compat.skip_housekeeping()
    gc.set_threshold(100_000)
