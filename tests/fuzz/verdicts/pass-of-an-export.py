import io

import torch


class Counting(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.layer = torch.nn.Linear(4, 4)
        self.register_buffer("n", torch.zeros(()))

    def forward(self, x, scale=2):
        self.n = self.n + 1
        return {"y": self.layer(x) * scale + self.n}


shapes = {"x": {0: torch.export.Dim("batch", min=2)}, "scale": None}
program = torch.export.export(Counting(), (torch.randn(3, 4),), {"scale": 3}, dynamic_shapes=shapes)
module = program.module()
for n in (3, 5):
    module(torch.randn(n, 4), scale=3)["y"].sum().backward()
file = io.BytesIO()
torch.export.save(program.run_decompositions(), file)
file.seek(0)
torch.export.load(file).module()(torch.randn(3, 4), scale=3)
