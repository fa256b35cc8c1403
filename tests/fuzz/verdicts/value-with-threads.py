# The test sets OMP_NUM_THREADS to 2.
import torch
from backends import plus_one


def backend(graph, inputs):
    return plus_one(graph, inputs) if torch.get_num_threads() > 1 else graph.forward


torch.compile(lambda x: x.sin(), backend=backend)(torch.randn(4))
