"""Compiles nothing, and notes what fake tensors predict of each operator's results."""

import sys
from typing import Any

import torch
import torch._dispatch.python


class WithFakeTensors(torch.overrides.TorchFunctionMode):
    """`predictions` has (node, result, real, fake), each a (dtype, size, stride, offset)."""

    def __init__(self, program: Any) -> None:
        super().__init__()
        self.program = program

    def __call__(self, *arguments: Any) -> Any:
        self.mode = torch._subclasses.FakeTensorMode()
        self.mode.cache_enabled = False
        self.predictions: list[Any] = []
        with self:
            return self.program(*arguments)

    def fake(self, real: Any) -> Any:
        empty = torch.empty(0, dtype=real.dtype, device="meta")
        memory = torch.UntypedStorage(real.untyped_storage().nbytes(), device="meta")
        empty.set_(memory, real.storage_offset(), real.shape, real.stride())
        torch._C._set_conj(empty, real.is_conj())
        torch._C._set_neg(empty, real.is_neg())
        return torch._subclasses.FakeTensor(self.mode, empty, real.device)

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if function in (torch.Tensor.size, torch.Tensor.stride, torch.Tensor.numel):
            return function(*args, **kwargs)
        fakes = torch.utils._pytree.tree_map_only(torch.Tensor, self.fake, (args, kwargs))
        result = function(*args, **kwargs)
        try:
            with self.mode, torch._dispatch.python.enable_python_dispatcher():
                predicted = function(*fakes[0], **fakes[1])
        except (
            torch._subclasses.fake_tensor.DataDependentOutputException,
            torch._subclasses.fake_tensor.DynamicOutputShapeException,
        ):
            return result
        frame: Any = sys._getframe()
        while frame.f_code is not self.program.__code__:
            frame = frame.f_back
        node = frame.f_lineno - frame.f_code.co_firstlineno - 1
        several = isinstance(result, (list, tuple))
        pairs = zip(result, predicted, strict=False) if several else [(result, predicted)]
        for index, pair in enumerate(pairs):
            if isinstance(pair[0], torch.Tensor):
                layouts = [(x.dtype, tuple(x.shape), x.stride(), x.storage_offset()) for x in pair]
                self.predictions.append((node, index, *layouts))
        return result


def meta(program: Any, **_: Any) -> Any:
    return WithFakeTensors(program)
