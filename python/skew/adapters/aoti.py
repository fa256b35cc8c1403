"""AOTInductor."""

import tempfile
from typing import Any

import torch
import torch._inductor

from .exporting import through_export


def build_package(traced: Any, options: Any) -> Any:
    values = {node.name: node.meta.get("val") for node in traced.graph.nodes}
    results = [values.get(name) for name in traced.graph_signature.user_outputs]
    # The kernels stay optimised; the wrapper only calls them, and builds faster this way.
    options = {"aot_inductor.compile_wrapper_opt_level": "O0"} | (options or {})
    with tempfile.TemporaryDirectory() as folder:
        package = torch._inductor.aoti_compile_and_package(
            traced, package_path=f"{folder}/model.pt2", inductor_configs=options
        )
        loaded = torch._inductor.aoti_load_package(package)

    def model(*tensors: Any) -> Any:
        # The runtime hands a Python number back as a tensor.
        return [
            x.item() if torch.is_tensor(x) and not torch.is_tensor(fake) else x
            for x, fake in zip(loaded(*tensors), results, strict=False)
        ]

    return model


def aoti(program: Any, dynamic_dims: Any, options: Any = None, **_: Any) -> Any:
    return through_export(program, build_package, dynamic_dims, options=options)
