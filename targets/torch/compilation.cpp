#include "targets/torch/compilation.h"

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/edit.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "graph/print/python.h"
#include "graph/print/python_calls.h"
#include "graph/print/python_package.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// After this many compilations of one function Dynamo would run it eagerly.
constexpr size_t default_recompile_limit = 8;

// The entries of a dict.
std::vector<std::string> inductor_entries(const Case& test) {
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

std::vector<std::string> settings_of(const Case& test, const TorchRow& row) {
  std::vector<std::string> entries;
  if (!row.adapter.empty()) {
    entries.push_back("adapter=" + row.name);
  }
  if (row.contract.needs_pieces || !may_break(test.graph)) {
    entries.emplace_back("fullgraph=True");
  }
  if (test.dynamism != Dynamism::automatic) {
    entries.push_back("dynamic=" + python_text(test.dynamism != Dynamism::fixed));
  }
  if (const std::vector<std::string> options = inductor_entries(test); !options.empty()) {
    entries.push_back(formatted("options={{{}}}", join(options, ", ")));
  }
  if (test.calls.size() > default_recompile_limit) {
    entries.push_back(formatted("recompile_limit={}", test.calls.size()));
  }
  if (row.exports) {
    entries.push_back("dynamic_dims=" + dynamic_dims(test));
  }
  return entries;
}

Boundaries boundaries_for(const TorchRow& row) {
  return row.contract.needs_pieces ? Boundaries::markers : Boundaries::graph_breaks;
}

// Whether torch.compile alone will do.
bool is_plain(const Case& test, const TorchRow& row) {
  const auto compiles_more = [](const Call& call) { return call.exported || call.trains(); };
  return row.adapter.empty() && !row.exports && !contains(row.name, ':') &&
         test.calls.size() <= default_recompile_limit &&
         std::ranges::none_of(test.calls, compiles_more);
}

// `fullgraph` has the same effect on sizes, but not on floats.
bool needs_capture(const Case& test) {
  const auto is_float = [](const auto& symbol) { return symbol.second.template is<double>(); };
  const auto counts = [](const Node& node) { return node.op->traits.data_dependent; };
  return (may_break(test.graph) && std::ranges::any_of(test.graph.nodes, counts)) ||
         language_of(test) != Language::flat ||
         std::ranges::any_of(test.calls[0].symbols, is_float);
}

// With several threads Inductor splits long loops, and leaves scatters to ATen.
bool minds_threads(const Case& test, const TorchRow& row) {
  constexpr int64_t most_unsplit = 256;
  const auto scatters = [](const Node& node) {
    return node.op->name.starts_with("index_") || node.op->name.starts_with("scatter");
  };
  const auto has_much = [&](const Call& call) {
    return call.backward ||
           std::ranges::any_of(place_inputs(test, call), [](const Placement& placement) {
             return element_count(placement.size) > most_unsplit;
           });
  };
  return row.uses_inductor() && !is_on_gpu(test) &&
         (std::ranges::any_of(test.graph.nodes, scatters) ||
          std::ranges::any_of(test.calls, has_much));
}

// Of the results of writes.
Case without_unused_names(Case test) {
  NameSet used(test.graph.outputs.begin(), test.graph.outputs.end());
  for (const Node& node : test.graph.nodes) {
    for_each_use(node, [&](const std::string& name) { used.insert(name); });
  }
  for (Node& node : test.graph.nodes) {
    if (node.op->mutates() && node.results.size() == 1 && !used.contains(node.results[0])) {
      node.results.clear();
    }
  }
  return test;
}

std::string compiling(const Case& test, const TorchRow& row, const Trimmings& trimmings) {
  const std::string settings =
      join(settings_of(test, row), "", [](const std::string& entry) { return ", " + entry; });
  const std::string name = in_quotes(row.name);
  const std::string chosen =
      trimmings.is_a_test ? name : formatted("(sys.argv[1:] or [{}])[0]", name);
  if (!is_plain(test, row)) {
    return formatted(
        "target = {}{}\ncompiled = compile_program(program, target{})\n",
        trimmings.is_a_test ? "" : R"("none" if os.environ.get("TORCHDYNAMO_DISABLE") else )",
        chosen, settings);
  }
  return formatted("{}compiled = torch.compile(program, backend={}{})\n{}",
                   trimmings.is_careful || needs_capture(test)
                       ? "torch._dynamo.config.capture_scalar_outputs = "
                         "torch._dynamo.config.capture_dynamic_output_shape_ops = True\n"
                       : "",
                   chosen, settings,
                   is_frozen(test.options)
                       ? "compiled = torch._inductor.config.patch(freezing=True)(compiled)\n"
                       : "");
}

// A call of one of the two ways in adapters/exporting.py.
std::string loading(const Case& test, const TorchRow& row, std::string_view way) {
  Options options = test.options;
  options.insert(row.options.begin(), row.options.end());
  std::string keywords;
  for (const auto& [name, value] : options) {
    if (name.starts_with(runtime_prefix)) {
      keywords += formatted("{}{}: {}", keywords.empty() ? "" : ", ",
                            in_quotes(name.substr(runtime_prefix.size())), to_text(value));
    }
  }
  return formatted("{}(program, {}, {}{})", way, row.loader, dynamic_dims(test),
                   keywords.empty() ? "" : formatted(", **{{{}}}", keywords));
}

std::string for_worker(PythonScript script, const Case& test, Callee side) {
  Ints backward;
  std::vector<std::string> callees;
  for (size_t call = 0; call < test.calls.size(); ++call) {
    if (test.calls[call].backward) {
      backward.push_back(static_cast<int64_t>(call));
    }
    if (const std::string callee = python_callee(test, call, side, "function");
        callee != "function") {
      callees.push_back(formatted("{}: lambda function{}: {}", call,
                                  side == Callee::compiled ? ", target=TARGET" : "", callee));
    }
  }
  if (language_of(test) == Language::python || !callees.empty()) {
    script.statements += formatted("CALLEES = {{{}}}\nRESTARTS = {}\n", join(callees, ", "),
                                   bracketed(restarts_of(test)));
  }
  script.statements +=
      formatted("BACKWARD = {}\n{}", bracketed(backward), is_on_gpu(test) ? "ON_GPU = True\n" : "");
  return script.text();
}

}  // namespace

