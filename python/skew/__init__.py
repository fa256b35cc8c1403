"""Holds torch.compile to eager PyTorch. docs/python.md is the manual.

Importing the package does not import PyTorch.
"""

from .api import Finding, assert_matches_eager, check, reduce
from .program import CORPUS, InstallationError
from .result import Mismatch, Result

__all__ = [
    "CORPUS",
    "Finding",
    "InstallationError",
    "Mismatch",
    "Result",
    "assert_matches_eager",
    "check",
    "reduce",
]
