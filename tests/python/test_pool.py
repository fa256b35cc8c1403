import pytest
from torch._inductor.async_compile import AsyncCompile

from skew.cases.pool import Kernel, Pool, Unbuilt
from skew.compat import inductor


@pytest.fixture
def builds(monkeypatch):
    """Stands in for the C++ compiler, which fails on the word BAD."""
    seen = []

    def load_binding(_, source, body):
        seen.append((source, body))
        if "BAD" in source:
            raise RuntimeError("it does not build")
        return lambda index, arguments: arguments[0].append(index)

    monkeypatch.setattr(inductor, "load_binding", load_binding)
    return seen


def kernel(text, header="a.h"):
    return Kernel(("const float*",), f"#include <{header}>\nvoid kernel() {{ {text} }}")


def test_inductor_gets_one_stand_in_for_equal_kernels():
    assert inductor.has_kernel_hooks()
    wanted = []
    with Pool().collecting(wanted):
        one, again, other = (AsyncCompile().cpp_pybinding(["int"], text) for text in "aab")
    assert one is again is not other and wanted == [one, one, other]
    with pytest.raises(Unbuilt):
        one(1)


def test_kernels_share_a_file_and_each_has_its_branch(builds):
    kernels, called = [kernel("first"), kernel("second")], []
    Pool.build(kernels)
    [(source, body)] = builds
    assert source.count("#include") == 1
    assert source.index("first") < source.index("namespace pooled_1") < source.index("second")
    assert "case 1: pooled_1::kernel_1(parse_arg<float*>(PyTuple_GET_ITEM(args, 1), 0))" in body
    kernels[1](called)
    assert called == [1]


def test_kernels_with_other_headers_are_built_apart(builds):
    Pool.build([kernel("first"), kernel("second", "b.h"), kernel("third")])
    assert [source.count("namespace") for source, _ in builds] == [2, 1]


def test_a_bad_kernel_spoils_no_other(builds):
    kernels = [kernel(text) for text in ("first", "BAD", "third")]
    Pool.build(kernels)
    assert [x.entry is not None for x in kernels] == [True, False, True]