bool may_break(const Graph& graph) {
  return std::ranges::any_of(graph.nodes, [](const Node& node) {
    const Operator& op = *node.op;
    return op.construct == Construct::branch || op.construct == Construct::loop ||
           op.kind == OperatorKind::raise || op.kind == OperatorKind::boundary;
  });
}

PythonScript standalone(const Case& test, const TorchRow& row, const Trimmings& trimmings,
                        const std::string& tools) {
  const bool returns_list = test.graph.outputs.size() != 1 || !is_plain(test, row) ||
                            !assigned_variables(test.graph).empty();
  PythonScript script =
      python_program(without_unused_names(test), boundaries_for(row), returns_list);
  append(script.sources,
         std::array{python_file("adapters/exporting.py"), row.adapter,
                    python_file("adapters/backend.py"), python_file("adapters/sleef.py")});
  if (trimmings.vectors) {
    script.statements += "cache = allow_vector_code()\n";
  }
  if (!tools.empty()) {
    script.statements +=
        formatted("os.environ[\"PATH\"] += os.pathsep + {}  # For a machine without g++.\n",
                  in_quotes(tools));
  }
  if (trimmings.is_careful) {
    script.statements += "fill_fresh_memory()\n";
  }
  if (!trimmings.is_a_test && (trimmings.is_careful || minds_threads(test, row))) {
    script.statements += "torch.set_num_threads(1)\n";
  }
  script.statements +=
      row.loader.empty()
          ? compiling(test, row, trimmings)
          : formatted(
                "compiled = {}{}\n",
                trimmings.is_a_test ? ""
                                    : R"(program if os.environ.get("TORCHDYNAMO_DISABLE") else )",
                loading(test, row, test.calls.size() > 1 ? "through_export" : "export_each_call"));
  return script;
}

std::string eager_module(const Case& test) {
  return for_worker(python_script(test), test, Callee::eager);
}

std::string compiled_module(const Case& test, const TorchRow& row) {
  PythonScript script = python_script(test, boundaries_for(row));
  append(script.sources, std::array{python_file("adapters/exporting.py"), row.adapter});
  if (!row.loader.empty()) {
    script.statements += formatted("LOAD = lambda: {}\n", loading(test, row, "through_export"));
    return for_worker(std::move(script), test, Callee::compiled);
  }
  script.sources.push_back(python_file("adapters/backend.py"));
  script.exports.emplace_back("compile_program");
  script.statements += formatted("TARGET = {}\nSETTINGS = dict({})\n", in_quotes(row.name),
                                 join(settings_of(test, row), ", "));
  return for_worker(std::move(script), test, Callee::compiled);
}

}  // namespace skew
