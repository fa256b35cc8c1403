// Operators that call LibTorch's kernels from within a piece. A rule only predicts the results; the
// kernel itself raises for invalid arguments, and an assertion after it catches a wrong prediction.
#include <algorithm>
#include <array>

#include "compiler/lowering/rules/rules.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

Symbolics call_predicting(const Site& site, std::string_view kernel, Layout layout) {
  return site.emit.call_library(site.op, site.arguments, kernel, [&] {
    return std::vector<Prediction>{{site.self().dtype, layout}};
  });
}

Sizes batch_of(const Sizes& size) {
  return {size.begin(), size.end() - std::min<std::ptrdiff_t>(std::ssize(size), 2)};
}

Symbolics matmul(const Site& site) {
  const size_t first = site.op.name == "addmm" ? 1 : 0;
  const Sizes& left = Site::as_tensor(site.arguments[first]).layout.size;
  const Sizes& right = Site::as_tensor(site.arguments[first + 1]).layout.size;
  supported_if(!left.empty() && !right.empty(), "an operand of rank 0");
  Sizes size = broadcast_sizes(site.sizes, batch_of(left), batch_of(right));
  if (left.size() > 1) {
    size.push_back(left[left.size() - 2]);
  }
  if (right.size() > 1) {
    size.push_back(right.back());
  }
  return call_predicting(site, "matmul", contiguous_layout(site.sizes, std::move(size)));
}

Symbolics linear(const Site& site) {
  Sizes size = site.self().layout.size;
  const View& weight = site.tensor("weight");
  supported_if(
      !size.empty() && weight.rank() == 2 && (!site.has("bias") || site.tensor("bias").rank() == 1),
      "operands of unusual ranks");
  size.back() = weight.layout.size[0];
  return call_predicting(site, "matmul", contiguous_layout(site.sizes, std::move(size)));
}

// LibTorch picks its fused kernel by sizes and strides, and the two kernels lay out their results
// differently.
bool takes_fused_attention(const Site& site, const Layout& query, const Layout& key,
                           const Layout& value) {
  SizeContext& sizes = site.sizes;
  if (query.rank() != 4 || (site.has("attn_mask") && site.tensor("attn_mask").rank() == 3)) {
    return false;
  }
  const auto matches_query = [&](size_t dim) {
    return sizes.eq(query.size[dim], key.size[dim]) && sizes.eq(query.size[dim], value.size[dim]);
  };
  const bool heads_fit =
      site.flag("enable_gqa") ? sizes.eq(key.size[1], value.size[1]) : matches_query(1);
  return matches_query(0) && heads_fit && matches_query(3) && sizes.eq(query.stride[3], 1) &&
         sizes.eq(key.stride[3], 1) && sizes.eq(value.stride[3], 1);
}

Symbolics attention(const Site& site) {
  SizeContext& sizes = site.sizes;
  const Layout& query = site.tensor("query").layout;
  const Layout& key = site.tensor("key").layout;
  const Layout& value = site.tensor("value").layout;
  supported_if(query.rank() >= 2 && key.rank() == query.rank() && value.rank() == query.rank() &&
                   site.real("dropout_p") == 0 && !is_empty(sizes, query.size) &&
                   !is_empty(sizes, key.size) && !is_empty(sizes, value.size),
               "operands of different ranks, dropout, or an empty operand");
  // Without this, eager would broadcast the query against the others.
  for (size_t dim = 0; dim + (site.flag("enable_gqa") ? 3 : 2) < query.rank(); ++dim) {
    supported_if(
        sizes.eq(query.size[dim], key.size[dim]) && sizes.eq(query.size[dim], value.size[dim]),
        "batch sizes that differ");
  }
  if (site.has("attn_mask")) {
    const Sizes& mask = site.tensor("attn_mask").layout.size;
    Sizes scores = query.size;
    scores.back() = key.size[key.rank() - 2];
    supported_if(
        mask.size() >= 2 && same_sizes(sizes, broadcast_sizes(sizes, scores, mask), scores),
        "a mask that is larger than the scores");
  }
  if (takes_fused_attention(site, query, key, value)) {
    return call_predicting(site, "attention", preserved_layout(sizes, query));
  }
  Sizes size = query.size;
  size.back() = value.size.back();
  return call_predicting(site, "attention", contiguous_layout(sizes, std::move(size)));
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

constexpr auto rules = std::to_array<Rule>({
    {"matmul mm bmm addmm", matmul, Treatment::library},
    {"linear", linear, Treatment::library},
    {"scaled_dot_product_attention", attention, Treatment::library},
    {"nonzero", nonzero, Treatment::library},
    {"masked_select", masked_select, Treatment::library},
    {"_unique2", unique, Treatment::library},
    {"item", item, Treatment::view},
});

}  // namespace

std::span<const Rule> library_rules() {
  return rules;
}

}  // namespace skew::compiler
