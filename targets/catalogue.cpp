#include "targets/catalogue.h"

#include <filesystem>

#include "base/algorithm.h"
#include "compiler/compiled_function.h"
#include "compiler/lowering/rules/rules.h"
#include "graph/run/inputs.h"
#include "graph/torch/gpu.h"
#include "targets/builtin/cpp_reproducer.h"
#include "targets/builtin/descriptor.h"
#include "targets/builtin/gpu_process.h"
#include "targets/torch/default_python.h"

namespace skew {
namespace {

std::string treatment_of(const std::string& name) {
  for (const Operator& op : overloads_of(name)) {
    if (const compiler::Rule* rule = compiler::rule_for(op)) {
      return std::string(compiler::treatment_names[rule->treatment]);
    }
  }
  return overloads_of(name).front().kind == OperatorKind::aten ? "libtorch" : "own";
}

// The target must compile a small case, and have a planted difference caught.
TargetFacts proven(const Selection& selection) {
  validate(selection);
  take_gpu(selection);
  const std::unique_ptr<Target> target = selection.start();
  TargetFacts facts = target->facts();
  target->prove();
  if (!facts.warnings.empty()) {
    throw InputError(facts.warnings.front());
  }
  return facts;
}

std::function<std::string()> try_backend(const std::string& backend) {
  return [=] {
    proven({.device = backend == "cuda" ? "cuda" : "cpu", .backend = backend});
    return "--backend " + backend;
  };
}

std::string try_cpp_reproducers() {
  const std::vector<std::string> command = cpp_build_command();
  if (command.empty()) {
    throw InputError("this skew came without its libraries: build it from a checkout");
  }
  for (const std::string& word : command) {
    if (std::error_code ignored; word.starts_with('/') && !std::filesystem::exists(word, ignored)) {
      throw InputError(formatted("building one needs {}, which is gone", word));
    }
  }
  return "builds with " + command.front();
}

}  // namespace

Entries operator_treatments(std::vector<std::string> names) {
  append(names, mapped(compiler::ruled_operators(), &Operator::name));
  sort_unique(names);
  return mapped(names, [](const std::string& name) { return std::pair(name, treatment_of(name)); });
}

Entries plantable_faults() {
  Entries entries;
  for (size_t i = 0; i < compiler::fault_descriptions.size(); ++i) {
    entries.emplace_back(compiler::fault_names.names[i], compiler::fault_descriptions[i]);
  }
  return entries;
}

void print_passes(const Selection& selection, const Case& test, std::ostream& out) {
  compiler::Settings settings = builtin_settings(selection);
  settings.rehearses = selection.uses_gpu() && !why_no_cuda().empty();
  const OnDevice device(settings.uses_gpu());
  compiler::apply_options(test.options, settings);
  settings.dump = [&](std::string_view heading, std::string_view text) {
    out << formatted("\n--- {}\n{}", heading, text) << std::flush;
  };
  compiler::CompiledFunction function(test.graph, compiler::marks_of(test), settings);
  for (size_t i = 0; i < test.calls.size(); ++i) {
    const size_t before = function.compilations();
    out << formatted("{}=== call {}\n", i > 0 ? "\n" : "", i + 1);
    std::string ending;
    try {
      ending = "returns " + to_text(Value(function(make_inputs(test, test.calls[i]))));
    } catch (const std::exception& error) {
      ending = "raises: " + one_line(first_line(error.what()));
    }
    out << formatted("\n--- after {}, the call {}\n",
                     counted(function.compilations() - before, "compilation"), ending);
  }
}

std::vector<Probe> installation_probes(const std::string& python) {
  const auto try_pytorch = [=] {
    return formatted("{} in {}", proven({.target = "eager", .python = python}).torch_version,
                     python.empty() ? default_python() : python);
  };
  const auto try_inductor = [=] {
    const TargetFacts facts = proven({.target = "inductor", .python = python});
    return formatted("vectorised with {}, built by {}", facts.vector_isa, facts.cxx);
  };
  const auto try_inductor_on_gpu = [=] {
    proven({.target = "inductor", .device = "cuda", .python = python});
    return "--target inductor --device cuda";
  };
  return {{"interpreter", try_backend("interp"), true},
          {"LLVM", try_backend("llvm")},
          {"CUDA", try_backend("cuda")},
          {"repro.cpp", try_cpp_reproducers},
          {"PyTorch", try_pytorch, !python.empty()},
          {"Inductor", try_inductor, false, "PyTorch"},
          {"Inductor on CUDA", try_inductor_on_gpu, false, "PyTorch"}};
}

}  // namespace skew
