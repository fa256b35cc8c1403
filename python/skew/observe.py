"""What a call did, as plain data; the twin of oracle/observation.h."""

import contextlib
import ctypes
import dis
import traceback
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

import torch

from . import compat, precision
from .printed.case import gradients

Json = dict[str, Any]

_NUMBER_TYPES = {
    bool: torch.bool,
    int: torch.int64,
    float: torch.float64,
    complex: torch.complex128,
}


def _layout(dtype: torch.dtype, size: tuple[int, ...], stride: tuple[int, ...], at: Any) -> Json:
    return {"dtype": str(dtype), "size": size, "stride": stride, "offset": at}


def bytes_of(storage: torch.UntypedStorage) -> bytes:
    host = storage.cpu()  # type: ignore[no-untyped-call]
    return ctypes.string_at(host.data_ptr(), host.nbytes())


def snapshot(
    value: Any, storages: dict[int, int], whole_storage: bool, with_bytes: bool = True
) -> Json:
    is_tensor = isinstance(value, torch.Tensor)
    tensor = value if is_tensor else torch.tensor(value, dtype=_NUMBER_TYPES[type(value)])
    storage = tensor.untyped_storage()
    if not with_bytes:
        content = b""
    elif whole_storage:
        content = bytes_of(storage)
    else:
        packed = torch.empty(tensor.shape, dtype=tensor.dtype, device="cpu").copy_(tensor.detach())
        content = ctypes.string_at(packed.data_ptr(), packed.nbytes)
    has_memory = is_tensor and tensor.numel() > 0
    return _layout(tensor.dtype, tensor.shape, tensor.stride(), tensor.storage_offset()) | {
        "is_tensor": is_tensor,
        "requires_grad": tensor.requires_grad,
        "storage": storages.setdefault(storage.data_ptr(), len(storages)) if has_memory else -1,
        "bytes": content,
    }


def _is_from_python(error: BaseException) -> bool:
    last = error.__traceback__
    while last is not None and last.tb_next is not None:
        last = last.tb_next
    if last is None:
        return False
    return dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] == "RAISE_VARARGS"


def _describe_exception(error: BaseException) -> Json:
    frames = traceback.walk_tb(error.__traceback__)
    message = str(error).encode(errors="replace").decode()
    code = error.errno if isinstance(error, OSError) else getattr(error, "error_code", None)
    described = {
        "type": type(error).__name__,
        "message": message,
        "frames": [f"{f.f_globals.get('__name__')}:{f.f_code.co_name}" for f, _ in frames],
        "bases": [base.__name__ for base in type(error).__mro__[1:]],
        "from_python": _is_from_python(error),
        "code": code if type(code) is int else 0,
    }
    if (kind := compat.graph_break_kind(error, message)) is not None:
        described["graph_break"] = kind
    return described


def describe_error(outermost: BaseException) -> list[Json]:
    """The exception and those that it wraps, outermost first."""
    chain: list[Json] = []
    error: BaseException | None = outermost
    while error is not None and len(chain) < 8:
        chain.append(_describe_exception(error))
        wraps = type(error).__module__.startswith("torch.")
        inner = getattr(error, "inner_exception", None) or error.__cause__
        error = inner or (error.__context__ if wraps else None)
    return chain


def _fill_free_gpu_memory(fill: int) -> None:
    """It takes each free block that PyTorch has cached, in pieces that stay in the block's pool."""
    sizes: list[int] = []
    for segment in torch.cuda.memory_snapshot():  # type: ignore[no-untyped-call]
        if segment["stream"] == 0 and segment["segment_pool_id"] == (0, 0):
            for size in (x["size"] for x in segment["blocks"] if x["state"] == "inactive"):
                most = 2**20 if segment["segment_type"] == "small" else size
                sizes += (min(most, size - start) for start in range(0, size, most))
    with contextlib.suppress(torch.OutOfMemoryError):
        _ = [torch.full([n], fill, dtype=torch.uint8, device="cuda") for n in sorted(sizes)[::-1]]


@contextlib.contextmanager
def poisoned(fill: int | None) -> Iterator[None]:
    """The twin of oracle/poison.h."""
    if fill is None:
        yield
        return
    if torch.cuda.is_initialized():  # type: ignore[no-untyped-call]
        _fill_free_gpu_memory(fill)
    mallopt, m_perturb = ctypes.CDLL(None).mallopt, -6
    mallopt(m_perturb, 0x1FF - fill)
    try:
        yield
    finally:
        mallopt(m_perturb, 0)


def compile_case(module: ModuleType) -> Any:
    if hasattr(module, "LOAD"):
        return module.LOAD()
    return module.compile_program(module.program, module.TARGET, **module.SETTINGS)


def observe(module: ModuleType, function: Callable[..., Any], call: int, seed: int) -> Json:
    """Calls `function` on fresh inputs for one of the module's calls."""
    with precision.switched_to(module.PRECISION):
        on_device = _observe_on_gpu if hasattr(module, "ON_GPU") else _observe
        return on_device(module, function, call, seed)


def _observe_on_gpu(module: ModuleType, function: Callable[..., Any], call: int, seed: int) -> Json:
    torch.cuda.manual_seed(seed)
    seen = _observe(module, function, call, seed)
    try:
        torch.cuda.synchronize()
    except RuntimeError as error:
        return {"error": [_describe_exception(error) | {"type": "ContextLost"}]}
    return seen


def _observe(module: ModuleType, function: Callable[..., Any], call: int, seed: int) -> Json:
    make_arguments, grad = module.CALLS[call]
    try:
        if call in getattr(module, "CALLEES", ()):
            function = module.CALLEES[call](function)
        arguments = make_arguments()
        inputs = [vars(module)[i] if isinstance(i, str) else arguments[i] for i in module.INPUTS]
        # All that torch.manual_seed does for the CPU, without its slow queues for other devices.
        torch.default_generator.manual_seed(seed)
        with torch.set_grad_enabled(grad):
            outputs = function(*arguments)
        storages: dict[int, int] = {}
        seen = {
            "inputs": [snapshot(x, storages, whole_storage=True) for x in inputs],
            "outputs": [snapshot(x, storages, whole_storage=False) for x in outputs],
            "predictions": [
                {"node": node, "result": result, "real": _layout(*real), "fake": _layout(*fake)}
                for node, result, real, fake in getattr(function, "predictions", [])
            ],
        }
        if call in getattr(module, "BACKWARD", ()):
            found = getattr(function, "gradients", gradients)(outputs, inputs)
            seen["gradients"] = [snapshot(x, {}, whole_storage=False) for x in found]
        return seen
    except Exception as error:  # noqa: BLE001
        return {"error": describe_error(error)}
