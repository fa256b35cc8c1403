#include "compiler/lowering/layouts.h"

#include <algorithm>
#include <numeric>

#include "base/algorithm.h"
#include "compiler/errors.h"

namespace skew::compiler {
namespace {

enum class Nesting : uint8_t { stays, swaps, unknown };

// The first operand that has an opinion wins. A stride of 0 has none.
Nesting compare_dimensions(SizeContext& sizes, std::span<const Layout> operands, size_t inner,
                           size_t outer) {
  for (const Layout& operand : operands) {
    const Size& inner_stride = operand.stride[inner];
    const Size& outer_stride = operand.stride[outer];
    if (sizes.eq(inner_stride, 0) || sizes.eq(outer_stride, 0)) {
      continue;
    }
    if (sizes.lt(inner_stride, outer_stride)) {
      return Nesting::stays;
    }
    if (sizes.lt(outer_stride, inner_stride) ||
        sizes.lt(operand.size[outer], operand.size[inner])) {
      return Nesting::swaps;
    }
  }
  return Nesting::unknown;
}

// The comparison is not transitive, so the result depends on the sort: it must be this insertion
// sort, which steps over pairs that it cannot order, to come out as eager's does.
Order voted_order(SizeContext& sizes, std::span<const Layout> operands) {
  Order order = row_major(operands[0].rank());
  for (size_t next = 1; next < order.size(); ++next) {
    size_t moving = next;
    for (size_t other = next; other-- > 0;) {
      const Nesting nesting = compare_dimensions(sizes, operands, order[other], order[moving]);
      if (nesting == Nesting::stays) {
        break;
      }
      if (nesting == Nesting::swaps) {
        std::swap(order[other], order[moving]);
        moving = other;
      }
    }
  }
  return order;
}

// Operands that agree in size and are dense in one way skip the vote.
std::optional<Layout> unanimous_layout(SizeContext& sizes, std::span<const Layout> operands) {
  const Layout& first = operands[0];
  const auto all = [&](const auto& holds) { return std::ranges::all_of(operands, holds); };
  if (!all([&](const Layout& other) { return same_sizes(sizes, first.size, other.size); })) {
    return std::nullopt;
  }
  if (all([&](const Layout& other) { return is_contiguous(sizes, other); })) {
    return contiguous_layout(sizes, first.size);
  }
  if (first.rank() == 4 &&
      all([&](const Layout& other) { return is_dense_in(sizes, other, channels_last(4)); })) {
    return dense_layout(sizes, first.size, channels_last(4));
  }
  if (is_dense(sizes, first) &&
      all([&](const Layout& other) { return same_sizes(sizes, first.stride, other.stride); })) {
    return Layout{first.size, first.stride, 0};
  }
  return std::nullopt;
}

}  // namespace

Order row_major(size_t rank) {
  Order order(rank);
  std::iota(order.rbegin(), order.rend(), 0);
  return order;
}

Order channels_last(size_t rank) {
  if (rank != 4 && rank != 5) {
    throw Unsupported("channels last needs rank 4 or 5");
  }
  return rank == 4 ? Order{1, 3, 2, 0} : Order{1, 4, 3, 2, 0};
}

Layout dense_layout(SizeContext& sizes, Sizes size, const Order& order) {
  Layout layout{.size = std::move(size), .stride = Sizes(order.size())};
  Size step = 1;
  for (const size_t dim : order) {
    layout.stride[dim] = step;
    step = dim == order.back() ? step : step * sizes.max(layout.size[dim], 1);
  }
  return layout;
}

Layout contiguous_layout(SizeContext& sizes, Sizes size) {
  const Order order = row_major(size.size());
  return dense_layout(sizes, std::move(size), order);
}

bool is_empty(SizeContext& sizes, const Sizes& size) {
  return std::ranges::any_of(size, [&](const Size& length) { return sizes.eq(length, 0); });
}

bool same_sizes(SizeContext& sizes, const Sizes& left, const Sizes& right) {
  return std::ranges::equal(left, right,
                            [&](const Size& a, const Size& b) { return sizes.eq(a, b); });
}

bool is_contiguous(SizeContext& sizes, const Layout& layout) {
  return is_empty(sizes, layout.size) || is_dense_in(sizes, layout, row_major(layout.rank()));
}

bool is_dense_in(SizeContext& sizes, const Layout& layout, const Order& order) {
  Size step = 1;
  for (const size_t dim : order) {
    if (layout.stride[dim] != step && !sizes.eq(layout.size[dim], 1) &&
        !sizes.eq(layout.stride[dim], step)) {
      return false;
    }
    step = step * layout.size[dim];
  }
  return true;
}

// The only order that can work is that of the strides.
bool is_dense(SizeContext& sizes, const Layout& layout) {
  if (is_contiguous(sizes, layout)) {
    return true;
  }
  Order order = row_major(layout.rank());
  for (size_t i = 1; i < order.size(); ++i) {
    for (size_t j = i; j > 0; --j) {
      const Size& inner = layout.stride[order[j - 1]];
      const Size& outer = layout.stride[order[j]];
      const bool unit = sizes.eq(layout.size[order[j]], 1);
      if (unit || (!sizes.eq(layout.size[order[j - 1]], 1) && sizes.le(inner, outer))) {
        break;
      }
      std::swap(order[j - 1], order[j]);
    }
  }
  return is_dense_in(sizes, layout, order);
}

Layout preserved_layout(SizeContext& sizes, const Layout& layout) {
  if (is_dense(sizes, layout)) {
    return {layout.size, layout.stride, 0};
  }
  return dense_layout(sizes, layout.size, voted_order(sizes, {&layout, 1}));
}

Order suggested_order(SizeContext& sizes, const Layout& layout) {
  const size_t rank = layout.rank();
  if ((rank != 4 && rank != 5) || sizes.eq(layout.stride[1], 0) || is_empty(sizes, layout.size)) {
    return row_major(rank);
  }
  Size covered = 0;
  for (const size_t dim : channels_last(rank)) {
    // With nothing but batch, the two orders are one, and eager calls it row-major.
    if (sizes.lt(layout.stride[dim], covered) ||
        (dim == 0 && sizes.eq(covered, layout.stride[1]))) {
      return row_major(rank);
    }
    covered = layout.stride[dim] * layout.size[dim];
  }
  return channels_last(rank);
}

Sizes broadcast_sizes(SizeContext& sizes, const Sizes& left, const Sizes& right) {
  Sizes result = left.size() >= right.size() ? left : right;
  const Sizes& shorter = left.size() >= right.size() ? right : left;
  for (size_t dim = 0; dim < shorter.size(); ++dim) {
    Size& length = result[result.size() - shorter.size() + dim];
    if (length == shorter[dim] || sizes.eq(shorter[dim], 1)) {
      continue;
    }
    if (sizes.eq(length, 1)) {
      length = shorter[dim];
    } else {
      sizes.require(equal(length, shorter[dim]), "the operands' sizes do not broadcast");
    }
  }
  return result;
}

Layout broadcast_to(SizeContext& sizes, const Layout& layout, const Sizes& size) {
  Layout result{size, Sizes(size.size(), 0), layout.offset};
  const size_t added = size.size() - layout.rank();
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    if (sizes.eq(layout.size[dim], size[added + dim])) {
      result.stride[added + dim] = layout.stride[dim];
    }
  }
  return result;
}

