import subprocess
import sys
from pathlib import Path

import skew


def test_only_a_pytorch_that_stays_without_bytecode_needs_the_cache(tmp_path):
    (tmp_path / "torch").mkdir()
    (tmp_path / "torch/__init__.py").touch()
    probe = Path(skew.__file__).with_name("bytecode.py").read_text()

    def run(*words):
        return subprocess.run([sys.executable, "-E", *words], cwd=tmp_path, check=False).returncode

    assert run("-B", "-c", probe) == 71
    assert run("-c", probe) == 0
    run("-c", "import torch")
    assert run("-B", "-c", probe) == 0
