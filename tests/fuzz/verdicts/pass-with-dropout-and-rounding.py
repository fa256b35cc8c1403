# The float64 run must see the same random numbers.
import torch


def precise(graph, _):
    def run(x):
        noise = torch.randn_like(x)
        return (((x.double() + noise + 100) - 100).half(),)

    return run


torch.compile(lambda x: (x + torch.randn_like(x) + 100) - 100, backend=precise)(
    torch.ones(40).half()
)
