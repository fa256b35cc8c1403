import pytest
import torch
from torch._inductor.compiler_bisector import CompilerBisector

from skew import precision
from skew.switches import switch_off


def test_precision_goes_back_even_after_an_error():
    before = precision.positions()
    with pytest.raises(KeyError), precision.switched_to({}):
        torch.set_float32_matmul_precision("medium")
        assert precision.positions() != before
        raise KeyError
    assert precision.positions() == before


def test_noted_positions_can_be_taken_up_again_and_become_options():
    with precision.switched_to({}):
        torch.set_float32_matmul_precision("medium")
        coarse = precision.positions()
    assert precision.as_options(on_gpu=False) == {}
    with precision.switched_to(coarse):
        assert precision.as_options(on_gpu=False) == {"precision.matmul": "medium"}
        assert precision.as_options(on_gpu=True)["precision.matmul"] == "high"


def test_the_bisector_turns_off_only_what_is_named_and_logs_all(monkeypatch, tmp_path):
    monkeypatch.setattr(CompilerBisector, "disable_subsystem", None)
    switch_off(["lowerings:add", "passes:*"], str(tmp_path / "log"))
    asked = [("lowerings", "add_3"), ("lowerings", "mul"), ("passes", "any")]
    answers = [CompilerBisector.disable_subsystem("inductor", s, n.__str__) for s, n in asked]
    assert answers == [True, False, True]
    assert (tmp_path / "log").read_text().split() == [
        "lowerings:add",
        "lowerings:mul",
        "passes:any",
    ]
