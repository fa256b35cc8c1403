import multiprocessing

import torch

double = torch.compile(lambda x: x * 2, backend="eager")
double(torch.ones(3))
child = multiprocessing.get_context("fork").Process(target=double, args=[torch.ones(3)])
child.start()
child.join()
