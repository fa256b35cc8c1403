// `skew show`.
#include <iostream>

#include "compiler/compiled_function.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/reproducer.h"
#include "graph/case/options.h"
#include "graph/print/dot.h"
#include "graph/run/inputs.h"
#include "graph/support/algorithm.h"
#include "graph/torch/gpu.h"
#include "graph/yaml/case_file.h"
#include "reports/pytest.h"
#include "targets/builtin/gpu_process.h"

namespace skew {
namespace {

void show_passes(const Selection& selection, const Case& test) {
  compiler::Settings settings = builtin_settings(selection);
  settings.rehearses = selection.uses_gpu() && !why_no_cuda().empty();
  const OnDevice device(settings.uses_gpu());
  compiler::apply_options(test.options, settings);
  settings.dump = [](std::string_view heading, std::string_view text) {
    std::cout << formatted("\n--- {}\n{}", heading, text) << std::flush;
  };
  compiler::CompiledFunction function(test.graph, compiler::marks_of(test), settings);
  for (size_t i = 0; i < test.calls.size(); ++i) {
    const size_t before = function.compilations();
    std::cout << formatted("{}=== call {}\n", i > 0 ? "\n" : "", i + 1);
    std::string ending;
    try {
      ending = "returns " + to_text(Value(function(make_inputs(test, test.calls[i]))));
    } catch (const std::exception& error) {
      ending = "raises: " + one_line(first_line(error.what()));
    }
    std::cout << formatted("\n--- after {}, the call {}\n",
                           counted(function.compilations() - before, "compilation"), ending);
  }
}

// The comparison follows what is known to go wrong: a finding's kind, or an expected verdict.
std::string pytest_at(const Selection& selection, const std::filesystem::path& path,
                      const Case& test) {
  std::vector<Expectation> known = test.expectations;
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    const Finding finding = read_finding(path);
    known = {{.target = finding.target, .verdict = finding.kind}};
  }
  std::erase_if(known, [&](const Expectation& expectation) {
    // The test would import a `module:callable`, so only the user may name one.
    return expectation.target == "builtin" ||
           ((selection.is_pytorch() || contains(expectation.target, ':')) &&
            expectation.target != selection.target);
  });
  const std::string usual = selection.is_pytorch() ? selection.target : "inductor";
  const std::filesystem::path name = path.has_filename() ? path : path.parent_path();
  return pytest_text(with_options(test, selection.options), name.stem().string(),
                     known.empty() ? usual : known.front().target,
                     mapped(known, &Expectation::verdict));
}

}  // namespace

Exit show_command(const Selection& selection, const std::filesystem::path& path,
                  Notation notation) {
  const Case test = on_selected_device(selection, load_case_at(path));
  switch (notation) {
    case Notation::yaml:
      std::cout << to_yaml(test);
      break;
    case Notation::python:
      std::cout << reproducer_for(
                       selection.is_pytorch() ? selection : Selection{.target = "inductor"},
                       with_options(test, selection.options), {})
                       .text;
      break;
    case Notation::pytest:
      std::cout << pytest_at(selection, path, test);
      break;
    case Notation::cpp:
      std::cout << reproducer_for(selection.is_builtin() ? selection : Selection(), test, {}).text;
      break;
    case Notation::dot:
      std::cout << to_dot(test);
      break;
    case Notation::passes:
      show_passes(selection, test);
      break;
  }
  return Exit::fine;
}

}  // namespace skew
