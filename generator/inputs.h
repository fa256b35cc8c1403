// Drawing a new input: its data, its layout, its marks, and what changes from call to call.
#pragma once

#include <optional>

#include "generator/builder.h"

namespace skew {

// Null if it would be too large. Data that is given is laid out contiguously if it is explicit.
const Item* new_input(Builder& builder, DType dtype, const Extents& sizes,
                      std::optional<Data> data = std::nullopt);

// Mostly another in each call, which gives different unbacked sizes.
Expr draw_seed(Builder& builder);

}  // namespace skew
