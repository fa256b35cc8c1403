// The operator that the reducer puts where any would do, and that signatures therefore leave out.
// `x * x` takes every dtype, keeps size and order of strides, and no compiler can drop it.
#pragma once

#include <string>
#include <string_view>

#include "graph/case/case.h"

namespace skew {

inline Node stand_in_on(const std::string& operand) {
  return make_node(operator_named("mul.Tensor"), {Expr::named(operand), Expr::named(operand)});
}

// The same for writes: it changes every element.
inline Node write_stand_in_on(const std::string& target) {
  return make_node(operator_named("add_.Tensor"), {Expr::named(target), 1});
}

// The same for views: it changes nothing, and is still another tensor.
inline Node view_stand_in_on(const std::string& base) {
  return make_node(operator_named("view_as"), {Expr::named(base), Expr::named(base)});
}

inline bool is_stand_in(const Node& node) {
  if (node.op->name == "view_as") {
    return node.arguments[0].is_name() && node.arguments[0] == node.arguments[1];
  }
  if (node.op->overload != "Tensor" || !node.arguments[0].is_name()) {
    return false;
  }
  return node.op->name == "mul"
             ? node.arguments[0] == node.arguments[1]
             : node.op->name == "add_" && node.arguments[1] == 1 && node.has_default(2);
}

}  // namespace skew
