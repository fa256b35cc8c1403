#include "compiler/lowering/site.h"

#include <cmath>

#include "base/algorithm.h"
#include "compiler/lowering/numbers.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {

const Symbolic& Site::operator[](std::string_view parameter) const {
  static const Symbolic none;
  const std::optional<size_t> position = op.position_of(parameter);
  return position ? arguments[*position] : none;
}

const View& Site::as_tensor(const Symbolic& value) {
  supported_if(value.get<View>() != nullptr, "a number in a tensor's place");
  return *value.get<View>();
}

Size Site::as_size(const Symbolic& value) {
  supported_if(value.get<Size>() != nullptr, "a size that is no integer");
  return *value.get<Size>();
}

Sizes Site::size_list(std::string_view parameter) const {
  const Symbolic& argument = (*this)[parameter];
  const auto* items = argument.get<Symbolics>();
  return items != nullptr ? mapped(*items, as_size) : Sizes{as_size(argument)};
}

double Site::real(std::string_view parameter) const {
  const auto* value = (*this)[parameter].get<Value>();
  if (value == nullptr) {
    return static_cast<double>(integer(parameter));
  }
  supported_if(value->is_real(), "an argument that is no real number");
  return value->to_real();
}

size_t Site::dim(std::string_view parameter, size_t rank, bool scalar_allowed) const {
  const Order all = dims(parameter, rank, scalar_allowed);
  supported_if(all.size() == 1, "not one dimension");
  return all[0];
}

Order Site::dims(std::string_view parameter, size_t rank, bool scalar_allowed) const {
  const auto count = static_cast<int64_t>(rank == 0 && scalar_allowed ? 1 : rank);
  Order found;
  for (const Size& given : size_list(parameter)) {
    const int64_t number = sizes.specialise(given);
    supported_if(number >= -count && number < count, "a dimension out of range");
    const size_t from_front = number < 0 ? number + count : number;
    supported_if(!contains(found, from_front), "a dimension that is named twice");
    found.push_back(from_front);
  }
  return found;
}

Symbolic Site::apply(std::string_view other, Symbolics leading) const {
  return apply(operator_named(other), std::move(leading))[0];
}

Symbolics Site::apply(const Operator& other, Symbolics leading) const {
  for (const Parameter& parameter : std::span(other.parameters).subspan(leading.size())) {
    leading.push_back(symbolic_constant(parameter.default_value.value_or(Value())));
  }
  return rule_for(other)->lower({other, std::move(leading), emit, sizes, writes});
}

Symbolics Site::call_library(std::string_view kernel, const Layout& layout) const {
  const Prediction result{self().dtype, layout};
  return emit.call_library(op, arguments, kernel, [&] { return std::vector{result}; });
}

void Site::require_fit(const Symbolic& number, DType dtype) const {
  constexpr int64_t largest_half = 65504;
  const IntegerRange range =
      is_integral(dtype) ? integer_range(dtype) : IntegerRange{-largest_half, largest_half};
  if (const auto* integer = number.get<Size>()) {
    const bool narrow = dtype == DType::float16 || (dtype > DType::boolean && dtype < DType::int64);
    supported_if(!narrow || (sizes.le(range.lowest, *integer) && sizes.le(*integer, range.highest)),
                 "a number that does not fit its dtype");
  } else if (const auto* value = number.get<Value>(); value != nullptr && !value->is<bool>()) {
    supported_if(value->is<double>(), "an argument that is no real number");
    const double real = value->as<double>();
    const bool fits =
        is_integral(dtype) || dtype == DType::float16
            ? real >= static_cast<double>(range.lowest) && real < static_cast<double>(range.highest)
            : std::abs(real) < 3e38;
    supported_if(fits || dtype == DType::boolean || dtype == DType::float64 ||
                     (!is_integral(dtype) && !std::isfinite(real)),
                 "a number that does not fit its dtype");
  }
}

}  // namespace skew::compiler
