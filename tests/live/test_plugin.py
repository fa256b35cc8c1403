import json
import os
import re
import subprocess
import sys
import textwrap

import pytest

SUITE = """
import pytest
import torch


def off_by_one(graph, _):
    return lambda *inputs: [x + 1 for x in graph(*inputs)]


@torch.compile(backend="aot_eager")
def right(x):
    return x.sin()


def test_right():
    x = torch.ones(2, requires_grad=True)
    right(x).sum().backward()
    assert torch.equal(x.grad, x.detach().cos())


def test_wrong_unnoticed():
    assert torch.compile(lambda x: x.cos(), backend=off_by_one)(torch.ones(2)).shape == (2,)


@pytest.mark.no_skew
def test_opted_out():
    torch.compile(lambda x: x.tan(), backend=off_by_one)(torch.ones(2))


def test_expects_a_refusal():
    with pytest.raises(torch._dynamo.exc.Unsupported):
        torch.compile(lambda x: print(x), backend="eager", fullgraph=True)(torch.ones(2))
"""


@pytest.fixture
def run(tmp_path):
    def run(suite, *flags):
        (tmp_path / "test_suite.py").write_text(textwrap.dedent(suite))
        plugin = ["-p", "skew.plugin"] if "SKEW_PROGRAM" in os.environ else []
        command = [sys.executable, "-m", "pytest", "--strict-markers", *plugin, *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run


@pytest.mark.parametrize("flags", [[], ["-n", "1"]])
def test_only_a_test_whose_calls_differ_fails(run, flags):
    output = run(SUITE, "--skew", *flags)
    assert "1 failed, 3 passed" in output, output
    assert re.search(r"made at test_suite.py:22:\nvalue in the function at test_suite", output)
    assert "3 compiled calls in 3 tests: 1 agreed, 1 differed, 1 not shown to agree" in output
    assert "1 tests opted out" in output
    assert re.search("unchecked: .*test_expects_a_refusal", output)


def test_other_ways_to_compile_work_as_without_the_flag(run):
    suite = """
        import copy, torch
        from torch._dynamo.testing import CompileCounter

        def test_again():
            counter = CompileCounter()
            inner = torch.compile(lambda x: x.sin(), backend="eager")
            torch.compile(inner, backend=counter)(torch.ones(2))
            assert counter.frame_count == 1
            assert torch._dynamo.explain(inner)(torch.ones(2)).graph_count == 1

        def test_optimize():
            torch._dynamo.optimize("eager", guard_fail_fn=print)(lambda x: x + 1)(torch.ones(2))

        def test_copy():
            copy.deepcopy(torch.compile(torch.nn.Linear(2, 2), backend="eager"))(torch.ones(2))
    """
    output = run(suite, "--skew")
    assert "3 passed" in output, output
    assert re.search("unchecked: .*guard_fail_fn.*test_optimize", output)
    assert re.search("unchecked: .*copy.*test_copy", output)


def test_without_the_flag_it_imports_no_pytorch(run):
    suite = """
        import sys, pytest

        @pytest.mark.no_skew
        def test_it():
            assert "torch" not in sys.modules and "skew.plugin" in sys.modules
    """
    assert "1 passed" in run(suite)


def test_a_lowering_that_a_conftest_breaks_is_caught_and_reduced(run, tmp_path):
    (tmp_path / "conftest.py").write_text(
        "import torch\nfrom torch._inductor.lowering import lowerings\n"
        "sin = lowerings[torch.ops.aten.sin.default]\n"
        "lowerings[torch.ops.aten.erf.default] = lambda x: sin(x)\n"
        "compiled = torch.compile(lambda x: (x * 2).erf().abs())\n"
    )
    suite = """
        import torch
        from conftest import compiled

        def test_shape():
            assert compiled(torch.ones(2)).shape == (2,)
    """
    output = run(suite, "--skew-reduce")
    assert "1 failed" in output and "Reduced to value in erf" in output, output
    (finding,) = tmp_path.glob("skew-out/*/finding.json")
    assert json.loads(finding.read_text())["ops"] == ["erf"]
