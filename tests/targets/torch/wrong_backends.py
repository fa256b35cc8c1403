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
def crash(*_: Any) -> None:
    ctypes.string_at(0)


@_backend
def hang(*_: Any) -> None:
    time.sleep(600)


@_backend
def chatter(graph: Function, *arguments: Any) -> Any:
    os.write(1, b'{"done": null}\n' * 100_000)
    return graph(*arguments)
