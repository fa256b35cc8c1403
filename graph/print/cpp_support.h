// What the code from graph/print/cpp.h is compiled against. No file of skew's own includes it.
#pragma once

#include <cmath>
#include <vector>

#include <ATen/ATen.h>
#include <ATen/Operators.h>
#include <ATen/ScalarOps.h>

#include "graph/case/evaluate.h"
#include "graph/torch/aten.h"

// Each overload has a struct of its own there, so no argument can select another by accident.
namespace ops = at::_ops;

namespace skew::printed {

inline Value value(const at::Tensor& tensor) {
  return tensor.defined() ? Value(from_aten(tensor)) : Value();
}

inline Value value(const at::Scalar& number) {
  if (number.isBoolean()) {
    return number.toBool();
  }
  if (number.isComplex()) {
    return static_cast<std::complex<double>>(number.toComplexDouble());
  }
  return number.isFloatingPoint() ? Value(number.toDouble()) : Value(number.toLong());
}

inline at::Scalar scalar(const Value& number) {
  if (number.is<bool>()) {
    return number.as<bool>();
  }
  if (number.is_real()) {
    return number.is<double>() ? at::Scalar(number.to_real()) : at::Scalar(number.to_integer());
  }
  return c10::complex<double>(number.to_complex());
}

// A number in a Tensor slot, which promotes as a Python number does.
inline at::Tensor wrapped(const at::Scalar& number) {
  return at::native::wrapped_scalar_tensor(number);
}

// The lists live as long as the call that they are written in.
inline at::IntArrayRef ints(const std::vector<int64_t>& numbers) {
  return numbers;
}
inline c10::SymIntArrayRef sym_ints(const std::vector<int64_t>& numbers) {
  return c10::fromIntArrayRefUnchecked(numbers);
}

inline at::Tensor tensor(const Scope& inputs, const std::string& name) {
  return to_aten(inputs.at(name).as<Tensor>());
}

inline void check(bool condition) {
  TORCH_CHECK(condition, "a runtime check failed");
}

inline void user_kernel(const at::Tensor& target, const std::optional<at::Tensor>& source,
                        const at::Scalar& number) {
  if (source) {
    target.copy_(*source + number);
  } else {
    target.fill_(number);
  }
}

}  // namespace skew::printed
