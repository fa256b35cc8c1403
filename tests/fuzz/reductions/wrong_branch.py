import os
import shutil

import torch


def backend(graph, _):
    wrong = bool(list(graph.children()))
    return lambda *inputs: [y + wrong for y in graph(*inputs)]


def pick(x):
    doubled = (x * 2).relu()
    return torch.cond(doubled.sum() > 0, torch.sin, torch.cos, (doubled,))


folder = "work"
folder = os.path.join(folder, "scratch")
os.makedirs(folder, exist_ok=True)
shutil.rmtree(folder)
for size in (40, 40):
    print(torch.compile(pick, backend=backend)(torch.ones(size)), folder)
