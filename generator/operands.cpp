#include "generator/operands.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "graph/support/algorithm.h"

namespace skew {
namespace {

// Different data in each call gives different unbacked sizes.
Expr draw_seed(Builder& builder) {
  Ints calls(builder.call_count());
  std::iota(calls.begin(), calls.end(), 0);
  return builder.symbol(calls) + (10 * builder.choices().between(0, 99));
}

Data draw_data(Builder& builder, DType dtype) {
  Choices& choices = builder.choices();
  Data data{.seed = draw_seed(builder)};
  if (is_integral(dtype)) {
    data.fill = Fill::integers;
    if (choices.percent(30)) {
      data.range = choices.pick<Exprs>({{1, 5}, {0, 1}, {-100, 100}, {-9, 1}});
    }
  } else if (builder.style().non_finite && choices.percent(50)) {
    data.fill = Fill::special;
  } else if (builder.style().exact_data) {
    data.fill = choices.pick({Fill::integers, Fill::quarters});
  } else if (choices.percent(20)) {
    data.fill = Fill::uniform;
    data.range = choices.pick<Exprs>({{0.5, 2}, {-1, 1}, {-10, 10}});
  }
  return data;
}

// Permuted, with gaps, expanded or offset, or several of these.
void draw_layout(Choices& choices, TensorSpec& spec) {
  if (choices.percent(15)) {
    spec.offset = choices.between(1, 5);
  }
  if (spec.size.empty() || !choices.percent(45)) {
    return;
  }
  Exprs stride(spec.size.size());
  Expr step = choices.percent(10) ? 2 : 1;
  for (const size_t dim : choices.permutation(stride.size())) {
    if (choices.percent(6)) {
      stride[dim] = 0;
      continue;
    }
    stride[dim] = step;
    const int64_t padding = choices.percent(15) ? choices.between(1, 3) : 0;
    step = step * (spec.size[dim] + padding);
  }
  spec.stride = std::move(stride);
}

const Item* new_input(Builder& builder, TensorSpec spec, const Extents& sizes) {
  Choices& choices = builder.choices();
  std::vector<Dynamism> dims;
  for (const Extent& size : sizes) {
    spec.size.push_back(builder.symbol(size.values));
    const bool marked = choices.percent(size.is_constant() && size.unbacked == 0 ? 3 : 15);
    dims.push_back(marked ? choices.pick({Dynamism::dynamic, Dynamism::unbacked, Dynamism::unbacked,
                                          Dynamism::fixed})
                          : Dynamism::automatic);
    // Equalities between two unbacked sizes are the hard ones for a compiler.
    dims.back() = size.unbacked != 0 && choices.percent(50) ? Dynamism::unbacked : dims.back();
    // A 1 is there to be broadcast, which compiled code need not do for an unbacked size.
    dims.back() = size.is_one() ? Dynamism::automatic : dims.back();
  }
  while (!dims.empty() && dims.back() == Dynamism::automatic) {
    dims.pop_back();
  }
  draw_layout(choices, spec);
  spec.conj = is_complex(spec.dtype) && choices.percent(5);
  return builder.add_input(std::move(spec), std::move(dims));
}

const Item* tied(Builder& builder, const Item* item, const Extents& sizes) {
  for (size_t dim = 0; item != nullptr && dim < sizes.size(); ++dim) {
    if (item->unbacked[dim] != sizes[dim].unbacked || sizes[dim].unbacked < 0) {
      Exprs sides{Expr(Form::size, {*item, static_cast<int64_t>(dim)}), sizes[dim].expr};
      if (builder.choices().percent(50)) {
        std::swap(sides[0], sides[1]);
      }
      builder.add("check", {Expr(Form::equal, std::move(sides))});
      builder.tie(*item, dim, std::max({item->unbacked[dim], sizes[dim].unbacked, 0}));
    }
  }
  return item;
}

// Two inputs joined along an unbacked size, which is then a sum.
const Item* joined_inputs(Builder& builder, DType dtype, const Extents& sizes, size_t dim) {
  const int64_t fixed = builder.choices().between(1, std::min<int64_t>(sizes[dim].least(), 3));
  std::array halves{sizes, sizes};
  halves[0][dim] = builder.constant(fixed);
  halves[1][dim].values = mapped(sizes[dim].values, [&](int64_t length) { return length - fixed; });
  Exprs parts;
  for (const Extents& half : halves) {
    const Item* part =
        new_input(builder, {.dtype = dtype, .data = draw_data(builder, dtype)}, half);
    if (part == nullptr) {
      return nullptr;
    }
    parts.push_back(*part);
  }
  return builder.add("cat", {Expr::list(std::move(parts)), static_cast<int64_t>(dim)});
}

// Prefers late items, so that graphs grow deep. It looks a bounded way back to keep long graphs
// linear.
template <typename Suits>
const Item* recent(Builder& builder, const Suits& suits) {
  constexpr size_t horizon = 24;
  const std::deque<Item>& items = builder.items();
  std::vector<const Item*> found;
  for (size_t back = 0; back < std::min(items.size(), horizon); ++back) {
    const Item& item = items[items.size() - 1 - back];
    if (item.is_tensor && suits(item)) {
      found.push_back(&item);
    }
  }
  if (found.empty()) {
    return nullptr;
  }
  return builder.choices().percent(45) ? builder.choices().pick_from(found) : found.front();
}

}  // namespace

bool is_of_kind(DType dtype, Kind kind) {
  switch (kind) {
    case Kind::any:
      return true;
    case Kind::real:
      return !is_complex(dtype);
    case Kind::ordered:
      return !is_complex(dtype) && dtype != DType::boolean;
    case Kind::floating:
      return is_floating(dtype);
    case Kind::inexact:
      return !is_integral(dtype);
    case Kind::spectral:
      return is_floating(dtype) && !is_half(dtype);
    case Kind::complex:
      return is_complex(dtype);
    case Kind::integral:
      return is_integral(dtype);
    case Kind::integer:
      return is_integral(dtype) && dtype != DType::boolean;
    case Kind::boolean:
      return dtype == DType::boolean;
  }
  return false;
}

DType draw_dtype(Builder& builder, Kind kind) {
  const DType usual = builder.style().floating;
  if (is_of_kind(usual, kind) && !builder.choices().percent(20)) {
    return usual;
  }
  std::vector<DType> dtypes{DType::float32, DType::float32, DType::int64,   DType::int64,
                            DType::int64,   DType::int32,   DType::int16,   DType::int8,
                            DType::uint8,   DType::boolean, DType::float64, complex_dtype(usual)};
  std::erase_if(dtypes, [&](DType dtype) { return !is_of_kind(dtype, kind); });
  return builder.choices().pick_from(dtypes);
}

const Item* operand(Builder& builder, Kind kind, size_t lowest_rank, size_t highest_rank) {
  Choices& choices = builder.choices();
  // A case that may raise gets the odd operand of the wrong kind or rank.
  const bool careless = builder.style().invalid && choices.percent(10);
  const Item* found = recent(builder, [&](const Item& item) {
    return (careless || is_of_kind(item.dtype, kind)) && item.rank() >= lowest_rank &&
           item.rank() <= highest_rank;
  });
  if (found != nullptr && !choices.percent(6)) {
    return found;
  }
  const size_t rank = std::clamp(choices.pick<size_t>({2, 1, 2, 2, 3, 3, 3, 4, 4, 0, 1, 5}),
                                 lowest_rank, highest_rank);
  const DType dtype = draw_dtype(builder, kind);
  const Extents sizes = draw_extents(builder, rank);
  return new_input(builder, {.dtype = dtype, .data = draw_data(builder, dtype)}, sizes);
}

const Item* operand_sized(Builder& builder, DType dtype, const Extents& wanted) {
  Extents sizes = wanted;
  if (builder.style().invalid && !sizes.empty() && builder.choices().percent(8)) {
    Extent& size = sizes[builder.choices().below(sizes.size())];
    size = size.unbacked == 0 ? builder.constant(size.most() + 1) : size;
  }
  const Item* found = recent(builder, [&](const Item& item) {
    return item.dtype == dtype && item.rank() == sizes.size() &&
           std::ranges::equal(
               builder.extents(item), sizes, [](const Extent& own, const Extent& size) {
                 return own.values == size.values && (own.is_one() || !size.is_one());
               });
  });
  if (found == nullptr || builder.choices().percent(40)) {
    const auto is_unbacked = [](const Extent& size) { return size.unbacked != 0; };
    const size_t dim = std::ranges::find_if(sizes, is_unbacked) - sizes.begin();
    const bool joins = std::ranges::count_if(sizes, is_unbacked) == 1 && sizes[dim].least() > 0 &&
                       builder.choices().percent(25);
    found = joins ? joined_inputs(builder, dtype, sizes, dim)
                  : new_input(builder, {.dtype = dtype, .data = draw_data(builder, dtype)}, sizes);
  }
  return tied(builder, found, sizes);
}

Extents broadcastable(Builder& builder, Extents sizes) {
  Choices& choices = builder.choices();
  if (choices.percent(35)) {
    sizes.erase(sizes.begin(), sizes.begin() + choices.between(0, std::ssize(sizes)));
    for (Extent& size : sizes) {
      size = choices.percent(30) ? builder.constant(1) : size;
    }
  }
  return sizes;
}

const Item* mask_for(Builder& builder, const Item& like) {
  if (is_of_kind(like.dtype, Kind::ordered) && builder.choices().percent(50)) {
    const std::string_view op = builder.choices().pick({"gt.Scalar", "lt.Scalar", "ge.Scalar"});
    return builder.add(op, {like, builder.choices().pick<Expr>({0, 1, 0.5, -1})});
  }
  return operand_sized(builder, DType::boolean, broadcastable(builder, builder.extents(like)));
}

const Item* integer_input(Builder& builder, const Extents& sizes, int64_t lowest,
                          const Extent& highest) {
  const Ints tops = mapped(highest.values, [&](int64_t top) { return std::max(top, lowest); });
  const Data data{
      .fill = Fill::integers, .range = {lowest, builder.symbol(tops)}, .seed = draw_seed(builder)};
  return tied(builder, new_input(builder, {.dtype = DType::int64, .data = data}, sizes), sizes);
}

Extent draw_extent(Builder& builder, int64_t most) {
  Choices& choices = builder.choices();
  const auto draw = [&]() -> int64_t {
    if (builder.style().empty_sizes && choices.percent(15)) {
      return 0;
    }
    const int64_t wide = choices.pick({7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65});
    return std::min(
        wide <= most && choices.percent(25) ? wide : choices.pick({2, 3, 4, 1, 2, 3, 4, 5, 6}),
        most);
  };
  Extent extent = builder.constant(draw());
  if (choices.percent(35)) {
    std::ranges::generate(extent.values, draw);
    extent.expr = builder.symbol(extent.values);
  }
  return extent;
}

Extents draw_extents(Builder& builder, size_t rank) {
  // Well below the limit on one tensor, so that operators have room to grow it.
  int64_t room = builder.options().most_elements / 8;
  Extents sizes(rank);
  for (const size_t dim : builder.choices().permutation(rank)) {
    sizes[dim] = draw_extent(builder, std::max<int64_t>(room / 2, 2));
    room /= std::max<int64_t>(sizes[dim].most(), 1);
  }
  return sizes;
}

Expr draw_scalar(Builder& builder, DType dtype) {
  Choices& choices = builder.choices();
  if (choices.percent(10)) {
    return draw_extent(builder, 8).expr;
  }
  if (choices.percent(is_integral(dtype) ? 15 : 60)) {
    return builder.style().exact_data ? choices.pick({2.0, 0.5, -1.5, 0.25, 1.0, 0.0})
                                      : choices.pick({2.0, 0.5, -1.5, 0.1, 0.7, 3.3, 1.0});
  }
  return choices.percent(dtype == DType::boolean ? 60 : 2)
             ? Expr(choices.percent(50))
             : Expr(choices.pick({2, 1, 3, -1, 0, -2, 7}));
}

int64_t draw_dim(Builder& builder, size_t rank) {
  const int64_t count = std::max<int64_t>(static_cast<int64_t>(rank), 1);
  const int64_t dim = builder.choices().between(0, count - 1);
  return builder.choices().percent(30) ? dim - count : dim;
}

Ints draw_dims(Builder& builder, size_t rank, size_t most) {
  Choices& choices = builder.choices();
  const size_t count = std::max<size_t>(rank, 1);
  std::vector<size_t> dims = choices.permutation(count);
  dims.resize(1 + choices.below(std::min(count, most)));
  const size_t shift = choices.percent(25) ? count : 0;
  return mapped(dims, [&](size_t dim) { return static_cast<int64_t>(dim - shift); });
}

size_t from_front(int64_t dim, size_t rank) {
  return dim < 0 ? dim + rank : dim;
}

Expr list_of(const Extents& extents) {
  return Expr::list(mapped(extents, &Extent::expr));
}

}  // namespace skew
