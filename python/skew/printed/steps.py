"""What is done before and around a call. Most take the function to call, and give another."""

import contextlib
import copy
import io
import os
import sys
from typing import Any

import torch

from ..adapters.backend import compile_program
from .case import weighted_roots


def after_reset(function: Any) -> Any:
    torch._dynamo.reset()
    return function


def another_process() -> Any:
    """The body of a loop over this runs once, in a child. Only what it writes to disk is left."""
    sys.stdout.flush()
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0, "the calls in another process have failed"
        return
    try:
        yield
        os._exit(0)
    finally:
        os._exit(1)


@contextlib.contextmanager
def default_dtype(dtype: Any) -> Any:
    torch.set_default_dtype(dtype)
    try:
        yield
    finally:
        torch.set_default_dtype(torch.float32)


def under(function: Any, make_context: Any, *settings: Any, **named: Any) -> Any:
    def call(*arguments: Any) -> Any:
        with make_context(*settings, **named):
            return function(*arguments)

    return call


def attention_backend(name: str) -> Any:
    """The plain kernel takes whatever this one does not."""
    kernels: Any = torch.nn.attention.SDPBackend
    first = [] if name == "math" else [getattr(kernels, f"{name.upper()}_ATTENTION")]
    return torch.nn.attention.sdpa_kernel([*first, kernels.MATH], set_priority=True)


def and_again(function: Any) -> Any:
    """Keeps the results while it runs again on copies, and spoils the later ones."""

    def call(*arguments: Any) -> Any:
        copies = [x if isinstance(x, torch.nn.Parameter) else copy.deepcopy(x) for x in arguments]
        kept = function(*arguments)
        # CUDA graphs only lend their results, unless a backward pass is still to come.
        trees = sys.modules.get("torch._inductor.cudagraph_trees")
        graphs = trees and trees.get_manager(0, create_if_none_exists=False)
        if not graphs or graphs.running_forwards_with_pending_backwards:
            later = function(*copies)
            for x in later if isinstance(later, list) else [later]:
                if hasattr(x, "untyped_storage"):
                    x.untyped_storage().fill_(0x55)
        return kept

    return call


def exported(model: Any, target: str) -> Any:
    """Exports the model for a call's arguments, saves and loads it, and compiles that."""

    def call(*arguments: Any) -> Any:
        file = io.BytesIO()
        torch.export.save(torch.export.export(model, arguments), file)
        file.seek(0)
        return compile_program(torch.export.load(file).module(), target)(*arguments)

    return model if target == "none" else call


def make_optimizer(name: str, parameters: Any) -> Any:
    """The twin of graph/torch/optimizers.cpp."""
    kind, settings = {
        "sgd": (torch.optim.SGD, dict(momentum=0.5, foreach=True)),
        "adam": (torch.optim.Adam, dict(betas=(0.5, 0.75), eps=0.125)),
        "adamw": (torch.optim.AdamW, dict(betas=(0.5, 0.75), eps=0.125, foreach=True)),
        "rmsprop": (torch.optim.RMSprop, dict(alpha=0.75, eps=0.125)),
        "adagrad": (torch.optim.Adagrad, dict(eps=0.125)),
    }[name]
    return kind(parameters, lr=0.125, weight_decay=0.125, **settings)  # type: ignore[arg-type]


class Trained:
    """After a call, `gradients` trains on its arguments, and then puts the inputs back."""

    def __init__(
        self, function: Any, optimizer: Any, rounds: int, accumulate: int, target: str = "none"
    ) -> None:
        self.function, self.plan = function, (optimizer, rounds, accumulate, target)

    def __call__(self, *arguments: Any) -> Any:
        self.arguments = arguments
        return self.function(*arguments)

    def gradients(self, _: Any, inputs: Any) -> Any:
        name, rounds, accumulate, target = self.plan
        leaves = [x for x in inputs if x.requires_grad and x.is_leaf]
        start = [x.detach().clone() for x in leaves]
        step = name and leaves and make_optimizer(name, leaves).step
        step = compile_program(step, target) if step and target != "none" else step
        for _ in range(rounds):
            for x in leaves:
                x.grad = torch.zeros_like(x)
            passes = [weighted_roots(self.function(*self.arguments)) for _ in range(accumulate)]
            for roots, weights in passes:
                torch.autograd.backward(roots, weights)
            if step:
                step()
        found = {id(x): (x if name else x.grad).detach().clone() for x in leaves}
        for x, first in zip(leaves, start, strict=True):
            x.detach().copy_(first)
        return [found.get(id(x), torch.zeros_like(x)) for x in inputs]
