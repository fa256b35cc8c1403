#include "targets/builtin/descriptor.h"

#include "base/algorithm.h"
#include "compiler/backends/backend.h"
#include "compiler/lowering/lower.h"
#include "targets/builtin/builtin_target.h"
#include "targets/builtin/causes.h"
#include "targets/builtin/cpp_reproducer.h"
#include "targets/builtin/gpu_target.h"

namespace skew {
namespace {

using compiler::Backend;

std::unique_ptr<Target> start_builtin(const Selection& selection, const Start& /*how*/) {
  if (selection.uses_gpu()) {
    return std::make_unique<GpuTarget>(builtin_settings(selection));
  }
  return std::make_unique<BuiltinTarget>(builtin_settings(selection));
}

std::vector<std::string> backends_of(const Selection& selection) {
  const Backend first = builtin_settings(selection).backend;
  if ((first == Backend::cuda) != selection.uses_gpu()) {
    throw InputError(formatted("the back end {} does not run on the device {}", selection.backend,
                               selection.device));
  }
  if (!compiler::is_built(first)) {
    throw InputError(
        formatted("this skew was built without {0}, and build again with SKEW_WITH_{1}=ON, which "
                  "for pip is `-C cmake.define.SKEW_WITH_{1}=ON`",
                  first == Backend::cuda ? "CUDA: install the CUDA toolkit with NVRTC"
                                         : "LLVM: install LLVM 14 or later with its headers",
                  first == Backend::cuda ? "CUDA" : "LLVM"));
  }
  std::vector names{std::string(compiler::backend_names[first])};
  if (selection.backend.empty() && first == Backend::interp && compiler::is_built(Backend::llvm)) {
    names.emplace_back(compiler::backend_names[Backend::llvm]);
  }
  return names;
}

std::vector<OptionRange> options_of(const Selection& selection) {
  auto choices = compiler::option_choices();
  if (selection.uses_gpu()) {
    append(choices, compiler::cuda_option_choices());
  }
  return mapped(choices,
                [](const auto& option) { return OptionRange{option.first, option.second}; });
}

}  // namespace

Descriptor builtin_descriptor() {
  return {.name = default_target,
          .start = start_builtin,
          .contract = {.errors = Severity::high,
                       .aliasing = Severity::high,
                       .strides = Severity::high,
                       .language = Language::control},
          .is_instrumented = true,
          .backends = backends_of,
          // An operator that is left to LibTorch tests little but the end of a piece.
          .weight_of = [](const Operator& op) { return compiler::can_lower(op) ? 1.0 : 0.15; },
          .share_of_huge = 0.005,
          .options = options_of,
          .find_cures = cures_among_options,
          .find_cause = cause_in_builtin,
          .cure_among =
              [](const Trial& trial, const std::vector<Cure>& cures) {
                const std::optional<Cure> cause = cause_in_builtin(trial);
                return cause && contains(cures, *cause) ? cause : std::nullopt;
              },
          .own_reproducer =
              [](const Selection& selection, const Case& test) {
                return cpp_build_command().empty()
                           ? Reproducer()
                           : Reproducer{"repro.cpp",
                                        cpp_reproducer(test, builtin_settings(selection).backend,
                                                       selection.faults)};
              }};
}

compiler::Settings builtin_settings(const Selection& selection) {
  const Backend usual = selection.uses_gpu() ? Backend::cuda : Backend::interp;
  compiler::Settings settings{.backend = selection.backend.empty()
                                             ? usual
                                             : compiler::backend_names.parse(selection.backend)};
  for (const std::string& fault : selection.faults) {
    settings.faults.plant(compiler::fault_names.parse(fault));
  }
  return settings;
}

}  // namespace skew
