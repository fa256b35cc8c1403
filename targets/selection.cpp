#include "targets/selection.h"

#include <charconv>
#include <cstdlib>

#include "base/algorithm.h"
#include "graph/case/options.h"
#include "graph/case/precision.h"
#include "graph/torch/gpu.h"
#include "targets/builtin/descriptor.h"
#include "targets/torch/contract_file.h"
#include "targets/torch/rows.h"

namespace skew {
namespace {

const std::vector<Descriptor>& descriptors() {
  static const std::vector<Descriptor> table = [] {
    std::vector all{builtin_descriptor()};
    append(all, mapped(torch_rows(), describe));
    return all;
  }();
  return table;
}

}  // namespace

const Descriptor& Selection::descriptor() const {
  static const Descriptor any_backend = describe(torch_row(""));
  if (own) {
    return *own;
  }
  const auto found = std::ranges::find(descriptors(), target, &Descriptor::name);
  return found == descriptors().end() ? any_backend : *found;
}

std::unique_ptr<Target> Selection::start(const Start& how) const {
  return descriptor().start(*this, how);
}

Selection Selection::on(const std::string& other) const {
  Selection moved = *this;
  moved.target = other;
  moved.own = other == target ? own : nullptr;
  moved.contract_file = other == target ? contract_file : ContractFile();
  return moved;
}

double Selection::timeout() const {
  constexpr double on_a_gpu = 120;
  return timeout_seconds.value_or(
      std::max(descriptor().timeout_seconds, uses_gpu() ? on_a_gpu : 0));
}

double Selection::patience() const {
  return descriptor().has_worker ? 3600 + (100 * timeout()) : timeout();
}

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

void select_backend(Selection& selection, std::string_view name) {
  selection.backend = compiler::backend_names[compiler::backend_names.parse(name)];
}

void plant_fault(Selection& selection, std::string_view name) {
  selection.faults.emplace_back(compiler::fault_names[compiler::fault_names.parse(name)]);
  sort_unique(selection.faults);
}

void check_option(const std::string& name, const Value& value) {
  compiler::Settings trial;
  compiler::apply_options({{name, value}}, trial);
}

void apply_contract(Selection& selection) {
  const auto& [file_name, text] = selection.contract_file;
  if (file_name.empty()) {
    return;
  }
  if (selection.target.empty() || selection.own || !selection.descriptor().has_worker) {
    throw InputError(
        "--contract is for a backend or a runtime; name one, as in --target my_module:compile");
  }
  selection.own = std::make_shared<Descriptor>(
      describe(with_contract(torch_row(selection.target), text, file_name)));
}

void validate(const Selection& selection) {
  const Descriptor& descriptor = selection.descriptor();
  if (!descriptor.is_instrumented && (!selection.backend.empty() || !selection.faults.empty())) {
    throw InputError(formatted("--backend and --fault are for the built-in compiler, not for {}",
                               selection.target));
  }
  if (!descriptor.has_worker && !selection.python.empty()) {
    throw InputError("--python is for PyTorch's targets; name one, as in --target inductor");
  }
  if (!descriptor.has_worker && !selection.prelude.file_name.empty()) {
    throw InputError("--prelude is for PyTorch's targets; name one, as in --target inductor");
  }
  if (selection.uses_gpu() && !torch_row(selection.target).packages.empty()) {
    throw InputError(formatted("the target {} runs on the CPU only", selection.target));
  }
  with_each_backend(selection);
}

bool is_backend(std::string_view name) {
  return compiler::backend_names.find(name).has_value();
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
  if (!selection.descriptor().has_worker) {
    load_cuda_libtorch();  // If it is missing, the target says so when it is first used.
  }
}

Case on_selected_device(const Selection& selection, Case test) {
  test.device = selection.uses_gpu() ? selection.device : test.device;
  if (const std::optional<DType> precision = selection.contract().precision) {
    test.options[overall_precision_option] = std::string(dtype_names[*precision]);
  }
  return with_options(std::move(test), inert_among(selection.options));
}

std::vector<Selection> with_each_backend(const Selection& selection) {
  if (!selection.descriptor().backends) {
    return {selection};
  }
  return mapped(selection.descriptor().backends(selection), [&](const std::string& backend) {
    Selection one = selection;
    one.backend = backend;
    return one;
  });
}

std::string flags_of(const Selection& selection) {
  std::string flags =
      selection.target == default_target ? "" : " --target " + shell_word(selection.target);
  if (!selection.python.empty()) {
    flags += " --python " + shell_word(selection.python);
  }
  if (!selection.prelude.file_name.empty()) {
    flags += " --prelude " + shell_word(selection.prelude.file_name);
  }
  if (!selection.contract_file.file_name.empty()) {
    flags += " --contract " + shell_word(selection.contract_file.file_name);
  }
  if (selection.backend == "llvm") {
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
  std::vector<std::string> names;
  for (const Descriptor& descriptor : descriptors()) {
    if (descriptor.is_listed) {
      names.push_back(descriptor.name);
    }
  }
  return names;
}

}  // namespace skew
