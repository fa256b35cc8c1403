import pytest
import torch
from backends import plus_one


@pytest.mark.parametrize("backend", ["eager", plus_one])
def test_double(backend):
    torch.compile(lambda x: x * 2, backend=backend)(torch.ones(3))
