"""The frame of `skew show --as pytest`. The case gives the method its name and its body."""

import unittest

import torch


class TestCompiled(unittest.TestCase):
    # The method may set these flags, and the patch restores them.
    @torch._dynamo.config.patch(
        capture_scalar_outputs=True, capture_dynamic_output_shape_ops=True, recompile_limit=8
    )
    def test_NAME(self) -> None:
        raise NotImplementedError


if __name__ == "__main__":
    unittest.main()
