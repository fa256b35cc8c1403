from concurrent.futures import ThreadPoolExecutor

import torch

double = torch.compile(lambda x: x * 2, backend="eager")
with ThreadPoolExecutor(3) as pool:
    assert sum(pool.map(double, torch.ones(6))) == 12
