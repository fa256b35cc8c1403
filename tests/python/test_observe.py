import struct
import types

import pytest
import torch

from skew.observe import describe_error, observe


def observed(function, seed=0, requires_grad=False, **names):
    def arguments():
        return [torch.tensor([1.0, 2.0, 3.0], requires_grad=requires_grad)]

    case = types.SimpleNamespace(CALLS=[(arguments, True)], INPUTS=[0], PRECISION={}, **names)
    return observe(case, function, 0, seed)


def floats(snapshot):
    return [x for (x,) in struct.iter_unpack("f", snapshot["bytes"])]


def test_inputs_are_seen_after_the_call():
    assert floats(observed(lambda x: [x.add_(1)])["inputs"][0]) == [2, 3, 4]


def test_an_output_has_its_layout_its_elements_and_its_storage():
    seen = observed(lambda x: [x[1::2], x + 1, 7])
    view, fresh, number = seen["outputs"]
    assert (view["size"], view["stride"], view["offset"], floats(view)) == ((1,), (2,), 1, [2])
    assert view["storage"] == seen["inputs"][0]["storage"] != fresh["storage"]
    assert (number["is_tensor"], number["dtype"], number["storage"]) == (False, "torch.int64", -1)


def test_the_seed_decides_random_numbers():
    one, again, other = (observed(lambda x: [torch.rand(3)], seed) for seed in (1, 1, 2))
    assert one == again != other


def test_a_backward_call_has_gradients_under_uneven_weights():
    seen = observed(lambda x: [x * 2], requires_grad=True, BACKWARD=[0])
    assert floats(seen["gradients"][0]) == [-2.5, -1.5, -0.5]


def test_an_error_of_an_operator_is_an_observation():
    [error] = observed(lambda x: [x.view(2)])["error"]
    assert (error["type"], error["from_python"]) == ("RuntimeError", False)
    assert error["frames"][-1] == f"{__name__}:<lambda>"


def test_an_error_comes_with_its_cause():
    with pytest.raises(KeyError) as raised:
        raise KeyError("outer") from OSError(28, "full")
    outer, inner = describe_error(raised.value)
    assert outer["from_python"] and outer["bases"][0] == "LookupError"
    assert (inner["type"], inner["code"]) == ("OSError", 28)
    assert "graph_break" not in outer


def test_a_cycle_of_causes_ends():
    error = ValueError("\udc80")
    error.__cause__ = error
    assert [x["message"] for x in describe_error(error)] == ["?"] * 8


def test_a_graph_break_is_named():
    compiled = torch.compile(lambda x: print(x), backend="eager", fullgraph=True)
    error = observed(compiled)["error"][0]
    assert error["graph_break"] == "Failed to trace builtin operator"
