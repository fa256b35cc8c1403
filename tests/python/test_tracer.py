import torch

from skew.scripts.call import Call
from skew.scripts.tracer import Tracer


def trace(function, *args):
    call = Call(function, args, {})
    with Tracer(call, most_elements=100) as tracer:
        call.run()
    return tracer


def test_operators_become_lines_and_a_write_has_no_result():
    tracer = trace(lambda x: x.exp().neg_(), torch.ones(2))
    lines = [line["text"] for line in tracer.lines]
    assert lines == ["t0 = aten.exp.default(x0)", "aten.neg_.default(t0)"]


def test_an_input_keeps_its_marked_dimensions():
    x = torch.ones(2, 3)
    torch._dynamo.mark_dynamic(x, 1)
    assert trace(torch.exp, x).inputs[0]["dims"] == ["auto", "dynamic"]


def test_an_obstacle_names_the_users_line():
    tracer = trace(lambda x: x.exp(), torch.ones(101))
    assert tracer.obstacle.startswith("inputs that are too large (test_tracer.py:")


def test_the_trace_goes_on_after_an_operator_that_raises():
    tracer = trace(lambda x, i: x.index_select(0, i).exp(), torch.ones(2), torch.tensor([5]))
    assert tracer.raised and tracer.lines[-1]["text"] == "t1 = aten.exp.default(t0)"
