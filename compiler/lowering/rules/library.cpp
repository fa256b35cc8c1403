// Operators that call LibTorch's kernels from within a piece. A rule only predicts the results; the
// kernel itself raises for invalid arguments, and an assertion after it catches a wrong prediction.
#include <algorithm>
#include <array>

#include "compiler/lowering/rules/rules.h"
#include "graph/support/algorithm.h"

namespace skew::compiler {
namespace {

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
  return site.call_library("matmul", contiguous_layout(site.sizes, std::move(size)));
}

Symbolics linear(const Site& site) {
  Sizes size = site.self().layout.size;
  const View& weight = site.tensor("weight");
  supported_if(
      !size.empty() && weight.rank() == 2 && (!site.has("bias") || site.tensor("bias").rank() == 1),
      "operands of unusual ranks");
  size.back() = weight.layout.size[0];
  return site.call_library("matmul", contiguous_layout(site.sizes, std::move(size)));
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
