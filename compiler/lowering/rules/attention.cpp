// The layout of scaled dot-product attention. LibTorch picks one of two kernels by its operands'
// sizes and strides: the fused one lays its result out like the query, and the plain one
// contiguously. On a GPU there are three fused kernels, each with a layout of its own.
#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"
#include "graph/torch/gpu.h"
#include "graph/value/strides.h"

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

// By LibTorch's numbers.
enum class Choice : uint8_t { math, flash, efficient, cudnn };

// The choice depends on the GPU and on cuDNN's version too, so LibTorch is asked for it, and the
// code serves only operands of these very sizes and strides.
Choice choice_on_gpu(const Site& site) {
  const auto fixed = [&](const Size& size) {
    supported_if(!site.sizes.is_unbacked(size), "an unbacked size, on which the kernel depends");
    return site.sizes.specialise(size);
  };
  const auto example = [&](std::string_view parameter) -> Value {
    if (!site.has(parameter)) {
      return {};
    }
    const View& view = site.tensor(parameter);
    const Ints size = mapped(view.layout.size, fixed);
    const Ints stride = mapped(view.layout.stride, fixed);
    return allocate_on_gpu(skew::storage_end(size, stride, 0) * element_bytes(view.dtype))
        .on_storage(view.dtype, size, stride, 0);
  };
  const Values choice =
      operator_named("_fused_sdp_choice")
          .call({example("query"), example("key"), example("value"), example("attn_mask"), 0.0,
                 site.flag("is_causal"), Value(), site.flag("enable_gqa")});
  const int64_t number = choice[0].to_integer();
  supported_if(number >= 0 && number <= static_cast<int64_t>(Choice::cudnn), "another kernel");
  return static_cast<Choice>(number);
}

Layout gpu_layout(const Site& site, const Layout& query, Sizes size) {
  SizeContext& sizes = site.sizes;
  supported_if(query.rank() != 3 || !fuses_rank_three(), "operands of rank 3");
  const Choice kernel = query.rank() == 4 ? choice_on_gpu(site) : Choice::math;
  if (kernel == Choice::math || site.emit.has_fault(Fault::attention_contiguous_strides)) {
    return contiguous_layout(sizes, std::move(size));
  }
  if (kernel == Choice::efficient) {
    return dense_layout(sizes, std::move(size), {3, 1, 2, 0});  // Heads inside positions.
  }
  // Flash attention pads its operands' last dimension, and returns a slice. cuDNN orders a result
  // of other sizes by a rule of its own.
  constexpr int64_t flash_alignment = 8;
  supported_if(sizes.eq(modulo(size.back(), flash_alignment), 0) &&
                   sizes.eq(size.back(), query.size.back()) && is_dense(sizes, query),
               "a padded result, or one that cannot have the query's strides");
  return preserved_layout(sizes, query);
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
  Sizes size = query.size;
  size.back() = value.size.back();
  if (site.emit.settings().uses_gpu()) {
    return site.call_library("attention", gpu_layout(site, query, std::move(size)));
  }
  if (takes_fused_kernel(site, query, key, value) &&
      !site.emit.has_fault(Fault::attention_contiguous_strides)) {
    return site.call_library("attention",
                             query.rank() == 4
                                 ? preserved_layout(sizes, query)
                                 : without_dim(preserved_layout(sizes, unsqueezed(query, 0)), 0));
  }
  return site.call_library("attention", contiguous_layout(sizes, std::move(size)));
}

constexpr auto attention_table =
    std::to_array<Rule>({{"scaled_dot_product_attention", attention, Treatment::library}});

}  // namespace

std::span<const Rule> attention_rules() {
  return attention_table;
}

}  // namespace skew::compiler