Layout elementwise_layout(SizeContext& sizes, std::span<const Layout> operands) {
  Sizes size;
  for (const Layout& operand : operands) {
    size = broadcast_sizes(sizes, size, operand.size);
  }
  if (std::optional<Layout> layout = unanimous_layout(sizes, operands)) {
    return std::move(*layout);
  }
  const std::vector<Layout> stretched =
      mapped(operands, [&](const Layout& operand) { return broadcast_to(sizes, operand, size); });
  const Order order = voted_order(sizes, stretched);
  Layout layout = dense_layout(sizes, std::move(size), order);
  if (order != row_major(order.size())) {
    // Here alone eager lets a size of 0 into the strides, which a bit-cast of the result checks.
    for (size_t i = 1; i < order.size(); ++i) {
      layout.stride[order[i]] = layout.stride[order[i - 1]] * layout.size[order[i - 1]];
    }
  }
  return layout;
}

// The old dimensions fall into runs that are contiguous among themselves. Each run must be covered
// exactly by new dimensions.
std::optional<Layout> reshaped_layout(SizeContext& sizes, const Layout& layout, const Sizes& size) {
  if (layout.rank() == 0 || is_empty(sizes, layout.size)) {
    Layout result = same_sizes(sizes, layout.size, size) ? layout : contiguous_layout(sizes, size);
    result.offset = layout.offset;
    return result;
  }
  Layout result{size, Sizes(size.size()), layout.offset};
  size_t placed = size.size();
  for (size_t dim = layout.rank(); dim > 0;) {
    const Size unit = layout.stride[--dim];
    Size run = layout.size[dim];
    while (dim > 0 && (layout.stride[dim - 1] == run * unit || sizes.eq(layout.size[dim - 1], 1) ||
                       sizes.eq(layout.stride[dim - 1], run * unit))) {
      run = run * layout.size[--dim];
    }
    Size covered = 1;
    while (placed > 0 && (sizes.lt(covered, run) || sizes.eq(size[placed - 1], 1))) {
      result.stride[--placed] = covered * unit;
      covered = covered * size[placed];
    }
    if (!sizes.eq(covered, run)) {
      return std::nullopt;
    }
  }
  return placed == 0 ? std::optional(std::move(result)) : std::nullopt;
}

Size storage_end(SizeContext& sizes, const Layout& layout) {
  return is_empty(sizes, layout.size) ? 0 : span_of(layout);
}

}  // namespace skew::compiler
