import unittest

import torch


class Doubling(unittest.TestCase):
    def test_it(self):
        torch.compile(lambda x: x * 2, backend="eager")(torch.ones(3))

    @unittest.skip("not today")
    def test_more(self):
        pass
