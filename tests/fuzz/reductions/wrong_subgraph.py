import os
import shutil

import torch.utils.checkpoint


def backend(graph, _):
    wrong = bool(list(graph.children()))
    return lambda *inputs: [y + wrong for y in graph(*inputs)]


def recomputed(x):
    positive = x.relu()
    return torch.utils.checkpoint.checkpoint(torch.sin, positive, use_reentrant=False)


folder = "work"
folder = os.path.join(folder, "scratch")
os.makedirs(folder, exist_ok=True)
shutil.rmtree(folder)
for size in (40, 40):
    print(torch.compile(recomputed, backend=backend)(torch.ones(size)), folder)
