#include "targets/selection.h"

#include <charconv>
#include <cstdlib>

#include "graph/case/options.h"
#include "graph/support/algorithm.h"
#include "graph/torch/gpu.h"
#include "targets/builtin/builtin_target.h"
#include "targets/builtin/gpu_target.h"
#include "targets/torch/torch_target.h"

namespace skew {

using compiler::Backend;

void select_device(Selection& selection, std::string_view text) {
  const size_t colon = text.starts_with("cuda:") ? text.find(':') : std::string::npos;
  selection.device = text.substr(0, colon);
  selection.gpus.clear();
  if (selection.device != "cpu" && !selection.uses_gpu()) {
    throw InputError(unknown_name("device", text, {"cpu", "cuda"}));
  }
  if (colon == std::string::npos) {
    return;
  }
  for (const std::string_view word : split(text.substr(colon + 1), ',')) {
    int gpu = -1;
    if (std::from_chars(word.begin(), word.end(), gpu).ptr != word.end() || gpu < 0) {
      throw InputError(formatted("'{}' is not the number of a GPU, as in cuda:0,1", word));
    }
    selection.gpus.push_back(gpu);
  }
}

void validate(const Selection& selection) {
  if (!selection.is_builtin() && (selection.backend || !selection.faults.empty())) {
    throw InputError(formatted("--backend and --fault are for the built-in compiler, not for {}",
                               selection.target));
  }
  if (!selection.is_pytorch() && !selection.python.empty()) {
    throw InputError("--python is for PyTorch's targets; name one, as in --target inductor");
  }
  if (selection.backend && (selection.backend == Backend::cuda) != selection.uses_gpu()) {
    throw InputError(formatted("the back end {} does not run on the device {}",
                               compiler::backend_names[*selection.backend], selection.device));
  }
  const Backend backend = builtin_settings(selection).backend;
  if (selection.is_builtin() && !compiler::is_built(backend)) {
    throw InputError(formatted("this skew was built without {}, and build again",
                               backend == Backend::cuda
                                   ? "CUDA: install the CUDA toolkit with NVRTC"
                                   : "LLVM: install LLVM 14 or later with its headers"));
  }
}

void take_gpu(const Selection& selection, size_t job, size_t jobs) {
  if (!selection.uses_gpu()) {
    return;
  }
  const size_t gpus = std::max<size_t>(selection.gpus.size(), 1);
  if (!selection.gpus.empty()) {
    setenv("CUDA_VISIBLE_DEVICES", std::to_string(selection.gpus[job % gpus]).c_str(), 1);
  }
  // The other half is for contexts, investigations and whoever else uses the GPU. Of a setting that
  // stands twice, the later one counts.
  const size_t sharers = (jobs + gpus - 1) / gpus;
  constexpr const char* variable = "PYTORCH_CUDA_ALLOC_CONF";
  const char* earlier = std::getenv(variable);
  const std::string share =
      formatted("per_process_memory_fraction:{:.6f}", 0.5 / static_cast<double>(sharers));
  const bool has_earlier = earlier != nullptr && *earlier != '\0';
  setenv(variable, (has_earlier ? formatted("{},{}", earlier, share) : share).c_str(), 1);
  if (!selection.is_pytorch()) {
    load_cuda_libtorch();  // If it is missing, the target says so when it is first used.
  }
}

Case on_selected_device(const Selection& selection, Case test) {
  test.device = selection.uses_gpu() ? selection.device : test.device;
  return with_options(std::move(test), inert_among(selection.options));
}

std::vector<Selection> with_each_backend(const Selection& selection) {
  if (!selection.is_builtin() || selection.backend || selection.uses_gpu()) {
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
  compiler::Settings settings{.backend = selection.backend.value_or(
                                  selection.uses_gpu() ? Backend::cuda : Backend::interp)};
  for (const std::string& fault : selection.faults) {
    settings.faults.plant(compiler::fault_names.parse(fault));
  }
  return settings;
}

std::unique_ptr<Target> make_target(const Selection& selection) {
  if (selection.is_builtin() && selection.uses_gpu()) {
    return std::make_unique<GpuTarget>(builtin_settings(selection));
  }
  if (selection.is_builtin()) {
    return std::make_unique<BuiltinTarget>(builtin_settings(selection));
  }
  return std::make_unique<TorchTarget>(
      TorchSettings{.target = selection.target,
                    .python = selection.python.empty() ? default_python() : selection.python,
                    .timeout = Seconds(selection.timeout()),
                    .uses_gpu = selection.uses_gpu(),
                    .options = active_among(selection.options)});
}

std::string flags_of(const Selection& selection) {
  std::string flags = selection.is_builtin() ? "" : " --target " + shell_word(selection.target);
  if (!selection.python.empty()) {
    flags += " --python " + shell_word(selection.python);
  }
  if (selection.backend == Backend::llvm) {
    flags += " --backend llvm";
  }
  if (selection.uses_gpu()) {
    flags += " --device cuda";
  }
  for (const auto& [name, value] : selection.options) {
    flags += " --option " + shell_word(option_assignment(name, value));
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
