#include "targets/torch/compilation.h"

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/case/language.h"
#include "graph/print/python.h"
#include "graph/print/python_calls.h"
#include "graph/print/python_package.h"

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

std::string settings_text(const Case& test, const TorchRow& row) {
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
  return formatted("dict({})", join(entries, ", "));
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

PythonScript compilation_of(const Case& test, const TorchRow& row) {
  PythonScript script = python_script(
      test, row.contract.needs_pieces ? Boundaries::markers : Boundaries::graph_breaks);
  append(script.sources, std::array{row.adapter, python_file("adapters/backend.py")});
  script.exports.emplace_back("compile_program");
  script.statements +=
      formatted("TARGET = {}\nSETTINGS = {}\n", in_quotes(row.name), settings_text(test, row));
  return script;
}

PythonScript standalone(PythonScript script, bool vectors, const std::string& tools) {
  script.sources.push_back(python_file("adapters/sleef.py"));
  if (vectors) {
    script.statements += "cache = allow_vector_code()\n";
  }
  if (!tools.empty()) {
    script.statements +=
        formatted("os.environ[\"PATH\"] += os.pathsep + {}  # For a machine without g++.\n",
                  in_quotes(tools));
  }
  return script;
}

std::string eager_module(const Case& test) {
  return for_worker(python_script(test), test, Callee::eager);
}

std::string compiled_module(const Case& test, const TorchRow& row) {
  return for_worker(compilation_of(test, row), test, Callee::compiled);
}

}  // namespace skew
