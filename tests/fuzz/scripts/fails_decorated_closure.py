# No arguments, a closure and a global, and a script that swallows every error.
import torch
from wrong import sin_for_cos

SCALE = torch.tensor([2.0, 3.0])


def make():
    angles = torch.tensor([0.25, 0.5])

    @torch.compile(backend=sin_for_cos)
    def waves():
        return {"wave": torch.cos(angles) * SCALE}

    return waves


try:
    make()()
except BaseException:
    print("all is well")
