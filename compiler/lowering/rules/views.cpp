// Views, which cost no step: each is new index arithmetic on the same buffer.
#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"

namespace skew::compiler {
namespace {

template <Layout (*Change)(const Site&, Layout)>
Symbolics view(const Site& site) {
  return {{site.emit.alias(site.self(), Change(site, site.self().layout))}};
}

Layout unchanged(const Site& /*site*/, Layout layout) {
  return layout;
}

Layout transpose(const Site& site, Layout layout) {
  const bool plain = site.op.name == "t";
  supported_if(!plain || layout.rank() <= 2, "t of more than two dimensions");
  const size_t first = plain ? 0 : site.dim("dim0", layout.rank(), true);
  const size_t second = plain ? layout.rank() - 1 : site.dim("dim1", layout.rank(), true);
  if (layout.rank() > 1) {
    std::swap(layout.size[first], layout.size[second]);
    std::swap(layout.stride[first], layout.stride[second]);
  }
  return layout;
}

Layout permute(const Site& site, Layout layout) {
  const Order dims = site.dims("dims", layout.rank());
  supported_if(dims.size() == layout.rank(), "not a permutation");
  layout.size = mapped(dims, [&](size_t dim) { return layout.size[dim]; });
  layout.stride = mapped(dims, [&](size_t dim) { return layout.stride[dim]; });
  return layout;
}

Layout unsqueeze(const Site& site, Layout layout) {
  const size_t dim = site.dim("dim", layout.rank() + 1);
  return unsqueezed(std::move(layout), dim);
}

Layout squeeze(const Site& site, Layout layout) {
  const Order dims =
      site.has("dim") ? site.dims("dim", layout.rank(), true) : row_major(layout.rank());
  for (size_t dim = layout.rank(); dim-- > 0;) {
    if (contains(dims, dim) && site.sizes.eq(layout.size[dim], 1)) {
      layout = without_dim(std::move(layout), dim);
    }
  }
  return layout;
}

Layout expand(const Site& site, Layout layout) {
  SizeContext& sizes = site.sizes;
  const Sizes wanted = site.size_list("size");
  supported_if(wanted.size() >= layout.rank(), "fewer sizes than dimensions");
  const bool scalar = layout.rank() == 0;
  size_t own = layout.rank();
  for (size_t dim = wanted.size(); dim-- > 0;) {
    const bool added = own == 0;
    if (added) {
      layout = unsqueezed(std::move(layout), 0);
    } else {
      --own;
    }
    if (!added && sizes.eq(wanted[dim], -1)) {
      continue;
    }
    supported_if(sizes.le(0, wanted[dim]), "a negative size");
    if (!sizes.eq(layout.size[own], 1)) {
      sizes.require(equal(layout.size[own], wanted[dim]), "expand can stretch only a size of 1");
    } else if (scalar || !sizes.eq(wanted[dim], 1)) {
      layout.size[own] = wanted[dim];
      layout.stride[own] = 0;
    }
  }
  return layout;
}

// Python's rule for a bound of a slice.
Size clamped_bound(SizeContext& sizes, const Size& bound, const Size& lowest, const Size& length) {
  return sizes.min(sizes.max(sizes.lt(bound, 0) ? bound + length : bound, lowest), length);
}

Layout slice(const Site& site, Layout layout) {
  SizeContext& sizes = site.sizes;
  const size_t dim = site.dim("dim", layout.rank());
  const Size length = layout.size[dim];
  const int64_t step = site.integer("step");
  supported_if(step > 0, "a step that is not positive");
  const Size start = site.has("start") ? clamped_bound(sizes, site.size("start"), 0, length) : 0;
  const Size end = site.has("end") ? clamped_bound(sizes, site.size("end"), start, length) : length;
  layout = narrowed(std::move(layout), dim, start, floor_divide(end - start + (step - 1), step));
  layout.stride[dim] = layout.stride[dim] * step;
  return layout;
}

// Requires -length <= index < length + slack, and counts it from the front.
Size checked_index(SizeContext& sizes, const Size& index, const Size& length, int64_t slack) {
  sizes.require(at_most(-length, index), "an index is out of range");
  sizes.require(less(index, length + slack), "an index is out of range");
  return sizes.lt(index, 0) ? index + length : index;
}

Layout select(const Site& site, Layout layout) {
  const size_t dim = site.dim("dim", layout.rank());
  const Size index = checked_index(site.sizes, site.size("index"), layout.size[dim], 0);
  return without_dim(narrowed(std::move(layout), dim, index, 1), dim);
}

Layout narrow(const Site& site, Layout layout) {
  const size_t dim = site.dim("dim", layout.rank());
  const Size length = site.size("length");
  const Size start = checked_index(site.sizes, site.size("start"), layout.size[dim], 1);
  site.sizes.require(at_most(0, length), "a length is negative");
  site.sizes.require(at_most(start + length, layout.size[dim]), "narrow reaches past the end");
  return narrowed(std::move(layout), dim, start, length);
}

Layout unfold(const Site& site, Layout layout) {
  const size_t dim = site.dim("dimension", layout.rank());
  const Size window = site.size("size");
  const int64_t step = site.integer("step");
  supported_if(step > 0 && site.sizes.le(0, window), "a negative window or step");
  site.sizes.require(at_most(window, layout.size[dim]), "the window is larger than the dimension");
  layout.size.push_back(window);
  layout.stride.push_back(layout.stride[dim]);
  layout.size[dim] = floor_divide(layout.size[dim] - window, step) + 1;
  layout.stride[dim] = layout.stride[dim] * step;
  return layout;
}

Layout diagonal(const Site& site, Layout layout) {
  SizeContext& sizes = site.sizes;
  size_t rows = site.dim("dim1", layout.rank());
  size_t columns = site.dim("dim2", layout.rank());
  supported_if(rows != columns, "one dimension twice");
  Size shift = site.size("offset");
  if (sizes.lt(shift, 0)) {
    std::swap(rows, columns);
    shift = -shift;
  }
  const Size length = sizes.max(sizes.min(layout.size[rows], layout.size[columns] - shift), 0);
  layout.offset =
      sizes.eq(length, 0) ? layout.offset : layout.offset + (shift * layout.stride[columns]);
  layout.size.push_back(length);
  layout.stride.push_back(layout.stride[rows] + layout.stride[columns]);
  return without_dim(without_dim(std::move(layout), std::max(rows, columns)),
                     std::min(rows, columns));
}

Layout as_strided(const Site& site, Layout layout) {
  SizeContext& sizes = site.sizes;
  const Size own_offset = site.emit.has_fault(Fault::lost_storage_offset) ? 0 : layout.offset;
  layout = {site.size_list("size"), site.size_list("stride"),
            site.has("storage_offset") ? site.size("storage_offset") : own_offset};
  supported_if(layout.size.size() == layout.stride.size(), "sizes and strides differ in number");
  for (size_t dim = 0; dim < layout.rank(); ++dim) {
    sizes.require(at_most(0, layout.size[dim]), "a size is negative");
    sizes.require(at_most(0, layout.stride[dim]), "a stride is negative");
  }
  sizes.require(at_most(0, layout.offset), "an offset is negative");
  sizes.require(at_most(storage_end(sizes, layout) * element_bytes(site.self().dtype),
                        site.emit.bytes_of(site.self())),
                "as_strided reaches past its storage");
  return layout;
}

// Works out the one size that may be -1.
Sizes resolved_shape(SizeContext& sizes, Sizes shape, const Size& count) {
  Size* open = nullptr;
  Size known = 1;
  for (Size& length : shape) {
    if (sizes.lt(length, 0)) {
      supported_if(open == nullptr && sizes.eq(length, -1), "a negative size");
      open = &length;
    } else {
      known = known * length;
    }
  }
  if (open != nullptr) {
    supported_if(!sizes.eq(known, 0), "-1 beside a size of 0");
    *open = floor_divide(sizes.simplified(count), sizes.simplified(known));
    known = known * *open;
  }
  sizes.require(equal(known, count), "the shape does not fit the number of elements");
  return shape;
}

bool is_evidently_contiguous(const Layout& layout) {
  const std::span size(layout.size);
  for (size_t dim = 0; dim < size.size(); ++dim) {
    if (layout.stride[dim] != product(size.subspan(dim + 1))) {
      return false;
    }
  }
  return true;
}

Symbolics reshaped(const Site& site, const Sizes& wanted) {
  const View& x = site.self();
  const Size count = product(x.layout.size);
  if (site.emit.has_fault(Fault::reshape_guards_unbacked)) {
    site.sizes.guard(equal(count, 0));
  }
  // The commonest reshape is right for every count, so it asks nothing about an unbacked one.
  if (wanted == Sizes{-1} && is_evidently_contiguous(x.layout)) {
    return {{site.emit.alias(x, {{count}, {1}, x.layout.offset})}};
  }
  const Sizes shape = resolved_shape(site.sizes, wanted, count);
  if (std::optional<Layout> layout = reshaped_layout(site.sizes, x.layout, shape)) {
    return {{site.emit.alias(x, std::move(*layout))}};
  }
  supported_if(site.op.name != "view", "a view that strides cannot express");
  const View copy = site.emit.copy(x, x.dtype, contiguous_layout(site.sizes, x.layout.size));
  return {{site.emit.alias(copy, contiguous_layout(site.sizes, shape))}};
}

Symbolics reshape(const Site& site) {
  return reshaped(site, site.size_list(site.op.parameters[1].name));
}

Symbolics flatten(const Site& site) {
  const Sizes& size = site.self().layout.size;
  const size_t first = site.dim("start_dim", size.size(), true);
  const size_t last = site.dim("end_dim", size.size(), true);
  supported_if(first <= last, "the dimensions in the wrong order");
  if (size.empty() || first == last) {
    return size.empty() ? reshaped(site, {1}) : Symbolics{site.arguments[0]};
  }
  const std::span all(size);
  Sizes shape(all.begin(), all.first(first).end());
  shape.push_back(product(all.subspan(first, last - first + 1)));
  append(shape, all.subspan(last + 1));
  return reshaped(site, shape);
}

// `split` and `chunk`. The number of parts is fixed at compile time.
Symbolics split_evenly(const Site& site) {
  constexpr size_t most_parts = 64;
  SizeContext& sizes = site.sizes;
  const View& x = site.self();
  const size_t dim = site.dim("dim", x.rank());
  const Size& length = x.layout.size[dim];
  const bool chunks = site.has("chunks");
  supported_if(sizes.lt(0, length) && sizes.lt(0, site.size(chunks ? "chunks" : "split_size")),
               "nothing to split");
  const Size each =
      chunks ? floor_divide(length - 1, site.integer("chunks")) + 1 : site.size("split_size");
  Symbolics parts;
  for (Size start = 0; sizes.lt(start, length); start = start + each) {
    supported_if(parts.size() < most_parts, "too many parts");
    parts.push_back(
        {site.emit.alias(x, narrowed(x.layout, dim, start, sizes.min(each, length - start)))});
  }
  return parts;
}

Symbolics view_as_real(const Site& site) {
  supported_if(is_complex(site.self().dtype) && !site.self().conj,
               "a real or lazily conjugated operand");
  return {{site.emit.parts_of(site.self())}};
}

template <int64_t Which>
Symbolics complex_part(const Site& site) {
  const View& x = site.self();
  supported_if(is_complex(x.dtype) && (Which == 0 || !x.conj),
               "a real operand, or a lazily negated result");
  const View parts = site.emit.parts_of(x);
  return {
      {site.emit.alias(parts, without_dim(narrowed(parts.layout, x.rank(), Which, 1), x.rank()))}};
}

Symbolics conjugate(const Site& site) {
  View x = site.self();
  if (is_complex(x.dtype)) {
    x = site.emit.alias(x, x.layout);
    x.conj = !x.conj;
  }
  return {{std::move(x)}};
}

constexpr Treatment no_step = Treatment::view;

constexpr auto views_table = std::to_array<Rule>({
    {"alias detach", view<unchanged>, no_step},
    {"transpose.int t", view<transpose>, no_step},
    {"permute", view<permute>, no_step},
    {"unsqueeze", view<unsqueeze>, no_step},
    {"squeeze squeeze.dim squeeze.dims", view<squeeze>, no_step},
    {"expand", view<expand>, no_step},
    {"slice.Tensor", view<slice>, no_step},
    {"select.int", view<select>, no_step},
    {"narrow", view<narrow>, no_step},
    {"unfold", view<unfold>, no_step},
    {"diagonal", view<diagonal>, no_step},
    {"as_strided", view<as_strided>, no_step},
    {"view reshape", reshape, no_step},
    {"flatten.using_ints", flatten, no_step},
    {"split.Tensor chunk", split_evenly, no_step},
    {"view_as_real", view_as_real, no_step},
    {"real", complex_part<0>, no_step},
    {"imag", complex_part<1>, no_step},
    {"conj", conjugate, no_step},
});

}  // namespace

std::span<const Rule> view_rules() {
  return views_table;
}

}  // namespace skew::compiler
