// Drawing an operator's arguments from its schema, by the names and types of its parameters.
#pragma once

#include "generator/builder.h"

namespace skew {

// Adds the operator, and draws the arguments that are not given: its first tensor is `x`, further
// ones get the sizes of `x`, and dimensions are those of `x`. Parameters with a default often keep
// it.
const Item* add_by_schema(Builder& builder, const Operator& op, const Item& x,
                          NamedArguments given = {});

}  // namespace skew
