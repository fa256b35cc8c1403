#include "targets/selection.h"

#include "graph/support/algorithm.h"
#include "targets/builtin/builtin_target.h"
#include "targets/builtin/cpp_reproducer.h"

namespace skew {

using compiler::Backend;

void validate(const Selection& selection) {
  if (!contains(target_names(), selection.target)) {
    throw InputError(unknown_name("target", selection.target, target_names()));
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
  return std::make_unique<BuiltinTarget>(builtin_settings(selection));
}

std::string flags_of(const Selection& selection) {
  std::string flags = selection.is_builtin() ? "" : " --target " + shell_word(selection.target);
  if (selection.backend == Backend::llvm) {
    flags += " --backend llvm";
  }
  return flags +
         join(selection.faults, "", [](const std::string& fault) { return " --fault " + fault; });
}

Reproducer reproducer_for(const Selection& selection, const Case& test,
                          const Outcome& /*outcome*/) {
  return {"repro.cpp",
          cpp_reproducer(test, selection.backend.value_or(Backend::interp), selection.faults)};
}

std::vector<std::string> target_names() {
  return {"builtin"};
}

}  // namespace skew
