#include "graph/torch/settings.h"

#include <ATen/CPUGeneratorImpl.h>
#include <ATen/Config.h>
#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <c10/core/GradMode.h>
#include <c10/util/Exception.h>

#include "graph/torch/gpu.h"

namespace skew {

void prepare_libtorch() {
  struct Silence : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
  };
  static Silence silence;
  c10::WarningUtils::set_warning_handler(&silence);
  at::set_num_threads(1);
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
