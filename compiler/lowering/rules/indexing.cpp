// Operators that read at positions which a tensor gives. Each index is checked as the kernel runs.
#include <array>

#include "compiler/lowering/deep_faults.h"
#include "compiler/lowering/rules/rules.h"

namespace skew::compiler {
namespace {

// `gather` and `index_select`.
Symbolics by_index(const Site& site) {
  SizeContext& sizes = site.sizes;
  const View& x = site.self();
  const View& index = site.tensor("index");
  const size_t dim = site.dim("dim", x.rank());
  const bool gathers = site.op.name == "gather";
  supported_if(index.dtype == DType::int64 && index.rank() == (gathers ? x.rank() : 1) &&
                   !is_empty(sizes, x.layout.size) && !is_empty(sizes, index.layout.size),
               "an index of another dtype or rank, or an empty operand");
  Sizes size = gathers ? index.layout.size : x.layout.size;
  size[dim] = index.layout.size[gathers ? dim : 0];
  for (size_t other = 0; other < x.rank(); ++other) {
    if (other != dim) {
      sizes.require(at_most(size[other], x.layout.size[other]),
                    "the index is larger than the tensor");
    }
  }
  return {{site.emit.compute(x.dtype, contiguous_layout(sizes, size), [&](const Element& element) {
    Sizes coordinates = element.coordinates();
    const Scalar chosen = (gathers ? element : element.at({coordinates[dim]})).load(index);
    const Scalar checked = call(Opcode::check_index, chosen, element.size(x.layout.size[dim]));
    coordinates[dim] = 0;
    const Size stride = strikes(Fault::deep_gather, site) ? 0 : x.layout.stride[dim];
    return element.at(std::move(coordinates)).load(x, checked * element.size(stride));
  })}};
}

// Indexes the tensor as if it were flat. A negative index counts from the end.
Symbolics take(const Site& site) {
  const View& index = site.tensor("index");
  supported_if(index.dtype == DType::int64 && !is_empty(site.sizes, site.self().layout.size),
               "an index of another dtype, or nothing to take");
  const View flat =
      Site::as_tensor(site.apply("reshape", {site.arguments[0], {Symbolics{{Size(-1)}}}}));
  return {{site.emit.compute(
      flat.dtype, contiguous_layout(site.sizes, index.layout.size), [&](const Element& element) {
        const Scalar count = element.size(flat.layout.size[0]);
        const Scalar given = element.load(index);
        const Scalar chosen = site.emit.has_fault(Fault::negative_index)
                                  ? given
                                  : select(given < 0, given + count, given);
        return element.at({0}).load(
            flat, call(Opcode::check_index, chosen, count) * element.size(flat.layout.stride[0]));
      })}};
}

constexpr auto indexing_table = std::to_array<Rule>({
    {"gather index_select", by_index},
    {"take", take},
});

}  // namespace

std::span<const Rule> indexing_rules() {
  return indexing_table;
}

}  // namespace skew::compiler
