// Expressions on Python numbers, at compile time. Integers stay symbolic; the code is specialised
// on floats and truth values.
#pragma once

#include <functional>
#include <string>

#include "compiler/ir/program.h"
#include "graph/case/expr.h"

namespace skew::compiler {

using Lookup = std::function<Symbolic(const std::string&)>;

Symbolic lower_expr(const Expr& expr, SizeContext& sizes, const Lookup& lookup);

// Requires the condition of a `check` node, without deciding it.
void lower_check(const Expr& condition, SizeContext& sizes, const Lookup& lookup);

Symbolic symbolic_constant(const Value& value);

}  // namespace skew::compiler
