#include "graph/torch/float8.h"

#include "graph/torch/aten.h"

namespace skew {

Tensor float8_product(const Values& arguments) try {
  constexpr int largest = 448;
  const auto operand = [&](size_t i) { return to_aten(arguments[i].as<Tensor>()).detach(); };
  const at::ScalarType dtype = operand(0).scalar_type();
  const at::ScalarType wide = dtype == at::kDouble ? at::kDouble : at::kFloat;
  const auto rounded = [&](size_t i) {
    return operand(i).clamp(-largest, largest).to(at::kFloat8_e4m3fn).to(wide);
  };
  const at::Tensor scaled = rounded(0).mm(rounded(1).t()).mul(operand(2)).mul(operand(3));
  return from_aten((arguments[4].is<None>() ? scaled : scaled.add(operand(4))).to(dtype));
} catch (const c10::Error& error) {
  throw ProgramError(error.what_without_backtrace());
}

}  // namespace skew
