#include "graph/run/flex_attention.h"

#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "graph/run/hazards.h"
#include "graph/value/limit_error.h"

namespace skew {
namespace {

// Triton multiplies no narrower tiles.
constexpr int64_t least_depth = 16;

bool fit_together(const std::vector<Tensor>& operands) {
  const auto is_usable = [&](const Tensor& one) {
    return one.rank() == 4 && one.numel() > 0 && one.size()[3] >= least_depth &&
           one.size()[0] == operands[0].size()[0] && one.dtype() == operands[0].dtype() &&
           (is_half(one.dtype()) || one.dtype() == DType::float32);
  };
  if (operands.size() != 3 || !std::ranges::all_of(operands, is_usable)) {
    return false;
  }
  const auto query = operands[0].size();
  const auto key = operands[1].size();
  const auto value = operands[2].size();
  return query[1] % key[1] == 0 && query[3] == key[3] && key[1] == value[1] && key[2] == value[2];
}

bool is_pointwise(const Operator& op) {
  static const std::vector<std::string_view> names = split(
      "abs add bitwise_and bitwise_not bitwise_or clamp clamp_max clamp_min cos div eq exp "
      "floor_divide ge gt le logical_and logical_not logical_or lt maximum minimum mul ne neg relu "
      "remainder sigmoid sin sub tanh where",
      ' ');
  return contains(names, op.name) && !op.mutates() && op.full_name() != "where";
}

}  // namespace

FlexAttention::FlexAttention(Tape& tape, Exprs arguments) : tape_(tape) {
  const std::vector<Tensor> operands =
      tensors_in({tape.value_of(Expr::list({arguments[0], arguments[1], arguments[2]}))});
  if (!fit_together(operands) || tape.modes().autocast != DType::float32) {
    throw LimitError("flex_attention under autocast, or on operands that its kernel does not take");
  }
  const int64_t group = operands[0].size()[1] / operands[1].size()[1];
  for (Expr& shared : std::span(arguments).subspan(1, group > 1 ? 2 : 0)) {
    shared = tape.add("repeat_interleave.self_int", {shared, group, 1});
  }
  value_ = arguments[2];
  const auto widened = [&](const Expr& operand) {
    return tape.add("to.dtype", {operand, DType::float32});
  };
  const Expr query = widened(arguments[0]);
  const Expr key = tape.add("transpose.int", {widened(arguments[1]), 2, 3});
  const Expr scale = arguments[3].is_none()
                         ? Expr(1 / std::sqrt(static_cast<double>(operands[0].size()[3])))
                         : arguments[3];
  const Expr scores = tape.add("mul.Tensor", {tape.add("matmul", {query, key}), scale});
  parameters_ = {scores};
  for (int64_t dim = 0; dim < 4; ++dim) {
    Exprs sizes(4, 1);
    sizes[dim] = -1;
    const Expr row =
        tape.add("arange", {Expr(Form::size, {scores, dim})}, {{"dtype", DType::int32}});
    parameters_.push_back(tape.add("view", {row, Expr::list(sizes)}));
  }
}

Tensor FlexAttention::tensor_of(const Expr& recorded) const {
  return tape_.value_of(recorded).as<Tensor>();
}

// In the kernel each tensor is one element, so another's sizes must not show, in type promotion
// either. Those from outside can only be indexed.
void FlexAttention::check_function(size_t mark, const Exprs& results, DType dtype) const {
  NameSet inner;
  const auto is_inner = [&](const Expr& operand) {
    return operand.is_name() && inner.contains(operand.name());
  };
  const auto is_element = [&](const Expr& operand) {
    bool asks = false;
    walk(operand, [&](const Expr& part) { asks = asks || is_query(part.form); });
    return is_inner(operand) || (!asks && tensors_in({tape_.value_of(operand)}).empty());
  };
  const auto is_lookup = [&](const Node& node) {
    const Exprs& indices = node.arguments[1].operands;
    const Tensor table = tensor_of(node.arguments[0]);
    const auto is_index = [&](const Expr& index) {
      return is_inner(index) && tensor_of(index).dtype() != DType::boolean;
    };
    return !is_inner(node.arguments[0]) && indices.size() == table.rank() &&
           std::ranges::all_of(indices, is_index) && table.dtype() != DType::float64 &&
           !is_complex(table.dtype());
  };
  for (const Node& node : std::span(tape_.nodes()).subspan(mark)) {
    const bool is_parameter =
        node.op->kind == OperatorKind::let && contains(parameters_, node.arguments[0]);
    const bool is_allowed = node.op->full_name() == "index.Tensor"
                                ? is_lookup(node)
                                : is_pointwise(*node.op) &&
                                      std::ranges::all_of(node.arguments, is_element) &&
                                      std::ranges::any_of(node.arguments, is_inner);
    // With which PyTorch's `and_masks` and `or_masks` begin.
    const bool is_truth = (node.op->name == "new_ones" || node.op->name == "new_zeros") &&
                          node.arguments[1].operands.empty() &&
                          node.argument("dtype") == DType::boolean;
    if (!is_parameter && !is_allowed && !is_truth) {
      throw UndefinedBehaviour("a function of flex_attention that is not pointwise");
    }
    inner.insert(node.results.begin(), node.results.end());
  }
  for (const Expr& result : results) {
    if (!is_inner(result) || tensor_of(result).dtype() != dtype) {
      throw UndefinedBehaviour("a score that is no float32, or a mask that is no bool");
    }
  }
}

Expr FlexAttention::finish(Expr scores, const Exprs& masks) {
  scores = tape_.add("expand_as", {scores, parameters_[0]});
  for (const Expr& mask : masks) {
    scores = tape_.add("masked_fill.Scalar", {scores, tape_.add("logical_not", {mask}),
                                              -std::numeric_limits<double>::infinity()});
  }
  const Expr weights = tape_.add("_safe_softmax", {scores, -1});
  return tape_.add("matmul", {tape_.add("type_as", {weights, value_}), value_});
}

}  // namespace skew
