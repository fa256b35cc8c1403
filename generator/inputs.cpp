#include "generator/inputs.h"

#include <numeric>

#include "base/algorithm.h"

namespace skew {
namespace {

Data draw_data(Builder& builder, DType dtype) {
  Choices& choices = builder.choices();
  Data data{.seed = draw_seed(builder)};
  if (is_integral(dtype)) {
    data.fill = Fill::integers;
    if (choices.percent(30)) {
      data.range = choices.pick<Exprs>({{1, 5}, {0, 1}, {-100, 100}, {-9, 1}});
    }
  } else if (builder.has(Feature::non_finite) && choices.percent(50)) {
    data.fill = Fill::special;
  } else if (builder.has(Feature::exact_data)) {
    data.fill = choices.pick({Fill::integers, Fill::quarters});
  } else if (choices.percent(20)) {
    data.fill = Fill::uniform;
    data.range = choices.pick<Exprs>({{0.5, 2}, {-1, 1}, {-10, 10}});
  }
  return data;
}

// From the innermost dimension outwards.
std::vector<size_t> draw_order(Choices& choices, size_t rank) {
  if (rank < 4 || !choices.percent(35)) {
    return choices.permutation(rank);
  }
  std::vector<size_t> channels_last{1};
  for (size_t dim = rank - 1; dim > 1; --dim) {
    channels_last.push_back(dim);
  }
  channels_last.push_back(0);
  return channels_last;
}

// Permuted, with gaps, expanded, overlapping, offset or part of a larger storage, or several of
// these.
void draw_layout(Choices& choices, TensorSpec& spec) {
  spec.offset = choices.percent(20) ? choices.between(1, 5) : 0;
  spec.storage = choices.percent(8) ? choices.pick({16, 40, 100}) : 0;
  spec.stride.reset();
  if (spec.size.empty() || !choices.percent(55)) {
    return;
  }
  Exprs stride(spec.size.size());
  Expr step = choices.percent(10) ? 2 : 1;
  for (const size_t dim : draw_order(choices, stride.size())) {
    if (choices.percent(6)) {
      stride[dim] = 0;
      continue;
    }
    stride[dim] = step;
    const int64_t padding = choices.percent(15) ? choices.between(1, 3) : 0;
    const bool overlaps = choices.percent(3);
    step = overlaps ? step : step * (spec.size[dim] + padding);
  }
  spec.stride = std::move(stride);
}

Dynamism draw_mark(Builder& builder, const Extent& size) {
  Choices& choices = builder.choices();
  // A 1 is there to be broadcast, which compiled code need not do for an unbacked size.
  if (size.is_one()) {
    return Dynamism::automatic;
  }
  // A GPU's kernels are tuned on guesses, and that for an unbacked size is far above a backed one.
  if (size.unbacked != 0 && builder.has(Feature::gpu) && choices.percent(75)) {
    return Dynamism::dynamic;
  }
  // Equalities between two unbacked sizes are the hard ones for a compiler.
  if (size.unbacked != 0 && choices.percent(50)) {
    return Dynamism::unbacked;
  }
  return builder.has(Feature::marked_dims) &&
                 choices.percent(size.is_constant() && size.unbacked == 0 ? 4 : 20)
             ? choices.pick(
                   {Dynamism::dynamic, Dynamism::unbacked, Dynamism::unbacked, Dynamism::fixed})
             : Dynamism::automatic;
}

}  // namespace

Expr draw_seed(Builder& builder) {
  const int64_t first = 10 * builder.choices().between(0, 99);
  if (builder.has(Feature::parameters) && builder.choices().percent(60)) {
    return first;
  }
  Ints calls(builder.call_count());
  std::iota(calls.begin(), calls.end(), 0);
  return builder.symbol(calls) + first;
}

const Item* new_input(Builder& builder, DType dtype, const Extents& sizes,
                      std::optional<Data> data) {
  Choices& choices = builder.choices();
  const bool is_of_one_sign_later = builder.has(Feature::huge_sizes) && is_floating(dtype) && !data;
  TensorSpec spec{.dtype = dtype, .data = data ? std::move(*data) : draw_data(builder, dtype)};
  std::vector<Dynamism> dims;
  for (const Extent& size : sizes) {
    spec.size.push_back(builder.symbol(size.values));
    dims.push_back(draw_mark(builder, size));
  }
  while (!dims.empty() && dims.back() == Dynamism::automatic) {
    dims.pop_back();
  }
  const bool movable = spec.data.fill != Fill::values;
  if (movable && builder.has(Feature::odd_layouts)) {
    draw_layout(choices, spec);
    spec.conj = is_complex(dtype) && choices.percent(15);
  }
  std::vector<TensorSpec> specs(builder.call_count(), spec);
  for (size_t call = 1; call < specs.size(); ++call) {
    if (movable && builder.has(Feature::changing_layouts) && choices.percent(40)) {
      draw_layout(choices, specs[call]);
    }
    specs[call].dtype = dtype == builder.floating() ? builder.floating(call) : dtype;
    // Long sums of one sign, and a variance far below the mean, are where accumulation errs.
    if (is_of_one_sign_later) {
      specs[call].data.fill = Fill::uniform;
      specs[call].data.range = is_half(dtype) ? Exprs{0, 1} : Exprs{64, 65};
    }
  }
  return builder.add_input(std::move(specs), std::move(dims));
}

}  // namespace skew
