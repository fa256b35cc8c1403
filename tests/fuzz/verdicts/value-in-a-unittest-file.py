import unittest

import torch
from backends import plus_one


class Doubling(unittest.TestCase):
    def test_it(self):
        torch.compile(lambda x: x * 2, backend=plus_one)(torch.ones(3))
