# The script allows bfloat16 inside a product, and the backend makes use of that.
import torch

torch.set_float32_matmul_precision("medium")


def coarse(graph, _):
    return lambda *inputs: graph(*[x.bfloat16().float() for x in inputs])


torch.compile(lambda a, b: a @ b, backend=coarse)(torch.randn(8, 16), torch.randn(16, 8))
