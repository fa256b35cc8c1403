import pytest
import torch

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
