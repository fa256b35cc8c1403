import contextlib
import os
import subprocess
import sys

import pytest
import torch

from skew import compat
from skew.scripts.forks import fork, wait_for
from skew.scripts.omissions import Omissions, names_python

# As in the worker, a copy needs none of the threads that PyTorch has started.
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


@pytest.fixture
def omitted(tmp_path):
    """What is noticed of an action. It runs in a copy, since watching is for good."""
    for name in ("python3", "git"):
        (tmp_path / name).write_text("#!/bin/sh\n")
        (tmp_path / name).chmod(0o755)

    def run(action, is_inside_call=False):
        omissions = Omissions(tmp_path)

        def watched():
            os.chdir(tmp_path)
            os.environ["PATH"] = str(tmp_path)
            omissions.watch(lambda: is_inside_call)
            action()

        assert wait_for(fork(watched)) == 0
        return [text.partition(":")[0] for text in omissions.all()]

    return run


@pytest.fixture(autouse=True, scope="module")
def import_once():
    for module in compat.OTHER_COMPILERS:
        __import__(module)


STARTS = {
    "list": lambda name: subprocess.call([name, "-V"]),
    "bytes": lambda name: subprocess.call([os.fsencode(name)]),
    "executable": lambda name: subprocess.call(["disguise"], executable=name),
    "shell": lambda name: subprocess.call(f"cd . && {name} -V", shell=True),
    "system": lambda name: os.system(f"{name} -V"),
    "posix_spawn": lambda name: os.waitpid(os.posix_spawnp(name, [name], {}), 0),
    "spawn": lambda name: os.spawnlp(os.P_WAIT, name, name),
    "exec": lambda name: os.execlp(name, name),
}
OTHER_PYTHON = ["what the script runs in another Python"]


@pytest.mark.parametrize("way", STARTS)
def test_another_python_is_noticed_and_git_is_not(omitted, way):
    assert omitted(lambda: STARTS[way]("git")) == []
    assert omitted(lambda: STARTS[way]("python3")) == OTHER_PYTHON


def test_a_python_that_the_compiled_function_starts_is_noticed(omitted):
    compiled = torch.compile(lambda x: x + os.system("python3"), backend="eager")
    assert omitted(lambda: compiled(torch.ones(1)), is_inside_call=True) == OTHER_PYTHON


def test_a_python_that_the_compiler_starts_is_not_noticed(omitted):
    probe = {"__name__": "torch._inductor.cpu_vec_isa", "subprocess": subprocess}
    assert omitted(lambda: exec("subprocess.call(['python3'])", probe)) == []


@pytest.mark.parametrize(
    "line",
    [
        sys.executable,
        "/usr/bin/python3.12 -m train",
        "env A=1 timeout 5 pytest",
        "torchrun --nproc-per-node 2 train",
        "ipython",
        "./train.py",
        "/bin/sh -c git pull;python x",
        "bash -c 'python x'",
    ],
)
def test_commands_that_name_a_python(line):
    assert names_python(line)


@pytest.mark.parametrize(
    "line", ["", "nvidia-smi -L", "/bin/sh -c git diff model.py", "g++ -I/include/python3.12 a.cpp"]
)
def test_commands_that_name_none(line):
    assert not names_python(line)


def test_another_compiler_is_noticed_only_outside_compiled_calls(omitted):
    def build():
        with contextlib.suppress(TypeError):
            torch._inductor.compile()

    assert omitted(build, is_inside_call=True) == []
    assert omitted(build) == ["what torch._inductor.compile makes"]
