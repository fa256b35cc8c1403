"""The places in which a case's program finds what is not passed to it."""

import contextlib
import functools
from typing import Any

import torch


def closure() -> Any:
    """A function that gives its variable, after setting it if it is called with a value."""
    value = None

    def access(*new: Any) -> Any:
        nonlocal value
        if new:
            value = new[0]
        return value

    return access


def with_default() -> Any:
    return lambda value=None: value


class Holder:
    value: Any


class Child(torch.nn.Module):
    def __init__(self, value: Any) -> None:
        super().__init__()
        self.value = value

    def forward(self) -> Any:
        return self.value


@functools.lru_cache(typed=True)
def class_giving(value: Any) -> Any:
    class Constant(torch.nn.Module):
        def forward(self) -> Any:
            return value

    return Constant


def set_hook(module: Any, value: Any) -> None:
    """A hook makes `value` the module's result. For False it has none."""
    torch._dynamo.config.skip_nnmodule_hook_guards = False  # Or a new hook need not be seen.
    vars(module)["value"] = value
    if value is False:
        module._forward_hooks.clear()
    elif not module._forward_hooks:
        module.register_forward_hook(lambda module, *_: module.value)


def set_key(table: Any, present: bool) -> None:
    table.clear()
    table.update({"key": 1} if present else {})


class Kept:
    """Tensors that live from call to call."""

    tensors: dict[str, Any] = {}

    @classmethod
    def refill(cls, name: str, new: Any) -> Any:
        def kind(x: Any) -> Any:
            storage = x.untyped_storage().nbytes(), x.storage_offset(), x.is_conj(), x.is_neg()
            return x.dtype, x.shape, x.stride(), x.requires_grad, x.is_leaf, storage

        old = cls.tensors.get(name)
        if old is None or kind(old) != kind(new):
            cls.tensors[name] = new
            return new
        old.untyped_storage().copy_(new.untyped_storage())
        torch.autograd.graph.increment_version(old)
        return old

    @classmethod
    @contextlib.contextmanager
    def apart(cls) -> Any:
        """A call made meanwhile has tensors of its own."""
        others, cls.tensors = cls.tensors, {}
        try:
            yield
        finally:
            cls.tensors = others


def and_then(function: Any, read: Any) -> Any:
    """What `read` gives after a call follows its results."""
    return lambda *arguments: [*function(*arguments), *read()]
