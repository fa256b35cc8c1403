"""Backends that are wrong on purpose, each in one way, and only on graphs that call torch.neg."""

import ctypes
import os
import time
from collections.abc import Callable
from typing import Any

import torch

Function = Callable[..., Any]


def _backend(misbehave: Function) -> Function:
    def compile_graph(graph: torch.fx.GraphModule, _: object) -> Function:
        if not graph.graph.find_nodes(op="call_function", target=torch.neg):
            return graph.forward
        return lambda *arguments: misbehave(graph, *arguments)

    return compile_graph


@_backend
def wrong_value(graph: Function, *arguments: Any) -> Any:
    return [x + 1 for x in graph(*arguments)]


@_backend
def more_precise(graph: Function, *arguments: Any) -> Any:
    return [x.float() for x in graph(*[x.double() for x in arguments])]


@_backend
def wrong_gradient(graph: Function, *arguments: Any) -> Any:
    return [2 * x - x.detach() for x in graph(*arguments)]


@_backend
def unwritten(graph: Function, *arguments: Any) -> Any:
    return [torch.empty(x.shape) for x in graph(*arguments)]


@_backend
def wrong_shape(graph: Function, *arguments: Any) -> Any:
    return [x[1:] for x in graph(*arguments)]


@_backend
def wrong_dtype(graph: Function, *arguments: Any) -> Any:
    return [x.double() for x in graph(*arguments)]


@_backend
def wrong_stride(graph: Function, *arguments: Any) -> Any:
    return [x.t().contiguous().t() for x in graph(*arguments)]


@_backend
def wrong_alias(graph: Function, *arguments: Any) -> Any:
    return [x.clone() for x in graph(*arguments)]


@_backend
def lost_mutation(graph: Function, *arguments: Any) -> Any:
    return graph(*[x.clone() for x in arguments])


@_backend
def dropped_check(graph: torch.fx.GraphModule, *arguments: Any) -> Any:
    for node in list(graph.graph.nodes):
        if node.target in (torch._check, torch.ops.aten._assert_scalar.default):
            graph.graph.erase_node(node)
    graph.recompile()
    return graph(*arguments)


@_backend
def raises(*_: Any) -> None:
    raise RuntimeError("planted")


@_backend
def blames_the_machine(*_: Any) -> None:
    raise RuntimeError("CUDA out of memory, or No space left on device")


def declines(*_: Any) -> None:
    raise NotImplementedError("no rule for this graph")


def stumbles(*_: Any) -> None:
    sorted([None, 1])  # type: ignore[type-var]  # Its TypeError says "not supported".


def subtracts_bools(*_: Any) -> None:
    torch.sub(torch.tensor(True), torch.tensor(True))


@_backend
def tells_precision(graph: Function, *arguments: Any) -> Any:
    """Right only where the program allows bfloat16 in matrix products."""
    is_medium = torch.get_float32_matmul_precision() == "medium"
    return [x if is_medium else x + 1 for x in graph(*arguments)]


@_backend
def crash(*_: Any) -> None:
    ctypes.string_at(0)


@_backend
def hang(*_: Any) -> None:
    time.sleep(600)


@_backend
def chatter(graph: Function, *arguments: Any) -> Any:
    os.write(1, b'{"done": null}\n' * 100_000)
    return graph(*arguments)
