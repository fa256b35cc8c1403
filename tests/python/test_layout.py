import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

import skew

PACKAGE = Path(skew.__file__).parent
EXEMPT = ("compat", "printed", "adapters")
# Python's own private names, and two words that are no names.
NOT_PYTORCHS = {
    *("_getframe", "_current_frames", "_exit", "_shutdown", "_start_method"),
    *("_backward", "_again"),
}
PRIVATE = re.compile(r"_[A-Za-z]\w*")


def dotted_names(node):
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom) and not node.level:
        return [f"{node.module}.{alias.name}" for alias in node.names]
    if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self":
        return [node.attr]
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return [node.value]
    return []


def private_names(source):
    """A value's type is not known here, so any private name counts but those of `self`."""
    names = [name for node in ast.walk(ast.parse(source)) for name in dotted_names(node)]
    return set(filter(PRIVATE.fullmatch, ".".join(names).split("."))) - NOT_PYTORCHS


@pytest.mark.parametrize(
    "source",
    [
        "import torch._dynamo.config",
        "from torch import _C",
        "from torch.utils._pytree import tree_map",
        "torch._inductor.config.x = 1",
        "self.tensor._cdata",
        "getattr(op, '_schema')",
        "getattr(x, f'_dynamo_{mark}_indices')",
        "import_module('torch._functorch.config')",
    ],
)
def test_each_way_to_a_private_name_is_seen(source):
    assert private_names(source)


def test_only_compat_uses_private_names_of_pytorch():
    files = [x for x in PACKAGE.rglob("*.py") if x.relative_to(PACKAGE).parts[0] not in EXEMPT]
    assert PACKAGE / "scripts" / "tracer.py" in files
    assert {str(x): names for x in files if (names := private_names(x.read_text()))} == {}


def run_python(code):
    subprocess.run([sys.executable, "-Bc", code], cwd=PACKAGE.parent, check=True)


def test_importing_the_package_does_not_import_pytorch():
    run_python("import skew, sys; assert 'torch' not in sys.modules")


def test_the_worker_can_be_imported_with_a_pytorch_that_has_nothing():
    run_python("import sys; sys.modules['torch'] = type(sys)('torch'); import skew.worker")
