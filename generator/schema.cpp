#include "generator/schema.h"

#include <algorithm>
#include <limits>
#include <unordered_map>

#include "base/algorithm.h"
#include "generator/numbers.h"
#include "generator/operands.h"

namespace skew {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// What parameters of these names usually get. With no values, they keep their default.
const Values* usual_values(const std::string& parameter) {
  static const auto by_name = [] {
    const std::vector<std::pair<std::string_view, Values>> rows{
        {"kernel_size", {2, 3, 1, 2, 3}},
        {"stride", {1, 2, 2, 3}},
        {"padding output_padding", {0, 1, 0}},
        {"dilation", {1, 1, 1, 2}},
        {"output_size steps bins window_length row col", {2, 1, 3, 4, 5, 7, 8}},
        {"reduction correction interpolation_mode padding_mode", {1, 0, 2}},
        {"diagonal offset decimals", {0, 1, -1, 2}},
        {"ignore_index padding_idx minlength", {0, 1, 2}},
        {"ord", {2, 1, infinity, 0, 3, -infinity}},
        {"p", {2, 1, 3}},
        {"maxnorm dx base", {2.0, 0.5, 1.0}},
        {"eps rtol atol", {1e-5, 1e-3, 0.1, 0.25}},
        {"momentum label_smoothing q", {0.1, 0.5, 0.25}},
        {"reduce", {"sum", "prod", "mean", "amax", "amin"}},
        {"interpolation", {"linear", "lower", "higher", "midpoint", "nearest"}},
        {"approximate", {"none", "tanh"}},
        {"rounding_mode", {"floor", "trunc"}},
        {"UPLO", {"L", "U"}},
        {"assume_unique compute_mode copy cudnn_enable cudnn_enabled driver input_scale mode "
         "non_blocking pin_memory scale scale_grad_by_freq side sparse",
         {}},
    };
    std::unordered_map<std::string_view, Values> table;
    for (const auto& [names, values] : rows) {
      for (const std::string_view name : split(names, ' ')) {
        table[name] = values;
      }
    }
    return table;
  }();
  const auto found = by_name.find(parameter);
  return found == by_name.end() ? nullptr : &found->second;
}

bool names_dimensions(const Parameter& parameter) {
  return parameter.type.base == BaseType::integer &&
         (parameter.name.starts_with("dim") || parameter.name.starts_with("axis") ||
          parameter.name == "source" || parameter.name == "destination");
}

// In percent.
int chance_of_leaving_default(const Parameter& parameter) {
  const Values* usual = usual_values(parameter.name);
  if (usual != nullptr && usual->empty()) {
    return 0;
  }
  if (names_dimensions(parameter)) {
    return 80;
  }
  switch (parameter.type.base) {
    case BaseType::tensor:
    case BaseType::layout:
    case BaseType::memory_format:
    case BaseType::device:
    case BaseType::opaque:
      return 0;
    case BaseType::dtype:
      return 25;
    default:
      return parameter.name == "alpha" ? 20 : 55;
  }
}

Expr draw_item(Builder& builder, const Parameter& parameter, const Item& x) {
  Choices& choices = builder.choices();
  const Values* usual = usual_values(parameter.name);
  if (parameter.type.base == BaseType::real) {
    return usual != nullptr ? draw_real(builder, mapped(*usual, &Value::to_real))
                            : draw_real(builder, {1.0, 0.5, 2.0, 0.3});
  }
  if (usual != nullptr && !usual->empty()) {
    return choices.pick_from(*usual);
  }
  switch (parameter.type.base) {
    case BaseType::integer:
      return names_dimensions(parameter) ? draw_dim(builder, x.rank()) : choices.pick({2, 1, 3, 2});
    case BaseType::boolean:
      return usual != nullptr || choices.percent(parameter.default_value == Value(false) ? 80 : 40);
    case BaseType::dtype:
      return choices.pick({DType::float32, DType::float64, DType::float16, DType::bfloat16,
                           DType::int64, DType::int32, draw_dtype(builder, Kind::real)});
    default:
      return draw_scalar(builder, x.dtype);
  }
}

Expr draw_argument(Builder& builder, const Parameter& parameter, const Item& x) {
  if (!parameter.type.list) {
    return draw_item(builder, parameter, x);
  }
  if (names_dimensions(parameter)) {
    return Expr::list(draw_dims(builder, x.rank()));
  }
  // As in real models, a window is often square.
  Exprs items(parameter.repeat > 0 ? parameter.repeat : x.rank(), draw_item(builder, parameter, x));
  if (builder.choices().percent(50)) {
    std::ranges::generate(items, [&] { return draw_item(builder, parameter, x); });
  }
  return Expr::list(std::move(items));
}

}  // namespace

const Item* add_by_schema(Builder& builder, const Operator& op, const Item& x,
                          NamedArguments given) {
  const auto is_given = [&](const std::string& name) {
    return std::ranges::any_of(given, [&](const auto& entry) { return entry.first == name; });
  };
  const auto first =
      std::ranges::find(op.parameters, BaseType::tensor,
                        [](const Parameter& parameter) { return parameter.type.base; });
  bool has_x = first != op.parameters.end() && is_given(first->name);
  for (const Parameter& parameter : op.parameters) {
    if (is_given(parameter.name) ||
        (parameter.default_value &&
         !builder.choices().percent(chance_of_leaving_default(parameter)))) {
      continue;
    }
    if (parameter.type.base != BaseType::tensor) {
      given.emplace_back(parameter.name, draw_argument(builder, parameter, x));
    } else if (parameter.type.optional) {
      given.emplace_back(parameter.name, Expr());
    } else if (const Item* tensor = std::exchange(has_x, true)
                                        ? operand_sized(builder, x.dtype, builder.extents(x))
                                        : &x) {
      given.emplace_back(parameter.name, *tensor);
    } else {
      return nullptr;
    }
  }
  return builder.add(op, {}, std::move(given));
}

}  // namespace skew
