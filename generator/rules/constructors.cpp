// Operators that make a tensor from sizes and numbers, random ones among them.
#include <array>

#include "generator/inputs.h"
#include "generator/numbers.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// Each of the operator's sizes, dtype and value, if it has such a parameter.
NamedArguments description(Builder& builder, const Operator& op, DType dtype) {
  NamedArguments named{{"dtype", dtype}};
  for (const Parameter& parameter : op.parameters) {
    if (parameter.name == "size") {
      named.emplace_back("size", list_of(draw_extents(builder, builder.choices().below(4))));
    } else if (parameter.type.base == BaseType::scalar) {
      named.emplace_back(parameter.name, draw_scalar(builder, dtype));
    } else if (parameter.type.base == BaseType::integer) {
      named.emplace_back(parameter.name, parameter.default_value
                                             ? Expr(builder.choices().between(-1, 1))
                                             : draw_extent(builder, 17).expr);
    }
  }
  return named;
}

template <Kind Of>
void from_nothing(Builder& builder, const Operator& op) {
  builder.add(op, {}, description(builder, op, draw_dtype(builder, Of)));
}

template <Kind Of>
void like_another(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of)) {
    const bool converts = builder.choices().percent(25);
    NamedArguments named = description(builder, op, converts ? draw_dtype(builder, Of) : x->dtype);
    named.front().second = converts ? named.front().second : Expr();
    builder.add(op, {*x}, std::move(named));
  }
}

void arange(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  Exprs arguments{draw_extent(builder).expr};
  if (op.position_of("step")) {
    const Expr start = choices.pick({0, 1, -3});
    arguments = {start, arguments[0] + start, choices.pick<Expr>({1, 2, 3, 0.5})};
  }
  builder.add(op, std::move(arguments),
              {{"dtype", choices.percent(50) ? draw_dtype(builder, Kind::ordered) : Expr()}});
}

// A deviation must not be negative, nor a probability outside 0 to 1.
void sample(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::floating);
  if (x == nullptr) {
    return;
  }
  const Data fractions{.fill = Fill::uniform, .seed = draw_seed(builder)};
  const DType dtype = draw_dtype(builder, Kind::floating);
  if (const Item* y = new_input(builder, dtype, {}, fractions)) {
    builder.add(op, op.name == "normal" ? Exprs{*x, *y} : Exprs{*y});
  }
}

constexpr auto constructors_table = std::to_array<Rule>({
    {"zeros", from_nothing<Kind::any>},
    {"ones", from_nothing<Kind::any>},
    {"full", from_nothing<Kind::any>},
    {"full", from_nothing<Kind::any>},
    {"scalar_tensor", from_nothing<Kind::any>},
    {"eye", from_nothing<Kind::real>},
    {"eye.m", from_nothing<Kind::real>},
    {"linspace", from_nothing<Kind::floating>},
    {"logspace", from_nothing<Kind::floating>},
    {"hann_window", from_nothing<Kind::floating>},
    {"hamming_window", from_nothing<Kind::floating>},
    {"bartlett_window", from_nothing<Kind::floating>},
    {"fft_fftfreq", from_nothing<Kind::floating>},
    {"fft_rfftfreq", from_nothing<Kind::floating>},
    {"tril_indices", from_nothing<Kind::integer>},
    {"triu_indices", from_nothing<Kind::integer>},
    {"zeros_like", like_another<Kind::real>},
    {"ones_like", like_another<Kind::real>},
    {"full_like", like_another<Kind::real>},
    {"new_zeros", like_another<Kind::real>},
    {"new_ones", like_another<Kind::real>},
    {"new_full", like_another<Kind::real>},
    {"arange", arange},
    {"arange", arange},
    {"arange.start_step", arange},
    {"rand_like", like_another<Kind::floating>},
    {"randn_like", like_another<Kind::floating>},
    {"normal.Tensor_Tensor", sample},
    {"bernoulli", sample},
});

}  // namespace

std::span<const Rule> constructor_rules() {
  return constructors_table;
}

}  // namespace skew
