#include "graph/torch/settings.h"

#include <cstdlib>

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Config.h>
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/CPUAllocator.h>
#include <c10/core/GradMode.h>
#include <c10/util/Exception.h>
#include <c10/util/Logging.h>

#include "graph/torch/gpu.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

// Refuses a huge tensor before it is made, where the kernel would grant the memory and then take
// minutes to fill it, or end the process.
class BoundedAllocator : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    constexpr size_t most_bytes = size_t{1} << 31U;
    if (bytes > most_bytes) {
      throw LimitError("a tensor is larger than the limit of 2 GiB");
    }
    return usual_->allocate(bytes);
  }
  c10::DeleterFnPtr raw_deleter() const override { return usual_->raw_deleter(); }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    usual_->copy_data(to, from, bytes);
  }

 private:
  c10::Allocator* usual_ = c10::GetCPUAllocator();
};

}  // namespace

void prepare_libtorch() {
  struct Silence : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
  };
  static Silence silence;
  c10::WarningUtils::set_warning_handler(&silence);
  // The generator provokes many errors, and nobody reads their backtraces.
  c10::SetStackTraceFetcher([] { return std::string(); });
  at::set_num_threads(1);
  // LLVM's OpenMP starts afresh in a forked child, and takes every core unless this says otherwise.
  const char* users = std::getenv("OMP_NUM_THREADS");
  setenv(users_threads_variable, users != nullptr ? users : "", 0);
  setenv("OMP_NUM_THREADS", "1", 1);
  static BoundedAllocator bounded;
  c10::SetCPUAllocator(&bounded);
}

void seed_libtorch(uint64_t seed) {
  at::Generator generator = at::detail::getDefaultCPUGenerator();
  generator.set_current_seed(seed);
  if (OnDevice::is_gpu()) {
    generator = at::globalContext().defaultGenerator(at::kCUDA);
    generator.set_current_seed(seed);
  }
}

std::string_view libtorch_version() {
  return SKEW_TORCH_VERSION;
}

bool libtorch_has_mkl() {
  return AT_MKL_ENABLED() != 0;
}

GradMode::GradMode(bool enabled) : was_enabled_(c10::GradMode::is_enabled()) {
  c10::GradMode::set_enabled(enabled);
}

GradMode::~GradMode() {
  c10::GradMode::set_enabled(was_enabled_);
}

}  // namespace skew
