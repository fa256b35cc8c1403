"""Inductor on each piece of a graph by itself, as serving systems use it."""

from typing import Any

import torch
import torch._inductor
import torch.fx.passes.split_module

from ..printed.case import boundary


def compile_pieces(graph: Any, example_inputs: Any, options: Any = None) -> Any:
    """A backend that splits the graph at each boundary() and compiles every piece by itself."""
    piece_of, piece = {}, 0
    for node in list(graph.graph.nodes):
        if node.target is boundary:
            graph.graph.erase_node(node)
            piece += 1
        piece_of[node] = piece
    split: Any = torch.fx.passes.split_module.split_module
    whole = split(graph, None, piece_of.get, keep_original_order=True)
    mode: Any = torch._guards.TracingContext.get().fake_mode
    for name, part in list(whole.named_children()):
        examples = [x.meta["example_value"] for x in part.graph.find_nodes(op="placeholder")]
        examples = [mode.from_tensor(x) if isinstance(x, torch.Tensor) else x for x in examples]
        compiled = torch._inductor.standalone_compile(
            part,
            examples,
            dynamic_shapes="from_tracing_context",
            options={"config_patches": options},
        )
        delattr(whole, name)
        setattr(whole, name, compiled)
    return whole.forward


def piecewise(program: Any, **settings: Any) -> Any:
    return torch.compile(program, backend=compile_pieces, **settings)
