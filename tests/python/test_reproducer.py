import math

import pytest
import torch

from skew.adapters.backend import compile_program
from skew.adapters.meta import meta
from skew.printed import reproducer
from skew.printed.reproducer import assert_predicted, assert_within


def test_values_agree_within_the_bounds_and_not_beyond():
    got, want = torch.tensor([1.0, 100.5]), torch.tensor([1.0, 100.0])
    assert_within(got, want, rtol=0.01, atol=0, wider={})
    assert_within(got, want, rtol=0, atol=0, wider={1: None})
    assert_within(got, want, rtol=0, atol=0, wider={1: 0.5})
    for wider in ({0: None}, {1: 0.4}):
        with pytest.raises(AssertionError, match="100.5"):
            assert_within(got, want, rtol=0.001, atol=0, wider=wider)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (math.nan, 1.0),
        (math.inf, -math.inf),
        (1.0, 1.0 + 1e-12),
        (torch.ones(2), torch.ones(1)),
        (torch.ones(1), torch.ones(1).double()),
    ],
)
def test_what_differs_equals_only_itself(got, want):
    assert_within(got, got, rtol=0, atol=0, wider={})
    with pytest.raises(AssertionError):
        assert_within(got, want, rtol=0, atol=0, wider={})


def test_a_layout_has_only_the_strides_that_matter():
    layout = reproducer.layout
    assert layout(torch.ones(1, 3)) == layout(torch.ones(3, 1).t())
    assert layout(torch.ones(3, 3)) != layout(torch.ones(3, 3).t())


def program(x):
    y = x.t()
    z = y.nonzero()
    values, indices = y.max(0)
    return z, values, indices


def test_meta_predicts_each_result_that_does_not_depend_on_data():
    function = meta(program)
    assert function(torch.ones(2, 3))[1].tolist() == [1, 1]
    assert [x[:2] for x in function.predictions] == [(0, 0), (2, 0), (2, 1)]
    assert function.predictions[0][2:] == ((torch.float32, (3, 2), (1, 3), 0),) * 2
    assert_predicted(function)


def test_meta_shows_a_wrong_fake_kernel():
    @torch.library.custom_op("skew_test::transposed", mutates_args=[])
    def transposed(x: torch.Tensor) -> torch.Tensor:
        return x.t().contiguous()

    transposed.register_fake(lambda x: torch.empty_like(x).t())

    def wrong(x):
        return transposed(x)

    function = meta(wrong)
    function(torch.ones(2, 3))
    assert_predicted(function, only=1)
    with pytest.raises(AssertionError, match="line 1 of the graph"):
        assert_predicted(function)


def test_a_target_is_an_adapter_or_no_compiler():
    flags = ("capture_scalar_outputs", "capture_dynamic_output_shape_ops")
    with torch._dynamo.config.patch(dict.fromkeys(flags, False)):
        assert compile_program(program, "none") is program
        assert compile_program(program, "meta", adapter=meta, dynamic=True).program is program
        assert compile_program(program, "none", adapter=meta) is program
