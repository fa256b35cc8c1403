// Elementwise operators that choose among their operands, and those on a tensor and plain numbers.
#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/lowering/promotion.h"
#include "compiler/lowering/rules/elementwise.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

// The result may have another dtype than the tensor, though only the tensor decides the layout.
Symbolics with_numbers(const Site& site, const Symbolics& operands, const Body& body,
                       bool same_strides) {
  const DType common = common_dtype(operands);
  supported_if(common != DType::boolean && !is_complex(common), "an operand's dtype");
  for (const Symbolic& number : std::span(operands).subspan(1)) {
    supported_if(number.get<View>() == nullptr, "a tensor in a number's place");
    site.require_fit(number, common);
  }
  const Layout own = operand_layout(site, operands[0], common);
  return {{site.emit.compute(
      common,
      same_strides ? preserved_layout(site.sizes, own) : elementwise_layout(site.sizes, {&own, 1}),
      body)}};
}

Symbolics clamp(const Site& site) {
  const bool hard_tanh = site.op.name == "hardtanh";
  const Symbolic& lowest = site[hard_tanh ? "min_val" : "min"];
  const Symbolic& highest = site[hard_tanh ? "max_val" : "max"];
  Symbolics operands = site.arguments;
  std::erase_if(operands, std::mem_fn(&Symbolic::is_none));
  supported_if(operands.size() > 1 && (!hard_tanh || is_floating(site.self().dtype)),
               "these bounds");
  // LibTorch 2.11 ignores a lone bound that is NaN, and 2.14 spreads it.
  const auto is_nan = [](const Symbolic& bound) {
    const auto* value = bound.get<Value>();
    return value != nullptr && value->is<double>() && std::isnan(value->as<double>());
  };
  supported_if(std::ranges::none_of(operands, is_nan), "a bound that is NaN");
  const DType common = common_dtype(operands);
  const auto body = [&](const Element& element) {
    const Scalar x = element.value(operands[0], common);
    const Scalar raised = lowest.is_none() ? x : maximum(x, element.value(lowest, common));
    return highest.is_none() ? raised : minimum(raised, element.value(highest, common));
  };
  return with_numbers(site, operands, body, hard_tanh);
}

Symbolics power(const Site& site) {
  const double exponent = site.real("exponent");
  const DType common = common_dtype(site.arguments);
  const bool small = exponent == 0 || exponent == 1 || exponent == 2 || exponent == 3;
  supported_if(small || !is_integral(common), "this power of an integer");
  // Whether the exponent is whole decides if a negative base gives NaN.
  const auto is_whole = [](double number) { return std::trunc(number) == number; };
  supported_if(
      common == DType::float64 || is_whole(exponent) == is_whole(static_cast<float>(exponent)),
      "an exponent that rounds to a whole number");
  const auto body = [&](const Element& element) {
    const Scalar x = element.value(site.arguments[0], common);
    if (small) {
      Scalar result = exponent == 0 ? x.like(1) : x;
      for (int i = 1; i < static_cast<int>(exponent); ++i) {
        result = result * x;
      }
      return result;
    }
    if (std::abs(exponent) == 0.5 && common != DType::float16) {
      return exponent > 0 ? call(Opcode::square_root, x) : 1 / call(Opcode::square_root, x);
    }
    return call(Opcode::pow, x, x.like(exponent));
  };
  return with_numbers(site, site.arguments, body, false);
}

Symbolics where(const Site& site) {
  const View& condition = site.self();
  const std::span choices = std::span(site.arguments).subspan(1);
  const DType common = common_dtype(choices);
  supported_if(condition.dtype == DType::boolean, "a condition that is not bool");
  std::vector<Layout> layouts{condition.layout};
  for (const Symbolic& choice : choices) {
    site.require_fit(choice, common);
    // Unlike the others, it converts its operands beforehand on every device.
    const auto* view = choice.get<View>();
    layouts.push_back(view != nullptr && view->dtype != common
                          ? preserved_layout(site.sizes, view->layout)
                          : operand_layout(site, choice, common));
  }
  return {{site.emit.compute(
      common, elementwise_layout(site.sizes, layouts), [&](const Element& element) {
        return select(element.load(condition), element.value(choices[0], common),
                      element.value(choices[1], common));
      })}};
}

Symbolics masked_fill(const Site& site) {
  const View& x = site.self();
  const View& mask = site.tensor("mask");
  supported_if(mask.dtype == DType::boolean, "a mask that is not bool");
  site.require_fit(site["value"], x.dtype);
  Layout layout =
      contiguous_layout(site.sizes, broadcast_sizes(site.sizes, x.layout.size, mask.layout.size));
  return {{site.emit.compute(x.dtype, std::move(layout), [&](const Element& element) {
    return select(element.load(mask), element.value(site["value"], x.dtype), element.load(x));
  })}};
}

constexpr auto selections_table = std::to_array<Rule>({
    {"pow.Tensor_Scalar", power},
    {"clamp clamp_min clamp_max hardtanh", clamp},
    {"where.self where.ScalarSelf where.ScalarOther where.Scalar", where},
    {"masked_fill.Scalar", masked_fill},
});

}  // namespace

std::span<const Rule> selection_rules() {
  return selections_table;
}

}  // namespace skew::compiler
