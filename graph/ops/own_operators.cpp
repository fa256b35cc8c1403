#include "graph/ops/own_operators.h"

#include "base/algorithm.h"
#include "base/error.h"
#include "graph/ops/region_operators.h"
#include "graph/torch/float8.h"
#include "graph/torch/modes.h"

namespace skew {
namespace {

Values run_check(const Values& arguments) {
  if (!arguments[0].to_bool()) {
    throw ProgramError("a runtime check failed");
  }
  return {};
}

Values run_user_kernel(const Values& arguments) {
  const Value& target = arguments[0];
  const Value& source = arguments[1];
  const Value& value = arguments[2];
  if (source.is<None>()) {
    operator_named("fill_.Scalar").call({target, value});
  } else {
    const Values sum = operator_named("add.Tensor").call({source, value, 1});
    operator_named("copy_").call({target, sum[0], false});
  }
  return {};
}

Operator float8_operator() {
  const auto tensor = [](const char* name) {
    return Parameter{.name = name, .type = {BaseType::tensor}};
  };
  return {.kind = OperatorKind::float8,
          .name = "float8_mm",
          .schema =
              "float8_mm(Tensor input, Tensor weight, Tensor input_scale, "
              "Tensor weight_scale, Tensor? bias=None) -> Tensor",
          .parameters = {tensor("input"),
                         tensor("weight"),
                         tensor("input_scale"),
                         tensor("weight_scale"),
                         {.name = "bias",
                          .type = {.base = BaseType::tensor, .optional = true},
                          .default_value = Value()}},
          .results = {{BaseType::tensor}},
          .traits = {.hazard = Hazard::multiplies, .discontinuous = true, .accumulates = true},
          .call = [](const Values& arguments) -> Values { return {float8_product(arguments)}; }};
}

}  // namespace

std::vector<Operator> own_operators() {
  const Traits exact{.rounding = Rounding::never};
  std::vector<Operator> operators{
      {.kind = OperatorKind::let,
       .name = "let",
       .schema = "let(Scalar value) -> Scalar",
       .parameters = {{.name = "value", .type = {BaseType::scalar}}},
       .results = {{BaseType::scalar}},
       .traits = exact,
       .call = [](const Values& arguments) { return arguments; }},
      {.kind = OperatorKind::check,
       .name = "check",
       .schema = "check(bool condition) -> ()",
       .parameters = {{.name = "condition", .type = {BaseType::boolean}}},
       .traits = exact,
       .call = run_check},
      {.kind = OperatorKind::boundary,
       .name = "boundary",
       .schema = "boundary() -> ()",
       .traits = exact,
       .call = [](const Values&) { return Values(); }},
      {.kind = OperatorKind::user_kernel,
       .name = "user_kernel",
       .schema = "user_kernel(Tensor(a!) target, Tensor? source=None, Scalar value=1) -> ()",
       .parameters = {{.name = "target", .type = {BaseType::tensor}, .written = true},
                      {.name = "source",
                       .type = {.base = BaseType::tensor, .optional = true},
                       .default_value = Value()},
                      {.name = "value", .type = {BaseType::scalar}, .default_value = Value(1)}},
       .traits = {.rounding = Rounding::on_wide_data,
                  .hazard = Hazard::casts,
                  .ignores_first = true},
       .call = run_user_kernel},
  };
  operators.push_back(float8_operator());
  append(operators, region_operators());
  return operators;
}

const Operator& make_dual_operator() {
  static const Operator op{
      .kind = OperatorKind::dual,
      .name = "make_dual",
      .parameters = {{.name = "primal", .type = {BaseType::tensor}},
                     {.name = "tangent", .type = {BaseType::tensor}}},
      .results = {{BaseType::tensor}},
      .returns_view = true,
      .traits = {.rounding = Rounding::never},
      .call = [](const Values& arguments) -> Values {
        return {make_dual(arguments[0].as<Tensor>(), arguments[1].as<Tensor>())};
      }};
  return op;
}

const Operator& split_dual_operator() {
  // A tangent jumps at every kink.
  static const Operator op{
      .kind = OperatorKind::dual,
      .name = "split_dual",
      .parameters = {{.name = "dual", .type = {BaseType::tensor}}},
      .results = {{BaseType::tensor}, {BaseType::tensor}},
      .traits = {.discontinuous = true, .cancels = true},
      .call = [](const Values& arguments) { return split_dual(arguments[0].as<Tensor>()); }};
  return op;
}

}  // namespace skew
