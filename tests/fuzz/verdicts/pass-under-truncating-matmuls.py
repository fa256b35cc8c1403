# The backend cuts float32 to TF32 as Triton does, so that all its errors have one sign.
import torch


def truncating(graph, _):
    return lambda *inputs: graph(*[(x.view(torch.int32) & -8192).view(x.dtype) for x in inputs])


torch.set_float32_matmul_precision("high")
torch.compile(lambda a, b: a @ b, backend=truncating)(torch.rand(64, 2048), torch.rand(2048, 64))
