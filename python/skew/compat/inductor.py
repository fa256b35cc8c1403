"""How the worker starts, speeds up and builds with Inductor.

Its code generator is imported on demand: a script that gets a GPU starts without it.
"""

import functools
import importlib
import importlib.util
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch._inductor.compiler_bisector import CompilerBisector

from . import Context


def import_inductor() -> None:
    for name in ("async_compile", "codecache", "cpp_builder", "cpu_vec_isa", "utils"):
        importlib.import_module(f"torch._inductor.{name}")


def import_whole_compiler() -> None:
    for name in ("_inductor.compile_fx", "_inductor.codegen.cpp", "utils.cpp_extension"):
        importlib.import_module(f"torch.{name}")


def default_cache_folder() -> Path:
    from torch._inductor.runtime.cache_dir_utils import default_cache_dir

    return Path(default_cache_dir())


def holds_kernels(folder: Path) -> bool:
    """Of those in Inductor's cache. Each of C++ is named for two letters of its files' hash."""
    return len(folder.name) == 2 or folder.name == "triton"


def vector_isa() -> str:
    """The first call probes the processor."""
    from torch._inductor import cpu_vec_isa

    return str(cpu_vec_isa.pick_vec_isa())


def scalar_code(wanted: bool) -> Context:
    """No processor has vectors of one bit, so meanwhile Inductor uses none."""
    context: Context = torch._inductor.config.patch({"cpp.simdlen": 1} if wanted else {})
    return context


def generated_code(compiled: Callable[..., Any], *arguments: Any) -> str:
    from torch._inductor import utils

    return "".join(utils.run_and_get_code(compiled, *arguments)[1])


def forget_compiled() -> None:
    from torch._inductor import utils

    torch._dynamo.reset()
    utils.clear_caches()


def replace_bisector(is_off: Callable[..., bool]) -> None:
    """PyTorch asks it with a backend, a subsystem and perhaps a function that describes a step."""
    CompilerBisector.disable_subsystem = staticmethod(is_off)  # type: ignore[method-assign]


@functools.cache
def remember_onnx_tables() -> None:
    """The exporter works them out anew for every model, which is most of its time."""
    from torch._export import utils
    from torch.onnx._internal.exporter._registration import ONNXRegistry

    for owner, name in ((ONNXRegistry, "from_torchlib"), (utils, "_materialize_cpp_cia_ops")):
        if hasattr(owner, name):
            setattr(owner, name, staticmethod(functools.cache(getattr(owner, name))))


def skip_housekeeping() -> None:
    """Telemetry, and the collection of garbage after each compilation.

    To time its guards, Dynamo flushes the processor's caches after every compilation.
    """
    from torch._dynamo import guards, utils
    from torch._inductor import codecache

    for owner, name, result in (
        (guards, "profile_guard_manager", 0.0),
        (utils, "_scrubbed_inductor_config_for_logging", None),
        (utils, "_get_dynamo_config_for_logging", None),
        (codecache.FxGraphCachePickler, "debug_lines", []),
    ):
        if hasattr(owner, name):
            setattr(owner, name, lambda *_, result=result, **__: result)
    torch._dynamo.config.run_gc_after_compile = False


def remember_dtype_rules() -> None:
    """Their one table is filled anew for each operation, though only a new rule changes it."""
    from torch._inductor import dtype_propagation, utils

    handler: Any = dtype_propagation.DtypePropagationOpsHandler
    fill = handler.__init__
    fill_once = functools.lru_cache(maxsize=1)(lambda self, _: fill(self))
    handler.__init__ = lambda self: fill_once(self, len(utils.op_dtype_propagation_rules))


# ---- Triton


def import_gpu_compiler() -> None:
    """Nothing here starts CUDA."""
    for name in ("compile_fx", "codegen.triton", "runtime.triton_heuristics"):
        importlib.import_module(f"torch._inductor.{name}")
    if importlib.util.find_spec("triton"):
        importlib.import_module("torch._inductor.runtime.triton_compat").triton_key()


def choose_triton_configs(choose: Callable[[list[Any], str], list[Any]]) -> None:
    """Of those that Inductor would time for a kernel of its own, given that kernel's file."""
    heuristics: Any = importlib.import_module("torch._inductor.runtime.triton_heuristics")
    original = heuristics.cached_autotune

    def cached_autotune(size_hints: Any, configs: Any, *args: Any, **named: Any) -> Any:
        if not named.get("custom_kernel"):
            configs = choose(configs, Path(named.get("filename") or "").name)
        return original(size_hints, configs, *args, **named)

    heuristics.cached_autotune = cached_autotune


def time_kernels_once() -> None:
    """Inductor runs each a hundred times, and clears the GPU's cache before every run."""
    from torch._inductor.runtime import benchmarking

    def benchmark_gpu(run: Callable[[], Any], *_: Any, **__: Any) -> float:
        start = time.perf_counter()
        run()
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1e3

    vars(benchmarking.benchmarker)["benchmark_gpu"] = benchmark_gpu


# ---- Building Inductor's C++


def has_kernel_hooks() -> bool:
    """Whether `replacing_kernels` and `load_binding` work with this PyTorch."""
    from torch._inductor import async_compile, codecache

    bindings = getattr(codecache, "CppPythonBindingsCodeCache", None)
    return (
        hasattr(async_compile.AsyncCompile, "cpp_pybinding")
        and hasattr(bindings, "call_entry_function")
        and "parse_arg" in getattr(bindings, "suffix_template", "")
    )


def replacing_kernels(make: Callable[[Sequence[str], str], Callable[..., None]]) -> Context:
    """Meanwhile `make` gives Inductor each C++ kernel, from its argument types and its source."""
    from torch._inductor.async_compile import AsyncCompile

    return mock.patch.object(
        AsyncCompile, "cpp_pybinding", lambda _, argtypes, source_code: make(argtypes, source_code)
    )


def load_binding(argument_types: list[str], source: str, body: str) -> Any:
    """Builds a Python function. Its `body` is a format string, and has `args` and `parse_arg`."""
    from torch._inductor import codecache

    class Bindings(codecache.CppPythonBindingsCodeCache):
        call_entry_function = body

    return Bindings.load_pybinding(argument_types, source)


def aoti_interface_file() -> Path:
    """Every wrapper that AOTInductor writes holds a copy of it."""
    return Path(torch._inductor.__file__).parent / "codegen" / "aoti_runtime" / "interface.cpp"


def build_runner() -> Callable[[str, str], None] | None:
    """What runs a compiler's command line in a folder, if this PyTorch has it."""
    from torch._inductor import cpp_builder

    return getattr(cpp_builder, "run_compile_cmd", None)


def replacing_build_runner(run: Callable[[str, str], None]) -> Context:
    from torch._inductor import cpp_builder

    return mock.patch.object(cpp_builder, "run_compile_cmd", run)
