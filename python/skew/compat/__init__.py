"""All that the worker uses of PyTorch's private API, so that a new PyTorch is met in one folder.

`inductor` has what only running cases needs, and `rules` what a campaign's coverage does.
`printed` and `adapters` have their own uses, since their text must run without this package.
"""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

import torch
import torch._dynamo.config
import torch._functorch.config
import torch._inductor.config
from torch._dynamo.callback import callback_handler
from torch._dynamo.utils import counters
from torch.utils import _python_dispatch, _pytree, weak

Context = contextlib.AbstractContextManager[Any]

# ---- Tensors and modules

# The attributes in which a module keeps what the user sees as its attributes.
MODULE_GROUPS = ("_parameters", "_buffers", "_modules")
# The name of the method that `Module.compile` hands to torch.compile.
MODULE_CALL = "_call_impl"
# How the attributes begin that Dynamo leaves on the user's objects.
DYNAMO_PREFIXES = ("_dynamo", "_torchdynamo")

tree_leaves = _pytree.tree_leaves
tree_map = _pytree.tree_map
tree_map_only = _pytree.tree_map_only
WeakTensorKeyDictionary: Any = weak.WeakTensorKeyDictionary


def identity(tensor: torch.Tensor) -> int:
    """The same for every Python object that stands for this tensor."""
    return int(tensor._cdata)


def has_storage(tensor: torch.Tensor) -> bool:
    return torch._C._has_storage(tensor)


def base_of(tensor: torch.Tensor) -> torch.Tensor:
    return tensor if tensor._base is None else tensor._base


def untracked_view(tensor: torch.Tensor) -> torch.Tensor:
    """It keeps the tensor's present history, whatever is written to the tensor later."""
    return torch.ops.aten._unsafe_view(tensor, tensor.shape)  # type: ignore[no-any-return]


def is_zero_tensor(tensor: torch.Tensor) -> bool:
    """Whether it is autograd's zeros, which have no memory."""
    return tensor._is_zerotensor()


def marked_dims(tensor: torch.Tensor, mark: str) -> Sequence[int]:
    """Those that `mark_static`, `mark_dynamic` and the like have marked."""
    return getattr(tensor, f"_dynamo_{mark}_indices", ())


def is_fake(tensor: torch.Tensor) -> bool:
    return bool(torch._subclasses.fake_tensor.is_fake(tensor))


def fake_results(op: Any, args: Any, kwargs: Any) -> Any:
    with torch._subclasses.FakeTensorMode() as mode:
        args, kwargs = tree_map_only(torch.Tensor, mode.from_tensor, (args, kwargs))
        return op(*args, **kwargs)


# ---- Operators and the dispatcher

OpOverload = torch._ops.OpOverload
OpOverloadPacket = torch._ops.OpOverloadPacket
TorchDispatchMode = _python_dispatch.TorchDispatchMode

# Private operators, each with the public one that does the same.
PUBLIC_OPERATORS = {"_local_scalar_dense": "item", "_efficientzerotensor": "zeros"}
# How the operators begin that only ask about a tensor.
QUERY_PREFIXES = ("is_", "_has_", "sym_")


def schema(op: Any) -> Any:
    """None for a higher-order operator."""
    return getattr(op, "_schema", None)


def run_kernel(op: Any, on_gpu: bool, args: Any, kwargs: Any) -> Any:
    """The device's own kernel, past every mode."""
    key = torch._C.DispatchKey.CUDA if on_gpu else torch._C.DispatchKey.CPU
    return op.redispatch(torch._C.DispatchKeySet(key), *args, **kwargs)


def without_dispatch_modes() -> Context:
    return _python_dispatch._disable_current_modes()


def without_torch_function() -> Context:
    context: Context = torch._C.DisableTorchFunction()
    return context


def below_autograd() -> Context:
    return torch._C._AutoDispatchBelowAutograd()


def open_python_functions() -> None:
    """From now on a function mode sees the inside of PyTorch's functions written in Python."""
    for module in (torch.nn.functional, torch.functional, torch._tensor):
        for check in ("", "_unary", "_variadic"):
            setattr(module, f"has_torch_function{check}", lambda *_: False)


def is_in_backward() -> bool:
    return torch._C._current_graph_task_id() >= 0


def is_in_func_transform() -> bool:
    return bool(torch._C._functorch.peek_interpreter_stack())


def is_in_jit_trace() -> bool:
    return bool(torch._C._get_tracing_state())


# The owner and the name of the function with which `vmap` begins.
VMAP_ENTRY = (torch._C._functorch, "_vmap_increment_nesting")

# ---- Settings

