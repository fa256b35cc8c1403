#include "targets/selection.h"

#include "graph/support/algorithm.h"
#include "targets/builtin/builtin_target.h"
#include "targets/torch/torch_target.h"

namespace skew {

using compiler::Backend;

void validate(const Selection& selection) {
  if (!selection.is_builtin() && (selection.backend || !selection.faults.empty())) {
    throw InputError(formatted("--backend and --fault are for the built-in compiler, not for {}",
                               selection.target));
  }
  if (selection.is_builtin() && !selection.python.empty()) {
    throw InputError("--python is for PyTorch's targets; name one, as in --target inductor");
  }
  if (selection.device != "cpu") {
    throw InputError(selection.device == "cuda"
                         ? "this skew has no CUDA support"
                         : unknown_name("device", selection.device, {"cpu", "cuda"}));
  }
  if (selection.backend && !compiler::is_built(*selection.backend)) {
    throw InputError(
        "this skew was built without LLVM: install LLVM 14 or later with its headers, and build "
        "again");
  }
  builtin_settings(selection);
}

std::vector<Selection> with_each_backend(const Selection& selection) {
  if (!selection.is_builtin() || selection.backend) {
    return {selection};
  }
  std::vector<Selection> selections;
  for (const Backend backend : {Backend::interp, Backend::llvm}) {
    if (compiler::is_built(backend)) {
      selections.emplace_back(selection).backend = backend;
    }
  }
  return selections;
}

compiler::Settings builtin_settings(const Selection& selection) {
  compiler::Settings settings{.backend = selection.backend.value_or(Backend::interp)};
  for (const std::string& fault : selection.faults) {
    settings.faults.plant(compiler::fault_names.parse(fault));
  }
  return settings;
}

std::unique_ptr<Target> make_target(const Selection& selection) {
  if (selection.is_builtin()) {
    return std::make_unique<BuiltinTarget>(builtin_settings(selection));
  }
  return std::make_unique<TorchTarget>(
      TorchSettings{.target = selection.target,
                    .python = selection.python.empty() ? default_python() : selection.python,
                    .timeout = Seconds(selection.timeout())});
}

std::string flags_of(const Selection& selection) {
  std::string flags = selection.is_builtin() ? "" : " --target " + shell_word(selection.target);
  if (!selection.python.empty()) {
    flags += " --python " + shell_word(selection.python);
  }
  if (selection.backend == Backend::llvm) {
    flags += " --backend llvm";
  }
  return flags +
         join(selection.faults, "", [](const std::string& fault) { return " --fault " + fault; });
}

std::vector<std::string> target_names() {
  std::vector<std::string> names{"builtin"};
  append(names, torch_target_names());
  return names;
}

}  // namespace skew
