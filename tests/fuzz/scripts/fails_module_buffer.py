# Module.compile, in a unittest. Only a buffer goes wrong.
import unittest

import torch
from wrong import sin_for_cos


class Tracker(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("total", torch.zeros(3))

    def forward(self, x):
        self.total += torch.cos(x)
        return x + 1


class TrackerTest(unittest.TestCase):
    def test_it(self):
        tracker = Tracker()
        tracker.compile(backend=sin_for_cos)
        tracker(torch.rand(3))


if __name__ == "__main__":
    unittest.main(argv=["tracker"])
