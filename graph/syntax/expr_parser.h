// Reads expressions, and checks their names and types. Errors are thrown as SyntaxError.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "graph/case/expr.h"
#include "graph/ops/operator.h"
#include "graph/syntax/tokens.h"

namespace skew {

// The names that are defined so far. `scalar` stands for a number of which no more is known.
using NameTypes = std::map<std::string, BaseType, std::less<>>;

Expr parse_expr(Tokens& tokens, const NameTypes& names);
Expr parse_expr(std::string_view text, const NameTypes& names);

// The type of anything but a list. None is `opaque`.
BaseType type_of(const Expr& expr, const NameTypes& names);
bool is_number_type(BaseType type);

// Throws unless `name` may be defined next to `names`.
void check_new_name(std::string_view name, size_t offset, const NameTypes& names);

}  // namespace skew
