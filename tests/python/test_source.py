import ast

import pytest

from skew.source import edits
from skew.source.prelude import prelude_of
from skew.source.standalone import movable, runnable_alone, with_backend

SCRIPT = '''"""A report."""
import os
import sys
import torch

def unused():
    pass

def model(x):
    y = x.sin() + 1
    for _ in range(30):
        y = y.cumsum(0).relu()
    return y, x

def main():
    try:
        print("start")
        got = torch.compile(model, dynamic=True)(torch.ones(100))
        torch.testing.assert_close(got, got, rtol=1, atol=1)
    except ValueError:
        sys.exit(1)

if __name__ == "__main__":
    main()
'''


def all_edits(source):
    for step in range(len(edits.STEPS)):
        start = 0
        while "source" in (edit := edits.edited(source, step, start)):
            yield edit["source"]
            start = edit["index"] + 1


def shrunk(source, *kept):
    while smaller := next((x for x in all_edits(source) if all(k in x for k in kept)), None):
        source = smaller
    return source


def test_edits_lead_to_the_few_lines_that_matter():
    lines = shrunk(SCRIPT, "torch.compile(model", "cumsum").split("\n")
    assert [line.strip() for line in lines if line] == [
        "import torch",
        "def model(x):",
        "y = y.cumsum(0)",
        "def main():",
        "got = torch.compile(model)(torch.ones(2))",
    ]
    assert "x = 1\n" in all_edits("def main():\n    x = 1\nmain()\n")
    assert "abs(-2)\n" in all_edits("size = 2\nother = size\nabs(-other)\n")


def test_no_edit_unbinds_a_name_or_tightens_a_check():
    for source in all_edits(SCRIPT):
        ast.parse(source)
        assert "import torch" in source or "torch." not in source
        assert "assert_close(" not in source or "rtol=1, atol=1" in source
    assert edits.edited(SCRIPT, len(edits.STEPS), 0) == {"is_past_the_last": True}


def test_no_edit_plants_a_bug_in_the_scripts_own_compiler():
    backend = "def mine(graph, _):\n    graph.recompile()\n    return graph.forward\n"
    source = f"import torch\n{backend}torch.compile(abs, backend=mine)(torch.ones(9))\n"
    assert any(all_edits(source))
    assert all(backend in x or "def mine" not in x for x in all_edits(source))


def prelude(tmp_path, source):
    source = f"import torch\n{source}\n"
    (tmp_path / "script.py").write_text(source)
    line = next(n for n, text in enumerate(source.split("\n"), 1) if "torch.compile" in text)
    return prelude_of(tmp_path / "script.py", line)


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ("from torch._inductor import lowering as L\nk = 2\nL.lowerings[0] = lambda: k", "k = 2"),
        ("table = torch._inductor.lowering.lowerings\ntable.pop(0)", "table.pop(0)"),
        ("@torch._inductor.lowering.register_lowering(0)\ndef mine(): pass", "def mine"),
        ("def install():\n    torch._dynamo.config.x = 1\ninstall()", "install()"),
        ("setattr(torch._inductor.ir, 'x', 1)", "setattr"),
        ("import neighbour", "sys.path.append"),
    ],
)
def test_a_prelude_holds_the_changes_and_not_the_model(tmp_path, source, kept):
    (tmp_path / "neighbour.py").write_text("import torch\ntorch._dynamo.config.x = 1\n")
    text = prelude(tmp_path, f"{source}\nmodel = torch.nn.ReLU()\ntorch.compile(model)")
    assert kept in text
    assert "ReLU" not in text


def test_a_prelude_enters_the_patch_that_the_call_is_under(tmp_path):
    text = prelude(tmp_path, "with torch._dynamo.config.patch(x=1):\n    torch.compile(abs)")
    assert "torch._dynamo.config.patch(x=1)).__enter__()" in text


def test_what_a_case_holds_needs_no_prelude(tmp_path):
    source = "torch.manual_seed(0)\ntorch._inductor.config.x = 1\ntorch.backends.y = 1"
    assert prelude(tmp_path, f"{source}\ntorch.compile(abs)") == ""


def test_a_moved_script_keeps_its_place_and_arguments(tmp_path, monkeypatch):
    (tmp_path / "it's.py").write_text("import sys\nseen = __file__, sys.argv[1:]\n")
    monkeypatch.setattr("sys.argv", ["elsewhere.py"])
    names = {}
    exec(movable(tmp_path / "it's.py", ["a'\n"]), names)
    assert names["seen"] == (str(tmp_path / "it's.py"), ["a'\n"])


def test_a_script_alone_gets_its_seeds_options_and_test_runner():
    text = runnable_alone("import torch\ndef test_it(): torch.randn(1)", {"cpp.x": "1"})
    assert text.index("manual_seed(0)") < text.index("config.cpp.x = 1") < text.index("pytest.main")
    assert runnable_alone("import torch\ntorch.ones(1)\n", {}) == "import torch\ntorch.ones(1)\n"


def test_every_use_of_compile_gets_the_backend():
    source = "@torch.compile\ndef f(): re.compile('a')\ntorch.compile(f, mode='x')\nm.compile()"
    text = with_backend(source, "eager")
    assert text.count("backend='eager'") == 3
    assert "mode" not in text
