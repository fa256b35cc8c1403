// Operators that move elements into a new tensor, and those that make one from nothing.
#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "compiler/lowering/deep_faults.h"
#include "compiler/lowering/promotion.h"
#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"

namespace skew::compiler {
namespace {

Order order_for(Keyword format, size_t rank) {
  if (format == Keyword::contiguous_format) {
    return row_major(rank);
  }
  supported_if(format == (rank == 4 ? Keyword::channels_last : Keyword::channels_last_3d),
               "this memory format");
  return channels_last(rank);
}

Layout layout_like(const Site& site) {
  const Layout& own = site.self().layout;
  const Keyword format = site.option<Keyword>("memory_format").value_or(Keyword::preserve_format);
  return format == Keyword::preserve_format
             ? preserved_layout(site.sizes, own)
             : dense_layout(site.sizes, own.size, order_for(format, own.rank()));
}

void expect_plain_options(const Site& site) {
  const char* own = site.emit.settings().uses_gpu() ? "cuda" : "cpu";
  supported_if(site.option<std::string>("device").value_or(own) == own && !site.flag("pin_memory"),
               "another device, or pinned memory");
}

Symbolics convert(const Site& site) {
  expect_plain_options(site);
  const View& x = site.self();
  const DType dtype = site.option<DType>("dtype").value_or(x.dtype);
  if (site.op.name == "to" && dtype == x.dtype && !site.flag("copy")) {
    supported_if(!site.has("memory_format"), "a memory format");
    return {{x}};
  }
  return {{site.emit.copy(x, dtype, layout_like(site))}};
}

Symbolics contiguous(const Site& site) {
  const View& x = site.self();
  supported_if(site.option<Keyword>("memory_format") == Keyword::contiguous_format,
               "a memory format");
  return {
      {is_contiguous(site.sizes, x.layout) ? x : site.emit.copy(x, x.dtype, layout_like(site))}};
}

// Each part is a kernel that writes straight into the result.
View joined(const Site& site, const std::vector<View>& parts, size_t dim) {
  SizeContext& sizes = site.sizes;
  Sizes size = parts[0].layout.size;
  size[dim] = 0;
  DType dtype = parts[0].dtype;
  Order order = suggested_order(sizes, parts[0].layout);
  for (const View& part : parts) {
    supported_if(part.rank() == size.size(), "parts of different ranks");
    for (size_t other = 0; other < size.size(); ++other) {
      if (other != dim) {
        sizes.require(equal(size[other], part.layout.size[other]), "the parts differ in size");
      }
    }
    size[dim] = size[dim] + part.layout.size[dim];
    dtype = promoted(dtype, part.dtype);
    order = order == suggested_order(sizes, part.layout) ? order : row_major(size.size());
  }
  View result = site.emit.allocate(dtype, dense_layout(sizes, std::move(size), order));
  Size start = 0;
  for (const View& part : parts) {
    site.emit.copy_into(
        site.emit.alias(result, narrowed(result.layout, dim, start, part.layout.size[dim])), part);
    start = start + part.layout.size[dim];
  }
  return result;
}

std::vector<View> parts_of(const Site& site) {
  const auto* parts = site["tensors"].get<Symbolics>();
  supported_if(parts != nullptr && !parts->empty(), "no parts");
  return mapped(*parts, Site::as_tensor);
}

Symbolics cat(const Site& site) {
  std::vector<View> parts = parts_of(site);
  if (strikes(Fault::deep_cat, site)) {
    std::ranges::reverse(parts);
  }
  return {{joined(site, parts, site.dim("dim", parts[0].rank()))}};
}

// Eager joins along an existing dimension where it can, and splits that afterwards.
Symbolics stack(const Site& site) {
  std::vector<View> parts = parts_of(site);
  Sizes size = parts[0].layout.size;
  const size_t dim = site.dim("dim", size.size() + 1);
  for (View& part : parts) {
    supported_if(part.rank() == size.size(), "parts of different ranks");
    if (dim == size.size()) {
      part.layout = unsqueezed(part.layout, dim);
    } else {
      site.sizes.require(equal(size[dim], part.layout.size[dim]), "the parts differ in size");
    }
  }
  const View result = joined(site, parts, dim);
  if (dim == size.size()) {
    return {{result}};
  }
  insert_at(size, dim, std::ssize(parts));
  std::optional<Layout> layout = reshaped_layout(site.sizes, result.layout, size);
  if (!layout) {
    throw Unsupported("a view that strides cannot express");
  }
  return {{site.emit.alias(result, std::move(*layout))}};
}

// A tensor whose element at some coordinates is the operand's at `source(coordinates)`.
template <typename Source>
Symbolics moved(const Site& site, Layout layout, const Source& source) {
  const View& x = site.self();
  supported_if(!is_complex(x.dtype), "a complex operand");
  return {{site.emit.compute(x.dtype, std::move(layout), [&](const Element& element) {
    return element.at(source(element.coordinates())).load(x);
  })}};
}

Symbolics flip(const Site& site) {
  const Layout& own = site.self().layout;
  Order dims = site.dims("dims", own.rank(), true);
  if (strikes(Fault::deep_flip, site)) {
    dims.pop_back();
  }
  return moved(site, preserved_layout(site.sizes, own), [&](Sizes coordinates) {
    for (size_t dim = 0; dim < own.rank(); ++dim) {
      coordinates[dim] =
          contains(dims, dim) ? own.size[dim] - 1 - coordinates[dim] : coordinates[dim];
    }
    return coordinates;
  });
}

Symbolics repeat(const Site& site) {
  const Sizes counts = site.size_list("repeats");
  Sizes own = site.self().layout.size;
  supported_if(counts.size() >= own.size(), "fewer counts than dimensions");
  own.insert(own.begin(), counts.size() - own.size(), 1);
  Sizes size;
  for (size_t dim = 0; dim < own.size(); ++dim) {
    supported_if(site.sizes.le(0, counts[dim]), "a negative count");
    size.push_back(own[dim] * counts[dim]);
  }
  return moved(site, contiguous_layout(site.sizes, size), [&](Sizes coordinates) {
    for (size_t dim = 0; dim < own.size(); ++dim) {
      coordinates[dim] = counts[dim] == 1 ? coordinates[dim] : modulo(coordinates[dim], own[dim]);
    }
    return coordinates;
  });
}

Symbolics triangle(const Site& site) {
  const View& x = site.self();
  supported_if(x.rank() >= 2, "fewer than two dimensions");
  // Beyond the matrix all diagonals are alike, and a huge one would overflow.
  const Size given = site.size("diagonal") + (strikes(Fault::deep_triangle, site) ? 1 : 0);
  const Size diagonal =
      site.sizes.max(site.sizes.min(given, x.layout.size.back()), -x.layout.size[x.rank() - 2]);
  return {{site.emit.compute(
      x.dtype, contiguous_layout(site.sizes, x.layout.size), [&](const Element& element) {
        const Sizes& at = element.coordinates();
        const Scalar above = element.size(at[x.rank() - 1] - at[x.rank() - 2] - diagonal);
        const Scalar value = element.load(x);
        return select(site.op.name == "tril" ? above <= 0 : 0 <= above, value, value.like(0));
      })}};
}

// A negative width cuts. Eager then copies what is left as `clone` would.
Symbolics pad(const Site& site) {
  SizeContext& sizes = site.sizes;
  View x = site.self();
  const Sizes widths = site.size_list("pad");
  supported_if(widths.size() % 2 == 0 && widths.size() <= 2 * x.rank() && !is_complex(x.dtype),
               "widths that do not fit, or a complex operand");
  site.require_fit(site["value"], x.dtype);
  Sizes size = x.layout.size;
  Sizes starts(x.rank());
  bool grows = false;
  for (size_t i = 0; i < widths.size(); ++i) {
    const size_t dim = x.rank() - 1 - (i / 2);
    size[dim] = size[dim] + widths[i];
    if (sizes.lt(widths[i], 0)) {
      const Size length = x.layout.size[dim] + widths[i];
      supported_if(sizes.lt(0, length), "a cut that leaves nothing");
      x.layout = narrowed(x.layout, dim, i % 2 == 0 ? -widths[i] : 0, length);
    } else if (sizes.lt(0, widths[i])) {
      grows = true;
      starts[dim] = i % 2 == 0 ? widths[i] : starts[dim];
    }
  }
  if (!grows) {
    return {{site.emit.copy(x, x.dtype, preserved_layout(sizes, x.layout))}};
  }
  supported_if(!is_empty(sizes, size), "an empty result");
  const View result = site.emit.allocate(
      x.dtype, dense_layout(sizes, size, suggested_order(sizes, site.self().layout)));
  site.emit.write(result,
                  [&](const Element& element) { return element.value(site["value"], x.dtype); });
  Layout middle = result.layout;
  for (size_t dim = 0; dim < x.rank(); ++dim) {
    middle = narrowed(std::move(middle), dim, starts[dim], x.layout.size[dim]);
  }
  site.emit.copy_into(site.emit.alias(result, std::move(middle)), x);
  return {{result}};
}

// `full`, `zeros`, `ones`, and their `_like` forms. Any content will do for `empty`.
Symbolics filled(const Site& site) {
  expect_plain_options(site);
  const bool like = site.op.name.ends_with("_like");
  const bool given = site.has("fill_value");
  const Symbolic value =
      given ? site["fill_value"] : Symbolic{Size(site.op.name.starts_with("ones") ? 1 : 0)};
  const DType implied = given ? common_dtype({&value, 1}) : DType::float32;
  const DType dtype = site.option<DType>("dtype").value_or(like ? site.self().dtype : implied);
  site.require_fit(value, dtype);
  supported_if(like || !site.has("memory_format"), "a memory format");
  const Sizes size = like ? Sizes() : site.size_list("size");
  for (const Size& length : size) {
    site.sizes.require(at_most(0, length), "a size is negative");
  }
  return {{site.emit.compute(dtype, like ? layout_like(site) : contiguous_layout(site.sizes, size),
                             [&](const Element& element) { return element.value(value, dtype); })}};
}

Symbolics arange(const Site& site) {
  expect_plain_options(site);
  const DType dtype = site.option<DType>("dtype").value_or(DType::int64);
  supported_if(dtype >= DType::int32, "a narrow integer dtype");
  const Size start = site.has("start") ? site.size("start") : 0;
  const Size end = site.size("end");
  const int64_t step = site.has("step") ? site.integer("step") : 1;
  supported_if(step > 0, "a step that is not positive");
  site.require_fit({start}, dtype);
  site.require_fit({end}, dtype);
  site.sizes.require(at_most(start, end), "arange ends before it starts");
  const Size length = floor_divide(end - start + (step - 1), step);
  return {{site.emit.compute(dtype, contiguous_layout(site.sizes, {length}),
                             [&](const Element& element) {
                               return element.size(start + (element.coordinates()[0] * step));
                             })}};
}

constexpr auto copies_table = std::to_array<Rule>({
    {"clone to.dtype _to_copy", convert},
    {"contiguous", contiguous},
    {"cat", cat},
    {"stack", stack},
    {"flip", flip},
    {"repeat", repeat},
    {"tril triu", triangle},
    {"constant_pad_nd", pad},
    {"full zeros ones empty.memory_format full_like zeros_like ones_like empty_like", filled},
    {"arange arange.start arange.start_step", arange},
});

}  // namespace

std::span<const Rule> copy_rules() {
  return copies_table;
}

}  // namespace skew::compiler
