"""The requests that the worker answers: each public method of Service is one."""

import contextlib
import functools
import gc
import importlib.metadata
import importlib.util
import itertools
import os
import pkgutil
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any, Literal
from unittest import mock

import torch

from .. import compat, precision
from ..adapters.sleef import load_sleef
from ..compat import inductor
from ..gpus import hide_gpus
from ..observe import Json, compile_case, describe_error, observe, poisoned
from ..scripts import forks
from ..scripts.threads import on_threads_again
from .aoti_runtime import SharedRuntime
from .pool import Kernel, Pool, Unbuilt, skipping_kernels
from .reach import Reach
from .shortcuts import remembered_data, take_gpu_shortcuts, take_shortcuts

# Else what compiled code leaves unwritten may hold zeros, or eager's result, and so look right.
_UNWRITTEN = 0x55


@dataclass
class Job:
    """One compiled program on its way through its calls."""

    index: int
    module: ModuleType
    title: str
    seed: int
    kernels_are: Literal["plain", "pooled", "skipped"]
    is_scalar: bool
    call: int = 0
    graphs: int = 0
    graph_breaks: list[str] = field(default_factory=list)
    kernels: list[Kernel] = field(default_factory=list)
    function: Callable[..., Any] | None = None

    def is_built(self) -> bool:
        return all(kernel.entry for kernel in self.kernels)


def _use_cache(folder: Path) -> None:
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(folder)


