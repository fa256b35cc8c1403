#include "graph/print/python_compile.h"

#include <algorithm>

#include "graph/print/python.h"
#include "graph/support/algorithm.h"

namespace skew {
namespace {

constexpr std::string_view meta_source = R"(

class WithFakeTensors(torch.overrides.TorchFunctionMode):
    """Runs each operator of `program` on fake operands too, and notes both results."""

    def __call__(self, *arguments):
        self.mode = torch._subclasses.FakeTensorMode()
        self.mode.cache_enabled = False
        self.predictions = []
        with self:
            return program(*arguments)

    def fake(self, real):
        meta = torch.empty(0, dtype=real.dtype, device="meta")
        memory = torch.UntypedStorage(real.untyped_storage().nbytes(), device="meta")
        meta.set_(memory, real.storage_offset(), real.shape, real.stride())
        torch._C._set_conj(meta, real.is_conj())
        torch._C._set_neg(meta, real.is_neg())
        return torch._subclasses.FakeTensor(self.mode, meta, real.device)

    def __torch_function__(self, function, types, args=(), kwargs=None):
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
        frame = sys._getframe()
        while frame.f_code is not program.__code__:
            frame = frame.f_back
        node = frame.f_lineno - frame.f_code.co_firstlineno - 1
        several = isinstance(result, (list, tuple))
        pairs = zip(result, predicted) if several else [(result, predicted)]
        for index, pair in enumerate(pairs):
            if isinstance(pair[0], torch.Tensor):
                layouts = [(x.dtype, tuple(x.shape), x.stride(), x.storage_offset()) for x in pair]
                self.predictions.append((node, index, *layouts))
        return result
)";

// A packaged model checks nothing about its inputs, so a call that it was not made for needs
// another.
constexpr std::string_view aoti_source = R"(

class AheadOfTime:
    """Exports, compiles, packages and loads `program`; again for a call that breaks a guard."""

    def __init__(self, dynamic_dims, options):
        self.dynamic_dims, self.options, self.models = dynamic_dims, options, []

    def __call__(self, *arguments):
        tensors, numbers = arguments[: len(self.dynamic_dims)], arguments[len(self.dynamic_dims) :]
        kind = repr((numbers, [(x.dtype, x.dim()) for x in tensors], torch.is_grad_enabled()))
        for built_for, accepts, model in self.models:
            if built_for == kind and accepts(tensors):
                return model(tensors)
        self.models.append((kind, *self.build(tensors, numbers)))
        return self.models[-1][2](tensors)

    def build(self, tensors, numbers):
        class Model(torch.nn.Module):
            def forward(self, tensors):
                return program(*tensors, *numbers)

        shapes = [
            {dim: torch.export.Dim.AUTO for dim in dims if dim < x.dim()}
            for x, dims in zip(tensors, self.dynamic_dims)
        ]
        exported = torch.export.export(Model(), (list(tensors),), dynamic_shapes=(shapes,))
        values = {node.name: node.meta.get("val") for node in exported.graph.nodes}
        fakes = [values[name] for name in exported.graph_signature.user_inputs]
        results = [values.get(name) for name in exported.graph_signature.user_outputs]
        # The kernels stay optimised; the wrapper only calls them, and builds faster this way.
        options = {"aot_inductor.compile_wrapper_opt_level": "O0"} | self.options
        with tempfile.TemporaryDirectory() as folder:
            package = torch._inductor.aoti_compile_and_package(
                exported, package_path=f"{folder}/model.pt2", inductor_configs=options
            )
            loaded = torch._inductor.aoti_load_package(package)

        def accepts(tensors):
            if not fakes:
                return True
            sizes = fakes[0].fake_mode.shape_env
            guards = sizes.produce_guards_expression(fakes, ignore_static=False)
            return not guards or sizes.evaluate_guards_expression(guards, tensors)

        def model(tensors):
            # The runtime hands a Python number back as a tensor.
            return [
                x.item() if torch.is_tensor(x) and not torch.is_tensor(fake) else x
                for x, fake in zip(loaded(list(tensors)), results)
            ]

        return accepts, model
)";

constexpr std::string_view piecewise_source = R"(

def piecewise(graph, example_inputs, options=None):
    """A backend that splits the graph at each boundary() and compiles every piece by itself."""
    piece_of, piece = {}, 0
    for node in list(graph.graph.nodes):
        if node.target is boundary:
            graph.graph.erase_node(node)
            piece += 1
        piece_of[node] = piece
    whole = torch.fx.passes.split_module.split_module(
        graph, None, piece_of.get, keep_original_order=True
    )
    mode = torch._guards.TracingContext.get().fake_mode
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
)";

constexpr std::string_view sleef_source =
    R"(# conda-forge's Inductor vectorises only with Sleef loaded, here and in its probe.