CONFIGS: dict[str, Any] = {
    "inductor": torch._inductor.config,
    "dynamo": torch._dynamo.config,
    "functorch": torch._functorch.config,
}


# As a script spells them.
INDUCTOR_CONFIG = "torch._inductor.config"
LOGGING_AND_CAPTURE = ("torch._logging", "torch._dynamo.config.capture_")


def mode_options(mode: str) -> dict[str, Any]:
    """What a `mode` of torch.compile stands for."""
    return dict(torch._inductor.list_mode_options(mode))


def assumes_static_sizes() -> bool:
    return torch._dynamo.config.assume_static_by_default


def draw_as_eager_does() -> None:
    torch._inductor.config.fallback_random = True
    torch._dynamo.config.use_numpy_random_stream = True


# ---- Dynamo

# The packages whose code runs while torch.compile compiles.
COMPILER_PACKAGES = ("torch._dynamo", "torch._functorch", "torch._inductor")
# Ways of compiling that go past torch.compile and torch.export, by module.
OTHER_COMPILERS = {
    "torch._inductor": ("compile", "standalone_compile", "aot_compile"),
    "torch._functorch.aot_autograd": ("aot_function", "aot_module"),
    "functorch.compile": ("aot_function", "aot_module"),
    "torch._dynamo.compiled_autograd": ("_enable",),
}


def lookup_backend(backend: Any) -> Any:
    return torch._dynamo.lookup_backend(backend)


def replace_optimize(replacement: Callable[..., Any]) -> Callable[..., Any]:
    """`optimize` is the older spelling of torch.compile. Returns the original."""
    original, torch._dynamo.optimize = torch._dynamo.optimize, replacement
    return original


def replace_graph_break(replacement: Callable[..., Any]) -> None:
    torch._dynamo.graph_break = replacement


def is_compiling_functions() -> tuple[Any, ...]:
    """Those by which code asks whether it is being compiled."""
    compiler = torch.compiler
    own = compiler.is_compiling, compiler.is_dynamo_compiling, compiler.is_exporting
    return *own, torch._dynamo.is_compiling


@contextlib.contextmanager
def around_compilations(start: Callable[[Any], None], end: Callable[[Any], None]) -> Iterator[None]:
    # A backward pass may be compiled inside a compiled call. Dynamo would then try to compile these
    # two, and wait for ever for the lock under which they run.
    start, end = map(torch.compiler.disable, (start, end))
    callback_handler.register_start_callback(start)
    callback_handler.register_end_callback(end)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):  # torch._dynamo.reset() removes them.
            callback_handler.remove_start_callback(start)
            callback_handler.remove_end_callback(end)


def graph_break_kind(error: BaseException, message: str) -> str | None:
    """None if the error is no graph break."""
    if not isinstance(error, torch._dynamo.exc.Unsupported):
        return None
    # PyTorch 2.10 keeps the identifier only as the message's first line.
    return getattr(error, "gb_type", "") or message.partition("\n")[0]


def clear_counters() -> None:
    counters.clear()


def graph_count() -> int:
    return counters["stats"]["unique_graphs"]


@contextlib.contextmanager
def counting_graphs() -> Iterator[Callable[[], int]]:
    """Those that are compiled meanwhile, and the times that guards let compiled code run."""
    before, hits = graph_count(), []
    set_hook: Any = torch._C._dynamo.eval_frame.set_guard_complete_hook

    def on_guards(is_hit: bool) -> bool:
        hits.append(is_hit := earlier(is_hit) if earlier else is_hit)
        return is_hit

    earlier = set_hook(on_guards)
    try:
        yield lambda: max(graph_count() - before, 0) + sum(hits)
    finally:
        set_hook(earlier)


def why_calls_are_opaque() -> str | None:
    """What keeps a compiled call that is made now from being compared."""
    if is_in_func_transform():
        return "they are made under a torch.func transform"
    if is_in_jit_trace():
        return "they are made under torch.jit.trace"
    if torch._C._get_dispatch_mode(torch._C._TorchDispatchModeKey.FAKE):
        return "they are made on fake tensors"
    if torch._C._get_dispatch_mode(torch._C._TorchDispatchModeKey.PROXY):
        return "they are made under make_fx"
    return None


def uncompiled(function: Any) -> Any:
    """What was handed to torch.compile, if that has made this. Its code tells, since decorators
    copy attributes."""
    if isinstance(function, torch._dynamo.OptimizedModule):
        return uncompiled(function._orig_mod)
    if isinstance(function, torch.nn.Module) and function._compiled_call_impl is not None:
        return function._call_impl
    holders = {"compile_wrapper": "_torchdynamo_orig_callable", "intercepted": "skew_original"}
    holder = holders.get(getattr(getattr(function, "__code__", None), "co_name", ""), "")
    is_plain = inspect.isfunction(function)
    return uncompiled(vars(function)[holder]) if is_plain and holder in vars(function) else function


