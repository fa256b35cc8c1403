"""The way through torch.export, to any runtime.

A loader takes an ExportedProgram, and returns a function from its tensors to a list of results.
"""

import pkgutil
from typing import Any

import torch


def export_for(program: Any, tensors: Any, numbers: Any, dynamic_dims: Any) -> Any:
    class Model(torch.nn.Module):
        def forward(self, *tensors: Any) -> Any:
            return program(*tensors, *numbers)

    shapes = tuple(
        {dim: torch.export.Dim.AUTO for dim in dims if dim < x.dim()}
        for x, dims in zip(tensors, dynamic_dims, strict=True)
    )
    return torch.export.export(Model(), tensors, dynamic_shapes=(shapes,) if any(shapes) else None)


def export_each_call(program: Any, load: Any, dynamic_dims: Any, **options: Any) -> Any:
    def call(*arguments: Any) -> Any:
        tensors, numbers = arguments[: len(dynamic_dims)], arguments[len(dynamic_dims) :]
        return load(export_for(program, tensors, numbers, dynamic_dims), **options)(*tensors)

    return call


def guards_hold(fakes: Any, tensors: Any) -> Any:
    """Each by itself: PyTorch joins them without brackets, so that one with `or` outvotes all."""
    if not fakes:
        return True
    sizes = fakes[0].fake_mode.shape_env
    names = [torch._dynamo.source.LocalSource(f"t{i}") for i in range(len(fakes))]
    guards = sizes.produce_guards(fakes, names, ignore_static=False)
    return all(sizes.evaluate_guards_expression(guard, tensors) for guard in guards)


def through_export(program: Any, load: Any, dynamic_dims: Any, **options: Any) -> Any:
    """A model checks nothing about its inputs, so a call that breaks a guard gets another."""
    models: list[Any] = []

    def build_model(tensors: Any, numbers: Any) -> Any:
        traced = export_for(program, tensors, numbers, dynamic_dims)
        values = {node.name: node.meta.get("val") for node in traced.graph.nodes}
        fakes = [values[name] for name in traced.graph_signature.user_inputs]
        return fakes, load(traced, **options)

    def call(*arguments: Any) -> Any:
        tensors, numbers = arguments[: len(dynamic_dims)], arguments[len(dynamic_dims) :]
        kind = repr((numbers, [(x.dtype, x.dim()) for x in tensors], torch.is_grad_enabled()))
        for built_for, fakes, model in models:
            if built_for == kind and guards_hold(fakes, tensors):
                return model(*tensors)
        models.append((kind, *build_model(tensors, numbers)))
        return models[-1][2](*tensors)

    return call


def loader_named(name: str) -> Any:
    return pkgutil.resolve_name(name)


def as_exported(traced: Any) -> Any:
    return traced.module()
