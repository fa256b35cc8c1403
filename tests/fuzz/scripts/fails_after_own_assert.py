# It parses arguments and branches on data, and its own assertion fails before the call that counts.
import argparse

import torch
from wrong import sin_for_cos

parser = argparse.ArgumentParser()
parser.add_argument("--size", type=int, default=3)
size = parser.parse_args().size


@torch._dynamo.optimize(sin_for_cos)
def bend(x):
    return torch.cos(x) if x.sum() > 0 else x * 2


for sign in (-1, 1):
    assert bend(torch.rand(size) * sign) is None
