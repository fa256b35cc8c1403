import types

import torch

from skew.scripts.call import Call
from skew.scripts.contents import Contents, text_of
from skew.scripts.reachable import is_library, plain_tensors, reachable

SCALE = torch.ones(1)


def contents_of(value):
    contents = Contents()
    contents.add_result("result", value, set())
    return contents


def test_all_of_skew_is_a_library_and_a_script_is_not():
    assert all(map(is_library, ["skew.compat", "skew.scripts.tracer", "torch.nn", "json"]))
    assert not any(map(is_library, ["__main__", "skewed", "torchvision"]))


def test_a_function_reaches_its_closure_and_the_globals_that_it_names():
    layer = torch.nn.Linear(1, 1)
    found = plain_tensors(reachable([("self", lambda x: layer(x) * SCALE)]))
    assert set(found) == {"SCALE", "layer.weight", "layer.bias"}


def test_a_tensor_counts_once_under_its_nearest_name_even_in_a_cycle():
    state = {"deep": [SCALE], "near": SCALE}
    state["again"] = state
    assert list(plain_tensors(reachable([("state", state)]))) == ["state['near']"]


def test_a_result_is_taken_apart_into_numbers_and_facts():
    contents = contents_of({"b": types.SimpleNamespace(y=SCALE), "a": (2, "text")})
    assert [name for name, _ in contents.numbers] == ["result['a'][0]", "result['b'].y"]
    facts = {fact["name"]: fact["text"] for fact in contents.facts}
    assert facts["result"] == "a dict with the keys 'b', 'a'"
    assert facts["result['a'][1]"] == "'text'"
    assert not contents.unchecked


def test_a_sparse_tensor_is_compared_as_a_dense_one():
    [(_, dense)] = contents_of(torch.eye(2).to_sparse()).further_numbers
    assert dense.tolist() == [[1, 0], [0, 1]]


def test_what_hides_its_content_is_unchecked():
    assert contents_of(object()).unchecked == ["result, a object: it does not show its content"]


def test_long_texts_are_cut_and_still_differ():
    one, other = (text_of("x" * 1000 + end) for end in "ab")
    assert one != other and len(one) < 500


def test_a_call_tells_what_it_has_written_and_changed():
    def step(read, written, log):
        written.add_(read)
        log.append(1)

    call = Call(step, (torch.ones(2), torch.ones(2), []), {})
    seen = call.observe({"notice": True, "written": [], "graded": [], "kept": [], "backward": None})
    assert (seen["written"], seen["kept"]) == ([1], ["log", "log[0]"])
    assert [len(x["bytes"]) for x in seen["inputs"]] == [0, 8]
