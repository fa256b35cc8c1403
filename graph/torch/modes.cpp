#include "graph/torch/modes.h"

#include <ATen/ops/_make_dual.h>
#include <ATen/ops/_unpack_dual.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/DefaultDtype.h>
#include <c10/core/GradMode.h>
#include <torch/csrc/autograd/forward_grad.h>

#include "graph/torch/aten.h"

// From ATen/autocast_mode.h, which includes every operator and takes half a minute to compile.
namespace at::autocast {
TORCH_API void set_autocast_enabled(at::DeviceType device_type, bool enabled);
TORCH_API void set_autocast_dtype(at::DeviceType device_type, at::ScalarType dtype);
TORCH_API void clear_cache();
}  // namespace at::autocast

namespace skew {
namespace {

void switch_autocast(DType dtype) {
  for (const at::DeviceType device : {at::kCPU, at::kCUDA}) {
    at::autocast::set_autocast_enabled(device, dtype != DType::float32);
    at::autocast::set_autocast_dtype(device, to_aten(dtype));
  }
  at::autocast::clear_cache();
}

void switch_default_dtype(DType dtype) {
  c10::set_default_dtype(c10::scalarTypeToTypeMeta(to_aten(dtype)));
}

// PyTorch has only one, and the nodes that use it have no scope in common. It is left when the next
// region begins, which frees the tangents that a backward graph has kept.
class DualLevel {
 public:
  DualLevel() = default;
  DualLevel(const DualLevel&) = delete;
  DualLevel& operator=(const DualLevel&) = delete;
  ~DualLevel() { Level::release_idx(index_); }

  static int64_t for_making() {
    DualLevel& level = only();
    if (std::exchange(level.has_split_, false)) {
      Level::release_idx(level.index_);
      level.index_ = Level::get_next_idx();
    }
    return static_cast<int64_t>(level.index_);
  }

  static int64_t for_splitting() {
    only().has_split_ = true;
    return static_cast<int64_t>(only().index_);
  }

 private:
  using Level = torch::autograd::ForwardADLevel;

  static DualLevel& only() {
    static DualLevel level;
    return level;
  }

  uint64_t index_ = Level::get_next_idx();
  bool has_split_ = false;
};

}  // namespace

InModes::InModes(const Modes& modes) : modes_(modes), had_grad_(c10::GradMode::is_enabled()) {
  c10::GradMode::set_enabled(had_grad_ && !modes.no_grad);
  if (modes.autocast != DType::float32) {
    switch_autocast(modes.autocast);
  }
  if (modes.default_dtype != DType::float32) {
    switch_default_dtype(modes.default_dtype);
  }
}

InModes::~InModes() {
  c10::GradMode::set_enabled(had_grad_);
  if (modes_.autocast != DType::float32) {
    switch_autocast(DType::float32);
  }
  if (modes_.default_dtype != DType::float32) {
    switch_default_dtype(DType::float32);
  }
}

Tensor make_dual(const Tensor& primal, const Tensor& tangent) try {
  return from_aten(at::_make_dual(to_aten(primal), to_aten(tangent), DualLevel::for_making()));
} catch (const c10::Error& error) {
  throw ProgramError(error.what_without_backtrace());
}

Values split_dual(const Tensor& dual) {
  const auto [primal, tangent] = at::_unpack_dual(to_aten(dual), DualLevel::for_splitting());
  const at::Tensor zeros = at::zeros_like(primal);
  return {from_aten(primal), from_aten(tangent.defined() ? zeros.add(tangent) : zeros)};
}

}  // namespace skew
