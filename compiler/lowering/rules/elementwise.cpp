#include "compiler/lowering/rules/elementwise.h"

#include "base/algorithm.h"
#include "compiler/lowering/promotion.h"

namespace skew::compiler {

Layout operand_layout(const Site& site, const Symbolic& operand, DType common) {
  const auto* view = operand.get<View>();
  if (view == nullptr) {
    return {};
  }
  const bool is_copied = view->conj || (view->dtype != common && !site.emit.settings().uses_gpu());
  return is_copied ? preserved_layout(site.sizes, view->layout) : view->layout;
}

Symbolics elementwise(const Site& site, std::span<const Symbolic> operands, Domain domain,
                      const ElementFormula& formula, bool takes_complex) {
  DType common = common_dtype(operands, site.emit.settings().faults);
  const auto is_promoted = [&](const Symbolic& operand) {
    const auto* view = operand.get<View>();
    return view != nullptr && view->dtype != common;
  };
  supported_if(!site.emit.settings().goes_without(parts::promotion) ||
                   std::ranges::none_of(operands, is_promoted),
               "promotion is switched off");
  if (domain == Domain::to_float && is_integral(common)) {
    common = DType::float32;
  }
  supported_if((domain != Domain::numeric || common != DType::boolean) &&
                   (domain != Domain::floating || is_floating(common)) &&
                   (domain != Domain::integral || is_integral(common)) &&
                   (takes_complex || !is_complex(common)),
               "an operand's dtype");
  const std::vector<Layout> layouts = mapped(
      operands, [&](const Symbolic& operand) { return operand_layout(site, operand, common); });
  Layout layout = elementwise_layout(site.sizes, layouts);
  const DType result = domain == Domain::predicate ? DType::boolean : common;
  if (is_complex(common)) {
    return site.emit.call_library(site.op, site.arguments, "complex elementwise",
                                  [&] { return std::vector<Prediction>{{result, layout}}; });
  }
  return {{site.emit.compute(result, std::move(layout), [&](const Element& element) {
    const auto values =
        mapped(operands, [&](const Symbolic& operand) { return element.value(operand, common); });
    return formula(element, values, common);
  })}};
}

}  // namespace skew::compiler
