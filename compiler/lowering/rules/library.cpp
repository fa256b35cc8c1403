// Operators that call LibTorch's kernels from within a program. A rule only predicts the results;
// the kernel itself raises for invalid arguments, and an assertion after it catches a wrong
// prediction.
#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"

namespace skew::compiler {
namespace {

Symbolics scan(const Site& site) {
  const View& x = site.self();
  const Prediction result{
      site.option<DType>("dtype").value_or(is_integral(x.dtype) ? DType::int64 : x.dtype),
      contiguous_layout(site.sizes, x.layout.size)};
  return site.emit.call_library(site.op, site.arguments, "scan",
                                [&] { return std::vector{result}; });
}

Symbolics values_and_indices(const Site& site, const Layout& layout) {
  return site.emit.call_library(site.op, site.arguments, "sorting", [&] {
    return std::vector<Prediction>{{site.self().dtype, layout}, {DType::int64, layout}};
  });
}

Symbolics sort(const Site& site) {
  return values_and_indices(site, preserved_layout(site.sizes, site.self().layout));
}

Symbolics top(const Site& site) {
  Sizes size = site.self().layout.size;
  size[site.dim("dim", size.size())] = site.size("k");
  return values_and_indices(site, contiguous_layout(site.sizes, std::move(size)));
}

// If either operand's strides suggest channels last, both are made dense in that order, and the
// kernel then looks at their strides again. With groups, it would depend on the choice of kernel.
Order convolved_order(const Site& site, const Layout& x, const Layout& weight) {
  SizeContext& sizes = site.sizes;
  Order last = channels_last(4);
  const auto suggests = [&](const Layout& layout) {
    return suggested_order(sizes, layout) == last;
  };
  const auto still_suggests = [&](const Layout& layout) {
    return suggests(is_dense_in(sizes, layout, last) ? layout
                                                     : dense_layout(sizes, layout.size, last));
  };
  // cuDNN has no kernels for float64 with channels last.
  if ((site.emit.settings().uses_gpu() && site.self().dtype == DType::float64) ||
      (!suggests(x) && !suggests(weight))) {
    return row_major(4);
  }
  supported_if(site.integer("groups") == 1, "groups with channels last");
  // cuDNN is handed the weight as it is.
  const bool by_weight =
      site.emit.settings().uses_gpu() ? suggests(weight) : still_suggests(weight);
  return still_suggests(x) || by_weight ? last : row_major(4);
}

// One dimension is done as two, with a height of 1 and a contiguous input.
Layout convolved_layout(const Site& site, Sizes size, const Layout& x, const Layout& weight) {
  if (size.size() == 4) {
    return dense_layout(site.sizes, std::move(size), convolved_order(site, x, weight));
  }
  insert_at(size, 2, 1);
  const Layout plain = is_contiguous(site.sizes, x) ? x : contiguous_layout(site.sizes, x.size);
  return without_dim(
      convolved_layout(site, std::move(size), unsqueezed(plain, 2), unsqueezed(weight, 2)), 2);
}

Symbolics convolution(const Site& site) {
  SizeContext& sizes = site.sizes;
  const Layout& x = site.self().layout;
  const Layout& weight = site.tensor("weight").layout;
  const size_t rank = site.op.name == "conv1d" ? 3 : 4;
  supported_if(x.rank() == rank && weight.rank() == rank && !is_empty(sizes, x.size) &&
                   is_floating(site.self().dtype),
               "no batch, nothing, or a dtype that is not floating");
  Sizes size{x.size[0], weight.size[0]};
  for (size_t dim = 2; dim < rank; ++dim) {
    const auto along = [&](std::string_view parameter) {
      const Sizes given = site.size_list(parameter);
      supported_if(given.size() == 1 || given.size() == rank - 2, "a list of the wrong length");
      return sizes.specialise(given[given.size() == 1 ? 0 : dim - 2]);
    };
    supported_if(along("stride") > 0, "a stride that is not positive");
    const Size reach = ((weight.size[dim] - 1) * along("dilation")) + 1;
    const Size room = x.size[dim] + (Size(along("padding")) * 2) - reach;
    sizes.require(at_most(0, room), "the kernel is larger than its input");
    size.push_back(floor_divide(room, along("stride")) + 1);
  }
  return site.call_library("convolution", convolved_layout(site, std::move(size), x, weight));
}

// `predict` gets the number of elements that the data selects.
template <typename Predict>
Symbolics counted_by_data(const Site& site, const Predict& predict) {
  site.emit.flush_assertions();
  const Symbol count = site.sizes.new_unbacked();
  return site.emit.call_library(
      site.op, site.arguments, site.op.name, [&] { return predict(Size::of(count)); }, count);
}

Symbolics nonzero(const Site& site) {
  const Size rank = std::ssize(site.self().layout.size);
  return counted_by_data(site, [&](const Size& count) {
    return std::vector<Prediction>{{DType::int64, {{count, rank}, {1, count}, 0}}};
  });
}

Symbolics masked_select(const Site& site) {
  const DType dtype = site.self().dtype;
  return counted_by_data(
      site, [&](const Size& count) { return std::vector<Prediction>{{dtype, {{count}, {1}, 0}}}; });
}

Symbolics unique(const Site& site) {
  const View& x = site.self();
  const bool counts = site.flag("return_counts");
  const Layout inverse = contiguous_layout(
      site.sizes, counts || site.flag("return_inverse") ? x.layout.size : Sizes{0});
  supported_if(!is_empty(site.sizes, x.layout.size) && x.dtype != DType::boolean &&
                   site.flag("return_inverse") == counts,
               "bools, nothing, or counts without the inverse");
  return counted_by_data(site, [&](const Size& count) {
    return std::vector<Prediction>{{x.dtype, {{count}, {1}, 0}},
                                   {DType::int64, inverse},
                                   {DType::int64, {{counts ? count : 0}, {1}, 0}}};
  });
}

Symbolics item(const Site& site) {
  const View& x = site.self();
  supported_if(is_integral(x.dtype) && x.dtype != DType::boolean, "a number that is no integer");
  site.sizes.require(equal(product(x.layout.size), 1), "item needs exactly one element");
  return {{site.emit.read_number(x)}};
}

constexpr auto library_table = std::to_array<Rule>({
    {"cumsum", scan, Treatment::library},
    {"sort sort.stable", sort, Treatment::library},
    {"topk", top, Treatment::library},
    {"conv1d conv2d", convolution, Treatment::library},
    {"nonzero", nonzero, Treatment::library},
    {"masked_select", masked_select, Treatment::library},
    {"_unique2", unique, Treatment::library},
    {"item", item, Treatment::view},
});

}  // namespace

std::span<const Rule> library_rules() {
  return library_table;
}

}  // namespace skew::compiler
