"""AOTInductor. A package checks nothing about its inputs, so other inputs need another."""

import tempfile
from typing import Any

import torch
import torch._inductor


def build_package(program: Any, tensors: Any, numbers: Any, dynamic_dims: Any, options: Any) -> Any:
    """Whether a model accepts other tensors, and that model."""

    class Model(torch.nn.Module):
        def forward(self, tensors: Any) -> Any:
            return program(*tensors, *numbers)

    shapes = [
        {dim: torch.export.Dim.AUTO for dim in dims if dim < x.dim()}
        for x, dims in zip(tensors, dynamic_dims, strict=True)
    ]
    exported: Any = torch.export.export(Model(), (list(tensors),), dynamic_shapes=(shapes,))
    values = {node.name: node.meta.get("val") for node in exported.graph.nodes}
    fakes = [values[name] for name in exported.graph_signature.user_inputs]
    results = [values.get(name) for name in exported.graph_signature.user_outputs]
    # The kernels stay optimised; the wrapper only calls them, and builds faster this way.
    options = {"aot_inductor.compile_wrapper_opt_level": "O0"} | (options or {})
    with tempfile.TemporaryDirectory() as folder:
        package = torch._inductor.aoti_compile_and_package(
            exported, package_path=f"{folder}/model.pt2", inductor_configs=options
        )
        loaded = torch._inductor.aoti_load_package(package)

    def accepts(tensors: Any) -> Any:
        if not fakes:
            return True
        sizes = fakes[0].fake_mode.shape_env
        guards = sizes.produce_guards_expression(fakes, ignore_static=False)
        return not guards or sizes.evaluate_guards_expression(guards, tensors)

    def model(tensors: Any) -> Any:
        # The runtime hands a Python number back as a tensor.
        return [
            x.item() if torch.is_tensor(x) and not torch.is_tensor(fake) else x
            for x, fake in zip(loaded(list(tensors)), results, strict=False)
        ]

    return accepts, model


def aoti(program: Any, dynamic_dims: Any, options: Any = None, **_: Any) -> Any:
    """Exports, compiles, packages and loads the program; again for a call that breaks a guard."""
    models: list[Any] = []

    def call(*arguments: Any) -> Any:
        tensors, numbers = arguments[: len(dynamic_dims)], arguments[len(dynamic_dims) :]
        kind = repr((numbers, [(x.dtype, x.dim()) for x in tensors], torch.is_grad_enabled()))
        for built_for, accepts, model in models:
            if built_for == kind and accepts(tensors):
                return model(tensors)
        models.append((kind, *build_package(program, tensors, numbers, dynamic_dims, options)))
        return models[-1][2](tensors)

    return call