def pass_for_compiled(wrapper: Any) -> None:
    """So that Dynamo takes it off again, as it does the compiled function that it wraps."""
    wrapper._torchdynamo_wrapper_id = id(wrapper)


def on_copying_compiled_modules(then: Callable[[torch.nn.Module], None]) -> None:
    """`copy` and `pickle` make one anew, past torch.compile."""
    owner: Any = torch._dynamo.OptimizedModule
    initialize = owner.__init__

    def initialize_and_tell(module: Any, *args: Any, **kwargs: Any) -> None:
        initialize(module, *args, **kwargs)
        if not sys._getframe(1).f_globals.get("__name__", "").startswith("torch._dynamo"):
            then(module)

    owner.__init__ = initialize_and_tell


def is_profiling() -> bool:
    return bool(torch._C._autograd._profiler_enabled())


def use_no_other_threads() -> None:
    """For a forked copy that compiles, since it has lost them."""
    torch.set_num_threads(1)
    torch._inductor.config.compile_threads = 1


def changed_config_as_source() -> str:
    """Statements that set all that differs from its default, and can be written out."""
    lines = (
        f"import {config.__name__}; {config.__name__}.{key} = {value!r}"
        for config in CONFIGS.values()
        for key, entry in config._config.items()
        if type(value := entry.user_override) in (bool, int, float, str) and value != entry.default
    )
    return "\n".join(lines)


def lowerings_and_decompositions() -> list[Any]:
    from torch._inductor import decomposition, lowering

    return [*lowering.lowerings.values(), *decomposition.decompositions.values()]


def graph_breaks() -> list[str]:
    return [*counters["graph_break"], *counters["unimplemented"]]


def has_inductor_run() -> bool:
    return bool(counters["inductor"])


@contextlib.contextmanager
def replacing_flex_attention(wrap: Callable[[Any], Any] = lambda plain: plain) -> Iterator[None]:
    """Eager's goes through Dynamo, past every mode. Meanwhile it is `wrap` of its plain operators,
    which take the operands, the score function, the block mask as a tuple, and the scale."""
    with contextlib.ExitStack() as stack:
        if flex := sys.modules.get("torch.nn.attention.flex_attention"):
            plain = sys.modules["torch._higher_order_ops.flex_attention"].sdpa_dense
            stack.enter_context(
                mock.patch.multiple(
                    flex, flex_attention_hop=wrap(plain), _FLEX_ATTENTION_DISABLE_COMPILE_DEBUG=True
                )
            )
        yield


# ---- Export

AOTI_HOME = torch._inductor


def fits_export(program: Any, args: Any, kwargs: Any) -> bool:
    """Whether the inputs have the structure, sizes and constants that it was exported for."""
    order = program.example_inputs[1]
    if set(order) != set(kwargs):
        return False
    leaves, structure = _pytree.tree_flatten_with_path((args, {key: kwargs[key] for key in order}))
    try:
        program._check_input_constraints(leaves)
    except RuntimeError:
        return False
    return bool(structure == program.call_spec.in_spec)


# ---- Putting state back


def version_of(tensor: torch.Tensor) -> int | None:
    """Autograd's count of the writes to it."""
    return None if tensor.is_inference() else tensor._version


def set_version(tensor: torch.Tensor, version: int | None) -> None:
    if version is not None and tensor._version != version:
        torch._C._autograd._unsafe_set_version_counter((tensor,), (version,))


def has_hooks(tensor: torch.Tensor) -> bool:
    return bool(tensor._backward_hooks or tensor._post_accumulate_grad_hooks)


def replays_cuda_graphs(keywords: dict[str, Any]) -> bool:
    """With these arguments of torch.compile. A call then overwrites the last one's results."""
    options = mode_options(keywords.get("mode", "default")) | keywords.get("options", {})
    usual = torch._inductor.config.triton.cudagraphs
    return keywords.get("backend") == "cudagraphs" or bool(options.get("triton.cudagraphs", usual))


def patched_for_tracing() -> list[tuple[Any, str]]:
    """The owners and names of what `open_python_functions` and `replace_graph_break` replace."""
    modules = (torch.nn.functional, torch.functional, torch._tensor)
    checks = [f"has_torch_function{check}" for check in ("", "_unary", "_variadic")]
    return [(torch._dynamo, "graph_break"), *((x, name) for x in modules for name in checks)]


# ---- Operators by name

# What `Tensor.to` is dispatched as.
CAST = "_to_copy"
