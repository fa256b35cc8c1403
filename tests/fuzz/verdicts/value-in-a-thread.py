# Nobody joins it.
import threading

import torch
from backends import plus_one

threading.Thread(
    target=torch.compile(lambda x: x * 3, backend=plus_one), args=[torch.ones(3)]
).start()
