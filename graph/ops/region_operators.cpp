#include "graph/ops/region_operators.h"

#include "graph/value/limit_error.h"

namespace skew {
namespace {

constexpr Type one_tensor{BaseType::tensor};
constexpr Type one_number{BaseType::scalar};
constexpr Type many_tensors{.base = BaseType::tensor, .list = true};

Parameter tensor_list(const char* name) {
  return {.name = name, .type = many_tensors};
}

// A number may stand for any of its single tensors.
Operator line_of(OperatorKind kind, std::string_view schema, std::vector<Parameter> parameters,
                 std::vector<Type> results = {}) {
  const std::string_view full_name = schema.substr(0, schema.find('('));
  const size_t dot = std::min(full_name.find('.'), full_name.size());
  const std::string name(full_name.substr(0, dot));
  return {.kind = kind,
          .construct = construct_names.find(name).value_or(Construct::none),
          .name = name,
          .overload = std::string(full_name.substr(std::min(dot + 1, full_name.size()))),
          .schema = std::string(schema),
          .parameters = std::move(parameters),
          .results = std::move(results),
          .traits = {.rounding = Rounding::never,
                     .takes_numbers = kind != OperatorKind::assign && kind != OperatorKind::hook},
          .call = [name](const Values&) -> Values {
            throw LimitError(formatted("the target takes no {}", name));
          }};
}

}  // namespace

std::vector<Operator> region_operators() {
  using enum OperatorKind;
  const Parameter condition{.name = "condition", .type = one_tensor};
  const Parameter count{.name = "count", .type = {BaseType::integer}};
  const auto flag = [](const char* name, bool usual) {
    return Parameter{.name = name, .type = {BaseType::boolean}, .default_value = Value(usual)};
  };
  return {
      line_of(begin, "cond(Tensor condition) -> ()", {condition}),
      line_of(begin, "while_loop(int count, Tensor[] carried) -> Tensor[]",
              {count, tensor_list("carried")}, {many_tensors}),
      line_of(begin, "scan(Tensor[] carried, Tensor[] sequences, bool reverse=False) -> Tensor[]",
              {tensor_list("carried"), tensor_list("sequences"), flag("reverse", false)},
              {many_tensors}),
      line_of(begin, "branch(Tensor condition) -> ()", {condition}),
      line_of(begin, "loop(int count, Tensor[] carried) -> (int, Tensor[])",
              {count, tensor_list("carried")}, {{BaseType::integer}, many_tensors}),
      line_of(begin, "attempt() -> ()", {}),
      line_of(begin, "function() -> ()", {}),
      line_of(begin, "no_grad() -> ()", {}),
      line_of(begin, "autocast(ScalarType dtype) -> ()",
              {{.name = "dtype", .type = {BaseType::dtype}}}),
      line_of(begin, "checkpoint() -> ()", {}),
      line_of(begin, "custom_gradient(Tensor[] operand) -> Tensor[]", {tensor_list("operand")},
              {many_tensors}),
      line_of(begin, "forward_mode(Tensor[] primals, Tensor[] tangents) -> Tensor[]",
              {tensor_list("primals"), tensor_list("tangents")}, {many_tensors}),
      line_of(
          begin,
          "flex_attention(Tensor query, Tensor key, Tensor value, float? scale=None) -> Tensor[]",
          {{.name = "query", .type = one_tensor},
           {.name = "key", .type = one_tensor},
           {.name = "value", .type = one_tensor},
           {.name = "scale",
            .type = {.base = BaseType::real, .optional = true},
            .default_value = Value()}},
          {many_tensors}),
      line_of(divide, "mask(Tensor[] results) -> ()", {tensor_list("results")}),
      line_of(divide, "otherwise(Tensor[] results) -> ()", {tensor_list("results")}),
      line_of(divide, "do(Tensor condition) -> ()", {condition}),
      line_of(end, "end(Tensor[] results) -> Tensor[]", {tensor_list("results")}, {many_tensors}),
      line_of(raise, "raise_if(Tensor condition) -> ()", {condition}),
      line_of(assign, "assign.Tensor(Tensor variable, Tensor value) -> Tensor",
              {{.name = "variable", .type = one_tensor}, {.name = "value", .type = one_tensor}},
              {one_tensor}),
      line_of(assign, "assign.Scalar(Scalar variable, Scalar value) -> Scalar",
              {{.name = "variable", .type = one_number}, {.name = "value", .type = one_number}},
              {one_number}),
      line_of(hook, "hooked(Tensor self, Scalar factor) -> Tensor",
              {{.name = "self", .type = one_tensor}, {.name = "factor", .type = one_number}},
              {one_tensor}),
  };
}

}  // namespace skew
