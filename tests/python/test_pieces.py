import torch

from skew.scripts.call import Call
from skew.scripts.pieces import make_piece
from skew.scripts.steps import record_steps


def program(x, weight):
    y = x.clone()
    y[:, 0] = 5
    y.mul_(2)
    (whole,) = y.split(9)
    with torch.autocast("cpu", torch.bfloat16):
        product = whole @ weight.T
    values, _ = product.max(dim=1)
    return values.clamp(max=float("inf"))


def call():
    return Call(program, (torch.ones(2, 3), torch.ones(4, 3, requires_grad=True)), {})


def test_all_steps_together_are_the_program():
    steps = record_steps(call()).steps
    assert [x.name for x in steps[:3]] == ["clone", "__setitem__", "mul_"]
    assert steps[1].place["source"].endswith("test_pieces.py:10")
    function, inputs = make_piece(call(), list(range(len(steps))), apart=False)
    result = function(*inputs)[f"step{len(steps) - 1}"]
    torch.testing.assert_close(result, call().run())
    assert result.requires_grad


def test_steps_apart_get_their_operands_as_they_were():
    function, inputs = make_piece(call(), [1, 2], apart=True)
    assert [x[0].tolist() for x in inputs] == [[1, 1, 1], [5, 1, 1]]
    assert [x[0].tolist() for x in function(*inputs).values()] == [[5, 1, 1], [10, 2, 2]]
