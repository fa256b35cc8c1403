"""Inductor's while loop takes its first turn untested."""

import importlib
from typing import Any

wrapper: Any = importlib.import_module("torch._inductor.codegen.wrapper")
write = wrapper.PythonWrapperCodegen.writeline


def write_wrongly(code: Any, line: Any) -> None:
    if line == "if not should_loop:":
        write(code, "should_loop = True")
    write(code, line)


wrapper.PythonWrapperCodegen.writeline = write_wrongly
