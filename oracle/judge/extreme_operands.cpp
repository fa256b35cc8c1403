#include "oracle/judge/extreme_operands.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// A softmax takes the maximum off first, so that a mask of the lowest float does it no harm.
bool has_several_steps(const Node& node) {
  const Traits& traits = node.op->traits;
  if (traits.rounding != Rounding::on_wide_data) {
    return traits.rounding == Rounding::always && !node.op->name.ends_with("softmax");
  }
  const std::optional<size_t> alpha = node.op->position_of("alpha");
  const bool is_plain_sum = node.op->name == "add" || node.op->name == "add_";
  return traits.accumulates || (alpha && !node.has_default(*alpha)) ||
         (node.op->name.starts_with("add") && !is_plain_sum);
}

// The binary exponents of the operands' elements, where those are finite and not zero.
std::vector<double> exponents_of(const Node& node, const Values& arguments) {
  std::vector<double> exponents;
  const auto note = [&](std::complex<double> number) {
    for (const double part : {number.real(), number.imag()}) {
      if (std::isfinite(part) && part != 0) {
        exponents.push_back(std::log2(std::abs(part)));
      }
    }
  };
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is_number()) {
      note(arguments[i].to_complex());
    } else if (!node.op->parameters[i].name.ends_with("mask")) {
      for (const Tensor& tensor : tensors_in({arguments[i]})) {
        std::ranges::for_each(numbers_of(tensor), note);
      }
    }
  }
  return exponents;
}

// The exponent of a sum of squares of all elements, or of a product of the large or small ones.
double reach_of(const Node& node, const Values& arguments) {
  const std::vector<double> exponents = exponents_of(node, arguments);
  double up = 0;
  double down = 0;
  double highest = 0;
  for (const double exponent : exponents) {
    (exponent > 0 ? up : down) += std::abs(exponent);
    highest = std::max(highest, exponent);
  }
  const bool multiplies =
      node.op->name.find("prod") != std::string::npos && !node.op->name.ends_with("attention");
  return multiplies || contains(arguments, Value("prod"))
             ? std::max(up, down)
             : (2 * highest) + std::log2(static_cast<double>(exponents.size() + 1));
}

// The half types compute in float32.
double range_of(DType dtype) {
  if (is_integral(dtype)) {
    return std::numeric_limits<double>::infinity();
  }
  return dtype == DType::float64 || dtype == DType::complex128
             ? std::numeric_limits<double>::max_exponent
             : std::numeric_limits<float>::max_exponent;
}

bool may_overflow(const Node& node, const Values& arguments) {
  if (!has_several_steps(node)) {
    return false;
  }
  const double reach = reach_of(node, arguments);
  return std::ranges::any_of(tensors_in(arguments), [&](const Tensor& operand) {
    return reach >= range_of(operand.dtype());
  });
}

bool takes_nan(const Node& node, const Values& arguments) {
  const auto is_nan = [](std::complex<double> number) {
    return std::isnan(number.real()) || std::isnan(number.imag());
  };
  const auto holds_nan = [&](const Value& argument) {
    return argument.is_number()
               ? is_nan(argument.to_complex())
               : std::ranges::any_of(tensors_in({argument}), [&](const Tensor& tensor) {
                   return std::ranges::any_of(numbers_of(tensor), is_nan);
                 });
  };
  return !node.op->returns_view && std::ranges::any_of(arguments, holds_nan);
}

bool at_any_node(const Case& single, bool (*holds)(const Node&, const Values& arguments)) {
  const GradMode no_grad(false);
  Scope scope = make_inputs(single, single.calls.front());
  seed_libtorch(single.seed);
  try {
    for (const Node& node : single.graph.nodes) {
      if (holds(node, evaluate_all(node.arguments, scope))) {
        return true;
      }
      run_node(node, scope);
    }
  } catch (const ProgramError&) {
    return false;  // The call ends there.
  }
  return false;
}

}  // namespace

bool may_overflow_inside(const Case& single) {
  return at_any_node(single, may_overflow);
}

bool computes_with_nan(const Case& single) {
  return at_any_node(single, takes_nan);
}

}  // namespace skew
