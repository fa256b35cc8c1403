// The strides that eager gives to new tensors and views, worked out on symbolic sizes.
//
// They are exact for size-1 dimensions too. Those address nothing, but eager reads them when it
// orders the dimensions of a later result.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/program.h"

namespace skew::compiler {

// Dimensions from innermost to outermost.
using Order = std::vector<size_t>;

Order row_major(size_t rank);
// Throws Unsupported unless the rank is 4 or 5.
Order channels_last(size_t rank);

Layout dense_layout(SizeContext& sizes, Sizes size, const Order& order);
Layout contiguous_layout(SizeContext& sizes, Sizes size);

bool is_empty(SizeContext& sizes, const Sizes& size);
bool same_sizes(SizeContext& sizes, const Sizes& left, const Sizes& right);
bool is_contiguous(SizeContext& sizes, const Layout& layout);
// Whether the elements fill their storage, with the dimensions in this order.
bool is_dense_in(SizeContext& sizes, const Layout& layout, const Order& order);

// In any order.
bool is_dense(SizeContext& sizes, const Layout& layout);

// For `clone`, `to` and the `_like` operators: the same order of dimensions, without gaps.
Layout preserved_layout(SizeContext& sizes, const Layout& layout);

// For `cat` and padding: channels last if the strides suggest it, and else row-major.
Order suggested_order(SizeContext& sizes, const Layout& layout);

// Requires that the two broadcast.
Sizes broadcast_sizes(SizeContext& sizes, const Sizes& left, const Sizes& right);
// With stride 0 in each dimension that is added or stretched. `size` must be a broadcast of its
// own.
Layout broadcast_to(SizeContext& sizes, const Layout& layout, const Sizes& size);

// For an elementwise operator's result. A Python number counts as an operand of rank 0.
Layout elementwise_layout(SizeContext& sizes, std::span<const Layout> operands);

// The same elements in another shape, if strides can express that.
std::optional<Layout> reshaped_layout(SizeContext& sizes, const Layout& layout, const Sizes& size);

// One past the last storage element that it touches.
Size storage_end(SizeContext& sizes, const Layout& layout);

}  // namespace skew::compiler