sleef = os.path.join(sys.base_prefix, "lib", "libsleef.so")
if os.path.exists(sleef):
    ctypes.CDLL(sleef, ctypes.RTLD_GLOBAL)
    os.environ["LD_PRELOAD"] = f"{sleef} {os.environ.get('LD_PRELOAD', '')}"
)";

// After this many compilations of one function Dynamo would run it eagerly.
constexpr size_t default_recompile_limit = 8;

// The entries of a dict.
std::vector<std::string> inductor_options(const Case& test) {
  constexpr std::string_view prefix = "inductor.";
  std::vector<std::string> entries;
  for (const auto& [name, value] : test.options) {
    if (name.starts_with(prefix)) {
      // A path from the command line must stay whole.
      const std::string text = value.is<std::string>() ? to_text(value) : python_text(value);
      entries.push_back(formatted("{}: {}", in_quotes(name.substr(prefix.size())), text));
    }
  }
  return entries;
}

// Export cannot wait for a size to change, so one that is written with a symbol starts dynamic.
std::string dynamic_dims(const Case& test) {
  std::vector<std::string> lists;
  for (const Input& input : test.inputs) {
    Ints dims;
    for (size_t dim = 0; dim < input.spec.size.size(); ++dim) {
      const bool marked = dim < input.dims.size() && input.dims[dim] != Dynamism::automatic;
      const Dynamism kind = marked ? input.dims[dim] : test.dynamism;
      if (kind == Dynamism::automatic ? !input.spec.size[dim].is_integer()
                                      : kind != Dynamism::fixed) {
        dims.push_back(static_cast<int64_t>(dim));
      }
    }
    if (input.role != Role::constant) {
      lists.push_back(bracketed(dims));
    }
  }
  return formatted("[{}]", join(lists, ", "));
}

std::string compile_function(const Case& test, std::string_view target) {
  const Route route = route_of(target);
  const std::vector<std::string> entries = inductor_options(test);
  const std::string options = formatted("{{{}}}", join(entries, ", "));
  std::string text = formatted("\n\ndef compile_program(backend={}):\n", in_quotes(target));
  if (route == Route::meta) {
    text += "    if backend == \"meta\":\n        return WithFakeTensors()\n";
  } else if (route == Route::aoti) {
    text += formatted("    if backend == \"aoti\":\n        return AheadOfTime({}, {})\n",
                      dynamic_dims(test), options);
  }
  text +=
      "    torch._dynamo.config.capture_scalar_outputs = True\n"
      "    torch._dynamo.config.capture_dynamic_output_shape_ops = True\n";
  if (test.calls.size() > default_recompile_limit) {
    text += formatted("    torch._dynamo.config.recompile_limit = {}\n", test.calls.size());
  }
  std::string keywords;
  if (route == Route::piecewise || !contains(operator_names(test.graph), "boundary")) {
    keywords += ", fullgraph=True";
  }
  if (test.dynamism != Dynamism::automatic) {
    keywords += formatted(", dynamic={}", python_text(test.dynamism != Dynamism::fixed));
  }
  if (!entries.empty()) {
    text += formatted("    options = {} if backend in (\"inductor\", \"piecewise\") else None\n",
                      options);
    keywords += ", options=options";
  }
  if (route == Route::piecewise) {
    text += "    backend = piecewise if backend == \"piecewise\" else backend\n";
  } else if (contains(target, ':')) {
    text += "    backend = pkgutil.resolve_name(backend) if \":\" in backend else backend\n";
  }
  return text + formatted("    return torch.compile(program, backend=backend{})\n", keywords);
}

}  // namespace

Route route_of(std::string_view target) {
  constexpr auto routes = names_of<Route>("target", "", "meta", "aoti", "piecewise");
  return routes.find(target).value_or(Route::backend);
}

bool builds_kernels(std::string_view target) {
  return target == "inductor" || target == "aoti" || target == "piecewise";
}

std::string python_compiled_module(const Case& test, std::string_view target) {
  const std::string function = compile_function(test, target);
  switch (route_of(target)) {
    case Route::meta:
      return formatted("import sys\nimport torch._dispatch.python\n{}{}{}", python_module(test),
                       meta_source, function);
    case Route::aoti:
      return formatted("import tempfile\nimport torch._inductor\n{}{}{}", python_module(test),
                       aoti_source, function);
    case Route::piecewise:
      return formatted("import torch._inductor\nimport torch.fx.passes.split_module\n{}{}{}",
                       python_module(test, Boundaries::markers), piecewise_source, function);
    default:
      return (contains(target, ':') ? "import pkgutil\n" : "") + python_module(test) + function;
  }
}

std::string_view python_sleef_mend() {
  return sleef_source;
}

}  // namespace skew
