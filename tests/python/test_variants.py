import pytest
import torch

from skew.scripts.fingerprints import fingerprint
from skew.scripts.noise import Noise
from skew.scripts.variants import Draws, Float64

X = torch.linspace(1, 2, 64)


def noise(seed=0, **lists):
    names = ("exact", "cancel", "uninitialised", "interpolate", "matmul", "convolution", "jump")
    return Noise({"kind": "noise", "seed": seed} | dict.fromkeys(names, ()) | lists)


def test_float64_keeps_what_float32_rounds_away():
    with Float64([]):
        result = (X + 1e9).float() - 1e9
    assert result.dtype == torch.float64
    assert torch.allclose(result, X.double())


def test_float64_gets_the_random_numbers_of_float32():
    with Draws() as draws:
        narrow = torch.rand_like(X)
    with Float64(draws.results):
        wide = torch.rand_like(X)
    assert wide.dtype == torch.float64 and torch.equal(wide.float(), narrow)


def test_float64_refuses_to_reinterpret_bits():
    with pytest.raises(RuntimeError, match="bits"), Float64([]):
        X.view(torch.int32)


def test_noise_moves_a_result_by_a_few_units_and_leaves_the_operand():
    operand = X.clone()
    with noise():
        result = operand * 3
    assert 0 < (result / (X * 3) - 1).abs().max() < 12 * torch.finfo().eps
    assert torch.equal(operand, X)


def test_the_seed_decides_the_noise():
    def run(seed):
        with noise(seed):
            result = X.exp()
        return result.tolist()

    assert run(1) == run(1) != run(2)


def test_noise_spares_exact_operators_and_integers():
    with noise(exact=["neg"]):
        negated, whole = -X, torch.arange(3) * 2**40
    assert torch.equal(negated, -X) and whole.tolist() == [0, 2**40, 2**41]


def test_noise_fills_uninitialised_memory():
    with noise(uninitialised=["empty"]):
        result = torch.empty(64, dtype=torch.uint8)
    assert set(result.tolist()) == {0, 0x41}


def test_noise_reaches_each_element_of_a_large_tensor_in_any_layout():
    large = torch.linspace(1, 2, 600_000).view(1000, 600).t()
    with noise():
        result = large * 3
    errors = (result / (large * 3) - 1).abs()
    assert result.stride() == large.stride()
    assert errors.max() < 12 * torch.finfo().eps and (errors > 0).float().mean() > 0.7


def test_noise_spares_sums_of_whole_numbers_while_they_fit():
    whole, wide = torch.arange(64.0), torch.full((64,), 2.0**24)
    with noise():
        total, rounded = (whole + 3).sum(), wide + 2
    assert total == 2208 and not torch.equal(rounded, wide + 2)


def test_noise_runs_a_loop_once_and_goes_inside_it():
    count = torch.zeros(())

    def advance(i, x):
        count.add_(1)
        return i + 1, x.exp().log()

    start = (torch.tensor(0), X)
    with torch.no_grad(), noise():
        result = torch.ops.higher_order.while_loop(lambda i, _: i < 3, advance, start, ())[1]
    assert count == 3 and 0 < (result - X.exp().log()).abs().max() < 1e-4


def test_noise_runs_a_custom_operator_once_and_spares_its_whole_numbers():
    calls = []

    @torch.library.custom_op("skew_tests::counted_exp", mutates_args=["count"])
    def counted_exp(x: torch.Tensor, count: torch.Tensor) -> torch.Tensor:
        calls.append(count.add_(1))
        return x.exp()

    count = torch.full((64,), 1000.0)
    with noise():
        result = counted_exp(X, count)
    assert len(calls) == 1 and set(count.tolist()) == {1001}
    assert 0 < (result - X.exp()).abs().max() < 1e-4


@pytest.mark.parametrize(
    ("function", "jumps", "coarsest"),
    [
        (lambda x: (x / 3).bfloat16().float() ** 2, False, "torch.bfloat16"),
        (lambda x: x * (torch.arange(64) > 3), False, "torch.float32"),
        (lambda x: (x * 3).long(), True, "torch.float32"),
        (lambda x: x.exp() > 3, True, "torch.float32"),
        (lambda x: x.exp().tolist(), True, "torch.float32"),
    ],
)
def test_noise_tells_what_the_call_does(function, jumps, coarsest):
    mode = noise(jump=["div", "pow", "gt", "_to_copy"])
    with mode.survey.watching_ways_out(), mode:
        function(X)
    survey = mode.survey.describe()
    assert (survey["jumps"], survey["coarsest"]) == (jumps, coarsest)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
def test_a_fingerprint_shows_any_change_to_a_large_tensor(dtype):
    x = torch.linspace(1, 2, 200_000, dtype=dtype)
    changed = [-x, x.flip(0), x.roll(2), *(x.index_fill(0, torch.tensor(i), 0) for i in (0, -1))]
    assert fingerprint(x) == fingerprint(x.clone())
    assert fingerprint(x) not in map(fingerprint, changed)
