#include "compiler/backends/cuda/kernel_cache.h"

#include <utility>

#include "base/text.h"
#include "compiler/backends/cuda/prelude.h"

namespace skew::compiler::cuda {
namespace {

constexpr size_t most_kernels = 8192;

}  // namespace

void KernelCache::want(const std::string& source) {
  if (!built_.contains(source)) {
    wanted_.insert(source);
  }
}

void KernelCache::build_wanted() {
  if (wanted_.empty()) {
    return;
  }
  const auto binary = std::make_shared<Binary>();
  std::unordered_map<std::string, Entry> entries;
  std::string text(prelude);
  for (const std::string& source : std::exchange(wanted_, {})) {
    const std::string name = formatted("skew_kernel_{}", entries.size());
    text += formatted("#define KERNEL {}\n{}#undef KERNEL\n", name, source);
    entries.emplace(source, Entry{binary, name});
  }
  ++nvrtc_calls_;
  binary->cubin = compile_to_cubin(text, architecture_ ? *architecture_ : gpu_architecture());
  if (built_.size() > most_kernels) {
    built_.clear();
  }
  built_.merge(entries);
}

Function KernelCache::load(const std::string& source) {
  if (!built_.contains(source)) {
    try {
      want(source);
      build_wanted();
    } catch (const SourceError&) {
      want(source);  // The error may have been another kernel's.
      build_wanted();
    }
  }
  const auto& [binary, name] = built_.at(source);
  const Module& module = binary->module ? *binary->module : binary->module.emplace(binary->cubin);
  return {binary, module.function(name)};
}

}  // namespace skew::compiler::cuda
