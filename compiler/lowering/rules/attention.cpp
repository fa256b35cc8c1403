// The layout of scaled dot-product attention. LibTorch picks one of two kernels by its operands'
// sizes and strides: the fused one lays its result out like the query, and the plain one
// contiguously.
#include <algorithm>
#include <array>

#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"

namespace skew::compiler {
namespace {

// PyTorch 2.14 gives operands of rank 3 a batch dimension and sends them to the fused kernel; 2.10
// does not. Asking the library once is right for the releases in between as well.
bool fuses_rank_three() {
  static const bool fuses = [] {
    const Tensor storage = Tensor::allocate(DType::float32, 4);
    std::ranges::fill(storage.storage(), std::byte{0});
    const Tensor x = storage.on_storage(DType::float32, Ints{2, 2, 1}, Ints{1, 2, 1}, 0);
    const Values results = operator_named("scaled_dot_product_attention")
                               .call({x, x, x, Value(), 0.0, false, Value(), false});
    return results[0].as<Tensor>().stride()[0] == 1;
  }();
  return fuses;
}

bool takes_fused_kernel(const Site& site, const Layout& query, const Layout& key,
                        const Layout& value) {
  SizeContext& sizes = site.sizes;
  const size_t rank = query.rank();
  if (rank == 4 ? site.has("attn_mask") && site.tensor("attn_mask").rank() == 3
                : rank != 3 || !fuses_rank_three()) {
    return false;
  }
  const size_t last = rank - 1;
  return sizes.eq(key.size[rank - 3], value.size[rank - 3]) &&
         sizes.eq(query.size[last], value.size[last]) && sizes.eq(query.stride[last], 1) &&
         sizes.eq(key.stride[last], 1) && sizes.eq(value.stride[last], 1);
}

// Eager would broadcast the query against larger operands, which is left to it.
void expect_query_decides_sizes(const Site& site, const Layout& query, const Layout& key,
                                const Layout& value) {
  SizeContext& sizes = site.sizes;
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
}

Symbolics attention(const Site& site) {
  SizeContext& sizes = site.sizes;
  const Layout& query = site.tensor("query").layout;
  const Layout& key = site.tensor("key").layout;
  const Layout& value = site.tensor("value").layout;
  supported_if(query.rank() >= 2 && key.rank() == query.rank() && value.rank() == query.rank(),
               "operands of different ranks");
  supported_if(site.real("dropout_p") == 0, "dropout");
  supported_if(
      !is_empty(sizes, query.size) && !is_empty(sizes, key.size) && !is_empty(sizes, value.size),
      "an empty operand");
  expect_query_decides_sizes(site, query, key, value);
  if (takes_fused_kernel(site, query, key, value) &&
      !site.emit.has_fault(Fault::attention_contiguous_strides)) {
    return site.call_library("attention",
                             query.rank() == 4
                                 ? preserved_layout(sizes, query)
                                 : without_dim(preserved_layout(sizes, unsqueezed(query, 0)), 0));
  }
  Sizes size = query.size;
  size.back() = value.size.back();
  return site.call_library("attention", contiguous_layout(sizes, std::move(size)));
}

constexpr auto rules =
    std::to_array<Rule>({{"scaled_dot_product_attention", attention, Treatment::library}});

}  // namespace

std::span<const Rule> attention_rules() {
  return rules;
}

}  // namespace skew::compiler