class Service:
    def __init__(self, folder: Path, send: Callable[[Json], None]) -> None:
        self._folder = folder
        self._caches = folder / "caches"
        self._send = send
        self._first_variables = dict(os.environ)
        self._pool = Pool()
        self._reach = Reach()
        self._shares_work = False
        self._aoti_runtime = SharedRuntime(folder)
        self._numbers = itertools.count()
        # The oracle runs two variants of a case in turn, many times, with other seeds.
        self._load_for_eager = functools.lru_cache(maxsize=4)(self._load)
        # For g++ and the package loader, which leave files behind when killed. Python has already
        # chosen its own temporary folder, so the precompiled header stays where it is shared.
        os.environ["TMPDIR"] = str(folder)
        torch.set_num_threads(1)
        _use_cache(self._caches)
        gc.freeze()

    def ready(self, share_work: bool) -> None:
        """Answered once the slow imports are done."""
        self._shares_work = share_work
        if share_work:
            take_shortcuts()

    def run_prelude(self, source: str) -> Json:
        path = self._folder / "prelude.py"
        path.write_text(source, encoding="utf-8")
        module = sys.modules["prelude"] = ModuleType("prelude")
        vars(module)["__file__"] = str(path)
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return {"error": describe_error(error)}
        return {}

    def warm_up_dynamo(self) -> None:
        """It imports much on its first use, which each forked script would do again."""
        hide_gpus()
        try:
            torch.compile(lambda x: x.exp(), backend="aot_eager")(torch.ones(2, requires_grad=True))
        finally:
            self._forget()
        gc.freeze()

    def find_backend(self, name: str) -> Json:
        try:
            found = pkgutil.resolve_name(name) if ":" in name else compat.lookup_backend(name)
        except Exception as error:  # noqa: BLE001
            known = torch.compiler.list_backends(exclude_tags=())
            return {"problem": f"{type(error).__name__}: {error}", "known": known}
        return {} if callable(found) else {"problem": "it is not callable", "known": []}

    def find_packages(self, names: list[str]) -> dict[str, str]:
        """The versions of those that are there, under whichever name they were installed."""
        providers = importlib.metadata.packages_distributions()
        found = {x: importlib.metadata.version(providers[x][0]) for x in names if x in providers}
        if self._shares_work and "onnxscript" in found:
            inductor.remember_onnx_tables()
        return found

    def warm_up(self) -> Json:
        """Has Inductor probe the processor, precompile its header and build one kernel."""
        hide_gpus()
        # The probes are slow, so they outlive the worker; but apart from those of plain PyTorch,
        # for which their answers do not hold.
        _use_cache(inductor.default_cache_folder() / "skew_probes")
        try:
            load_sleef()
            isa = inductor.vector_isa()
            _use_cache(self._caches)
            compiled = torch.compile(lambda x: x.exp())
            code = inductor.generated_code(compiled, torch.ones(64))
        except Exception as error:  # noqa: BLE001
            return {"error": describe_error(error)}
        finally:
            self._forget()
        gc.freeze()
        return {
            "isa": isa,
            "vectorised": "at::vec::" in code,
            "pools": inductor.has_kernel_hooks(),
            "compiler": shutil.which(os.environ.get("CXX", "g++")) or "",
        }

    def find_gpu(self) -> Json:
        with mock.patch.dict(os.environ, self._first_variables, clear=True):
            return {"has_cuda": torch.version.cuda is not None, "found": torch.cuda.is_available()}

    def prepare_for_gpu(self) -> None:
        """All that each context would otherwise do again."""
        # Triton's cache goes by content, so it may outlive a case, unlike Inductor's own.
        os.environ.setdefault("TRITON_CACHE_DIR", str(self._folder / "triton"))
        inductor.import_gpu_compiler()
        if self._shares_work:
            take_gpu_shortcuts()
        gc.freeze()

    def describe_environment(self) -> str:
        """From a copy of this process, since asking starts CUDA."""
        path = self._folder / "environment"

        def collect() -> None:
            from torch.utils.collect_env import get_pretty_env_info

            with mock.patch.dict(os.environ, self._first_variables, clear=True):
                path.write_text(get_pretty_env_info(), encoding="utf-8")  # type: ignore[no-untyped-call]

        if not path.exists():
            forks.wait_for(forks.fork(collect))
        return path.read_text(encoding="utf-8") if path.exists() else ""

    def follow_coverage(self) -> bool:
        return self._reach.start()

    def take_coverage(self) -> Json:
        return self._reach.take()

    def eager(self, source: str, seed: int, poison: int | None) -> None:
        module = self._load_for_eager(source)
        for call in range(len(module.CALLS)):
            with poisoned(poison):
                observation = observe(module, module.program, call, seed)
            self._send({"program": 0, "observation": observation})

    def compiled(self, programs: list[Json]) -> None:
        """Leaves a program unfinished if one of its kernels does not build in a pool."""
        jobs = [
            Job(index, self._load(x["source"]), x["title"], x["seed"], x["kernels"], x["scalar"])
            for index, x in enumerate(programs)
        ]
        waiting = jobs
        while waiting := [job for job in waiting if job.is_built() and not self._advance(job)]:
            self._send({"building": len(waiting)})
            _use_cache(self._caches / "pool")
            with inductor.scalar_code(all(job.is_scalar for job in waiting)):
                self._pool.build([kernel for job in waiting for kernel in job.kernels])
        self._forget()

    def _advance(self, job: Job) -> bool:
        """Makes calls until one needs a kernel built. Returns whether all are made."""
        self._send({"program": job.index})
        self._reach.title = job.title
        _use_cache(self._caches / str(job.index))
        for end in getattr(job.module, "RESTARTS", ()):
            self._call_in_copy(job, end)
            job.call = end
        return self._call(job, len(job.module.CALLS))

    def _call_in_copy(self, job: Job, end: int) -> None:
        """This process has not compiled the program yet, and shares the copy's fate."""

        def work() -> None:
            on_threads_again(lambda: {"done": self._call(job, end)})

        if code := forks.wait_for(forks.fork(work)):
            os.kill(os.getpid(), -code if code < 0 else signal.SIGABRT)

    def _call(self, job: Job, end: int) -> bool:
        def compiled(*arguments: Any) -> Any:
            if job.function is None:
                job.function = compile_case(job.module)
            with poisoned(_UNWRITTEN):
                outputs = job.function(*arguments)
            for name in ("predictions", "gradients"):  # What a screen has to add.
                if hasattr(job.function, name):
                    setattr(compiled, name, getattr(job.function, name))
            return outputs

        while job.call < end:
            with self._watching(job):
                observation = observe(job.module, compiled, job.call, job.seed)
            if not job.is_built():
                return False
            observation |= {"graphs": job.graphs, "graph_breaks": job.graph_breaks}
            self._send({"program": job.index, "observation": observation})
            job.call += 1
        return True

    @contextlib.contextmanager
    def _watching(self, job: Job) -> Iterator[None]:
        compat.clear_counters()
        with contextlib.ExitStack() as stack:
            stack.enter_context(inductor.scalar_code(job.is_scalar))
            if job.kernels_are == "pooled":
                stack.enter_context(self._pool.collecting(job.kernels))
                stack.enter_context(self._aoti_runtime.in_use())
                stack.enter_context(contextlib.suppress(Unbuilt))
            elif job.kernels_are == "skipped":
                stack.enter_context(skipping_kernels())
            yield
        job.graphs += compat.graph_count()
        job.graph_breaks += compat.graph_breaks()

    def _load(self, source: str) -> ModuleType:
        """From a file of its own: Dynamo keeps its state by code object, file name and line."""
        name = f"case_{next(self._numbers)}"
        self._caches.mkdir(exist_ok=True)
        path = self._caches / f"{name}.py"
        path.write_text(source, encoding="utf-8")
        spec = importlib.util.spec_from_file_location(name, path)
        assert spec is not None
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        with precision.switched_to({}):
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
            vars(module)["PRECISION"] = precision.positions()
        if self._shares_work and "data" in vars(module):
            vars(module)["data"] = remembered_data
        return module

    def _forget(self) -> None:
        """Drops every program, and all that was compiled for it but the pool's kernels."""
        inductor.forget_compiled()
        for name, module in list(sys.modules.items()):
            if name.startswith("case_") and str(self._caches) in str(module.__file__):
                del sys.modules[name]
        shutil.rmtree(self._caches, ignore_errors=True)
        _use_cache(self._caches)
