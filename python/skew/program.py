"""The `skew` program that the wheel holds, and how to start it on this environment's PyTorch."""

import importlib.metadata
import importlib.util
import os
import re
import signal
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

_PACKAGE = Path(__file__).parent
#: The folder of cases that skew ships, for `skew replay`.
CORPUS = _PACKAGE / "corpus"

_BUILD_AGAIN = "pip install --force-reinstall --no-deps --no-cache-dir SOURCE_OF_SKEW"


class InstallationError(RuntimeError):
    """skew cannot run in this environment."""


def _interface_of(version: str) -> str:
    """The builds of one release for different devices share it."""
    return re.sub(r"\+(cpu|cu\d+|rocm[\d.]+|xpu)$", "", version)


def _libtorch_folder(built_for: str) -> Path:
    """LibTorch has no stable C++ interface, so any other version could crash the program."""
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        raise InstallationError(f"{sys.executable} has no PyTorch; install torch=={built_for}")
    version = importlib.metadata.version("torch")
    if _interface_of(version) != _interface_of(built_for):
        raise InstallationError(
            f"this skew was built for PyTorch {built_for}, and {sys.executable} has {version}. "
            f"Build skew for it, from its git URL or folder:\n  {_BUILD_AGAIN}"
        )
    # conda's package holds only links, from which the libraries would not find their own.
    return (Path(spec.origin).parent / "lib" / "libtorch_cpu.so").resolve().parent


def launch() -> tuple[str, dict[str, str]]:
    """The program's path and its variables. SKEW_PROGRAM names one that was built otherwise."""
    variables = dict(os.environ, SKEW_DEFAULT_PYTHON=sys.executable)
    if other := os.environ.get("SKEW_PROGRAM"):
        return other, variables
    program = _PACKAGE / "bin" / "skew"
    if not program.exists():
        raise InstallationError(f"{program} is missing; install skew-fuzz, or set SKEW_PROGRAM")
    libraries = _libtorch_folder(program.with_name("torch-version").read_text("utf-8"))
    # The program puts the user's own value back, for the Pythons that it starts.
    own = variables["SKEW_USERS_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH", "")
    variables["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [str(libraries), own]))
    return str(program), variables


def command_name(program: str) -> str:
    """What the commands in a finding's folder call skew."""
    script = Path(sysconfig.get_path("scripts"), "skew")
    return str(script) if "SKEW_PROGRAM" not in os.environ and script.exists() else program


def main() -> NoReturn:
    try:
        program, variables = launch()
    except InstallationError as error:
        print(f"skew: {error}", file=sys.stderr)
        sys.exit(125 if "--git-bisect" in sys.argv else 3)
    # Python ignores these, and a new program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    name = command_name(program) if sys.argv[0].endswith(".py") else sys.argv[0]
    os.execve(program, [name, *sys.argv[1:]], variables)
