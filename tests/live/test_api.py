import collections
import os
import random
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
import torch

import skew
from skew.live.checker import checker


def off_by_one(graph, _):
    return lambda *inputs: [x + 1 for x in graph(*inputs)]


def doubles_gradients(graph, _):
    return lambda *inputs: [2 * x - x.detach() for x in graph(*inputs)]


@pytest.fixture(autouse=True)
def empty_caches():
    torch._dynamo.reset()


def test_a_closure_passes_and_passes_again_from_the_cache():
    scale = torch.tensor(3.0)

    def function(x, *, shift):
        return x.sin() * scale + shift

    for _ in range(2):
        result = skew.check(function, torch.ones(3), kwargs={"shift": 1}, backend="aot_eager")
        assert (result.verdict, result.unchecked) == ("pass", [])
    assert torch.equal(result.value, function(torch.ones(3), shift=1))


def test_a_wrong_value_is_explained():
    with pytest.raises(skew.Mismatch, match=r"(?s)value in .*test_api.py.*eager 2.0, compiled 3.0"):
        skew.assert_matches_eager(lambda x: x * 2, torch.ones(1), backend=off_by_one)


def test_gradients_are_compared_and_the_graph_stays_usable():
    model = torch.nn.Linear(2, 2)
    result = skew.check(model, torch.ones(2), backend=doubles_gradients)
    assert result.verdict == "gradient" and not result
    assert model.weight.grad is None
    result.value.sum().backward()
    assert skew.check(model, torch.ones(2), backend=doubles_gradients, backward=False)


@pytest.mark.parametrize("forks", [True, False])
def test_the_caller_is_left_as_one_call_leaves_it(forks, monkeypatch):
    for module in ("halts", "checker"):
        monkeypatch.setattr(f"skew.live.{module}.can_fork", lambda: forks)

    def states(call):
        torch.manual_seed(1)
        random.seed(1)
        x, log = torch.zeros(64), []

        def function(x):
            log.append(1)
            return torch.nn.functional.dropout(x.add_(1), 0.5)

        y = call(function, x)
        config = torch._inductor.config.get_config_copy()["fallback_random"]
        return x.tolist(), y.tolist(), log, torch.rand(1).item(), random.random(), config

    assert states(skew.assert_matches_eager) == states(lambda f, x: torch.compile(f)(x))


def test_what_the_function_prints_shows_once(capfd):
    def function(x):
        print("hello")
        return x + 1

    assert skew.check(function, torch.ones(1), backend="eager")
    assert capfd.readouterr().out == "hello\n"


def test_the_eager_side_compiles_nothing():
    inner = torch.compile(lambda x: x * 2, backend=off_by_one)
    assert skew.check(inner, torch.ones(1), backend=off_by_one).verdict == "value"
    assert skew.check(lambda x: inner(x), torch.ones(1), backend="eager").verdict == "pass"


def test_a_module_that_has_compiled_itself_gets_the_backend_asked_for():
    class Sine(torch.nn.Module):
        def forward(self, x):
            return x.sin()

    model = Sine()
    model.compile(backend="eager")
    assert skew.check(model, torch.ones(2), backend=off_by_one).verdict == "value"


def test_shared_memory_is_written_once(tmp_path):
    mapped = numpy.memmap(tmp_path / "data", numpy.float32, "w+", shape=2)
    for x in torch.zeros(2).share_memory_(), torch.from_numpy(mapped):
        assert skew.check(lambda x: x.add_(1) * 2, x, backend="eager")
        assert x.tolist() == [1, 1]


def test_a_thread_pool_goes_on_working():
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        assert skew.check(
            lambda x: x + pool.submit(int, 1).result(), torch.ones(1), backend="eager"
        )


def test_what_cannot_be_undone_still_happens_once(monkeypatch):
    monkeypatch.setattr("skew.live.halts.can_fork", lambda: False)
    weight, counts = torch.ones(2, requires_grad=True), numpy.zeros(1)
    x = weight * 3

    def function(x):
        counts[0] += 1
        return x.mul_(2)

    assert skew.check(function, x, backend="eager").verdict == "inconclusive"
    x.sum().backward()
    assert (x.tolist(), weight.grad.tolist(), counts[0]) == ([6, 6], [6, 6], 1)


def test_a_containers_own_methods_fail_no_call():
    class Pair(tuple):
        def __len__(self):
            raise NotImplementedError

    class Lazy(collections.UserDict):
        def __iter__(self):
            raise NotImplementedError

    def function(x, _):
        return x + 1

    assert skew.check(function, torch.ones(1), Pair((1, 2)), backend="eager")
    result = skew.check(function, torch.ones(1), Lazy(), backend="eager")
    assert result.value.item() == 2 and "NotImplementedError" in result.unchecked[0]


def test_a_cond_keeps_the_gradients_of_what_it_captures():
    def function(x, w):
        return torch.cond(x.sum() > 0, lambda: x * w, lambda: x + w, ())

    inputs = torch.ones(2, requires_grad=True), torch.ones(2, requires_grad=True)
    skew.assert_matches_eager(function, *inputs, backend="aot_eager")


def test_no_pass_for_a_call_that_was_not_compiled_or_not_compared():
    assert skew.check(lambda x: x, 1, backend="eager").verdict == "refused"
    raising = skew.check(lambda x: x.view(7), torch.ones(2), backend="eager")
    assert raising.verdict == "inconclusive" and "both sides raise" in raising.unchecked[0]

    def function(x):
        return x + 1

    with torch._dynamo.config.patch(recompile_limit=1):
        dtypes = torch.float32, torch.int64, torch.float64
        results = [skew.check(function, torch.ones(1, dtype=x), backend="eager") for x in dtypes]
    assert [x.verdict for x in results] == ["pass", "refused", "refused"]


def test_a_judge_that_dies_costs_one_verdict():
    judge = checker().start()._process.pid

    def kills(graph, _):
        os.kill(judge, signal.SIGKILL)
        return graph.forward

    result = skew.check(lambda x: x + 1, torch.ones(1), backend=kills)
    assert result.verdict == "inconclusive" and result.value.item() == 2
    assert skew.check(lambda x: x + 1, torch.ones(1), backend="eager")


def test_reduce_takes_a_lambda_with_a_closure(tmp_path):
    weight = torch.ones(1, 3, 2, dtype=torch.int32)
    x = torch.ones(1, 1, 3, dtype=torch.int32)
    finding = skew.reduce(lambda x: torch.bmm(x.abs(), weight), x, out=tmp_path)
    assert finding.title == "dtype in bmm"
    assert "torch.bmm(" in finding.reproducer and "torch.load" not in finding.reproducer
