#include "generator/operands.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "generator/inputs.h"
#include "generator/numbers.h"
#include "graph/value/strides.h"

namespace skew {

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

namespace {

// Two inputs joined along an unbacked size, which is then a sum.
const Item* joined_inputs(Builder& builder, DType dtype, const Extents& sizes, size_t dim) {
  const int64_t fixed = builder.choices().between(1, std::min<int64_t>(sizes[dim].least(), 3));
  std::array halves{sizes, sizes};
  halves[0][dim] = builder.constant(fixed);
  halves[1][dim].values = mapped(sizes[dim].values, [&](int64_t length) { return length - fixed; });
  Exprs parts;
  for (const Extents& half : halves) {
    const Item* part = new_input(builder, dtype, half);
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
  for (size_t back = 0; back + builder.first_in_reach() < items.size() && back < horizon; ++back) {
    const Item& item = items[items.size() - 1 - back];
    if (item.is_operand() && suits(item)) {
      found.push_back(&item);
    }
  }
  // Else all that follows the first reduction would be small.
  if (builder.has(Feature::huge_sizes) && !builder.wants_latest() &&
      builder.choices().percent(85)) {
    std::erase_if(found, [&](const Item* item) {
      return builder.tensor_of(*item, 0).numel() < builder.most_elements() / 4;
    });
  }
  if (found.empty()) {
    return nullptr;
  }
  return !builder.wants_latest() && builder.choices().percent(45)
             ? builder.choices().pick_from(found)
             : found.front();
}

// An input or, where compilers would fold it, a constant.
const Item* new_operand(Builder& builder, DType dtype, const Extents& sizes) {
  Choices& choices = builder.choices();
  const auto is_backed = [](const Extent& size) { return size.unbacked == 0; };
  // A constant keeps its dtype when the inputs change theirs.
  if (builder.has(Feature::constants) && !builder.has(Feature::changing_dtypes) &&
      std::ranges::all_of(sizes, is_backed) && choices.percent(25)) {
    const NamedArguments named{{"dtype", dtype}};
    return choices.percent(50)
               ? builder.add(choices.pick({"ones", "zeros"}), {list_of(sizes)}, named)
               : builder.add("full", {list_of(sizes), draw_scalar(builder, dtype)}, named);
  }
  return new_input(builder, dtype, sizes);
}

// One of a recent tensor's backed sizes.
std::optional<Extent> known_extent(Builder& builder) {
  const Item* item = recent(builder, [](const Item& other) { return other.rank() > 0; });
  const Extents sizes = item != nullptr ? backed_extents(builder, *item) : Extents();
  return sizes.empty() ? std::nullopt : std::optional(builder.choices().pick_from(sizes));
}

// One long side, and others of any length, that together nearly fill the room.
Extents huge_extents(Builder& builder, size_t rank) {
  Choices& choices = builder.choices();
  int64_t room = builder.most_elements();
  Extents sizes(rank);
  for (const size_t dim : choices.permutation(rank)) {
    const int64_t side = choices.pick({2, 3, 8, 17, 64, 129, 256, 1000, 4099});
    const int64_t length = --rank == 0 ? room - choices.pick({0, 0, 1, 3}) : side;
    sizes[dim] = builder.constant(std::clamp<int64_t>(length, 1, room));
    room /= sizes[dim].most();
  }
  return sizes;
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
  const DType usual = builder.floating();
  if (builder.has(Feature::complex_numbers) && is_of_kind(DType::complex64, kind) &&
      builder.choices().percent(70)) {
    return complex_dtype(usual);
  }
  if (is_of_kind(usual, kind) && !(builder.has(Feature::mixed_dtypes) &&
                                   builder.choices().percent(builder.varies_dtypes() ? 55 : 30))) {
    return usual;
  }
  std::vector<DType> dtypes{DType::float32,
                            DType::float32,
                            DType::int64,
                            DType::int64,
                            DType::int64,
                            DType::int32,
                            DType::int16,
                            DType::int8,
                            DType::uint8,
                            DType::boolean,
                            DType::float64,
                            complex_dtype(usual),
                            builder.choices().pick({DType::float16, DType::bfloat16})};
  if (builder.varies_dtypes()) {
    sort_unique(dtypes);
  }
  std::erase_if(dtypes, [&](DType dtype) { return !is_of_kind(dtype, kind); });
  return builder.choices().pick_from(dtypes);
}

const Item* operand(Builder& builder, Kind kind, size_t lowest_wanted, size_t highest_wanted) {
  Choices& choices = builder.choices();
  // A case that may raise gets the odd operand of the wrong kind or rank.
  const bool careless = builder.errs(10);
  const Item* found = recent(builder, [&](const Item& item) {
    return (careless || is_of_kind(item.dtype, kind)) && item.rank() >= lowest_wanted &&
           item.rank() <= highest_wanted;
  });
  if (found != nullptr && (builder.wants_latest() || !choices.percent(6))) {
    return found;
  }
  size_t rank = builder.has(Feature::low_ranks)
                    ? choices.pick<size_t>({0, 0, 1})
                    : choices.pick<size_t>({2, 1, 2, 2, 3, 3, 3, 4, 4, 0, 1, 5});
  rank = builder.has(Feature::huge_sizes) ? std::clamp<size_t>(rank, 1, 3) : rank;
  const DType dtype = draw_dtype(builder, careless ? Kind::any : kind);
  return new_operand(builder, dtype,
                     draw_extents(builder, std::clamp(rank, lowest_wanted, highest_wanted)));
}

const Item* operand_sized(Builder& builder, DType dtype, const Extents& wanted) {
  Extents sizes = wanted;
  if (!sizes.empty() && builder.errs(20)) {
    Extent& size = sizes[builder.choices().below(sizes.size())];
    size =
        size.unbacked == 0
            ? builder.constant(size.is_one() || builder.choices().percent(60) ? size.most() + 1 : 1)
            : size;
  } else if (builder.errs(10)) {
    dtype = builder.choices().pick({DType::float64, DType::float16, DType::int64, DType::boolean});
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
    found = joins ? joined_inputs(builder, dtype, sizes, dim) : new_operand(builder, dtype, sizes);
  }
  return tied(builder, found, sizes);
}

Extents broadcastable(Builder& builder, Extents sizes) {
  Choices& choices = builder.choices();
  // These do broadcast with `sizes`, but to something larger, which many operators forbid.
  if (builder.errs(35)) {
    const Extent wider = builder.constant(choices.pick({2, 3}));
    if (const auto unit = std::ranges::find_if(sizes, &Extent::is_one); unit != sizes.end()) {
      *unit = wider;
    } else {
      insert_at(sizes, 0, wider);
    }
  } else if (choices.percent(35)) {
    sizes.erase(sizes.begin(), sizes.begin() + choices.between(0, std::ssize(sizes)));
    for (Extent& size : sizes) {
      size = choices.percent(30) ? builder.constant(1) : size;
    }
  }
  return sizes;
}

Extents backed_extents(Builder& builder, const Item& item) {
  if (std::ranges::any_of(item.unbacked, std::identity())) {
    return {};
  }
  return mapped(builder.extents(item), [&](const Extent& size) {
    return Extent{builder.symbol(size.values), size.values};
  });
}

const Item* mask_for(Builder& builder, const Item& like) {
  if (is_of_kind(like.dtype, Kind::ordered) && builder.choices().percent(50)) {
    const std::string_view op = builder.choices().pick({"gt.Scalar", "lt.Scalar", "ge.Scalar"});
    return builder.add(op, {like, builder.choices().pick<Expr>({0, 1, 0.5, -1})});
  }
  return operand_sized(builder, DType::boolean, broadcastable(builder, builder.extents(like)));
}

const Item* integer_input(Builder& builder, const Extents& sizes, int64_t lowest,
                          const Extent& highest, DType dtype) {
  const Ints tops = mapped(highest.values, [&](int64_t top) { return std::max(top, lowest); });
  const Data data{
      .fill = Fill::integers, .range = {lowest, builder.symbol(tops)}, .seed = draw_seed(builder)};
  return tied(builder, new_input(builder, dtype, sizes, data), sizes);
}

const Item* index_input(Builder& builder, const Extents& sizes, Extent length, Wraps wraps) {
  Choices& choices = builder.choices();
  int64_t lowest = wraps == Wraps::yes && choices.percent(40) ? -length.least() : 0;
  int64_t beyond = 0;
  if (builder.errs(60)) {
    const bool below = choices.percent(50);
    lowest = below ? -length.least() - (wraps == Wraps::yes ? 2 : 0) : lowest;
    beyond = below ? 0 : 1;
  }
  for (int64_t& value : length.values) {
    value += beyond - 1;
  }
  return integer_input(builder, sizes, lowest, length,
                       choices.percent(10) ? DType::int32 : DType::int64);
}

const Item* distinct_indices(Builder& builder, const Ints& sizes, size_t dim, int64_t length) {
  constexpr int64_t most_written_out = 200;
  const int64_t count = element_count(sizes);
  if (sizes[dim] > length || count == 0 || count > most_written_out) {
    return nullptr;
  }
  const int64_t inner = element_count(IntSpan(sizes).subspan(dim + 1));
  const std::vector<size_t> order = builder.choices().permutation(length);
  const int64_t beyond = builder.errs(50) ? builder.choices().pick({1, -1}) : 0;
  Data data{.fill = Fill::values};
  for (int64_t i = 0; i < count; ++i) {
    const int64_t line = (i / (inner * sizes[dim])) + (i % inner);
    data.values.emplace_back(
        static_cast<int64_t>(order[((i / inner % sizes[dim]) + line) % length]) + beyond);
  }
  return new_input(builder, DType::int64,
                   mapped(sizes, [&](int64_t size) { return builder.constant(size); }), data);
}

Extent draw_extent(Builder& builder, int64_t most) {
  Choices& choices = builder.choices();
  if (builder.has(Feature::equal_sizes) && choices.percent(70)) {
    if (std::optional<Extent> known = known_extent(builder); known && known->most() <= most) {
      return std::move(*known);
    }
  }
  const auto draw = [&]() -> int64_t {
    if (builder.has(Feature::empty_sizes) && choices.percent(15)) {
      return 0;
    }
    if (builder.has(Feature::large_sizes) && most > 100 && choices.percent(70)) {
      return std::min<int64_t>(choices.pick({100, 127, 129, 257, 513, 1025, 4099, 8200}), most);
    }
    if (builder.has(Feature::unit_sizes) && choices.percent(55)) {
      return 1;
    }
    if (builder.has(Feature::vector_sizes) && most >= 8 && choices.percent(80)) {
      return std::min<int64_t>(choices.pick({8, 16, 17, 9, 16, 19}), most);
    }
    const int64_t wide = choices.pick({7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65});
    return std::min(
        wide <= most && choices.percent(25) ? wide : choices.pick({2, 3, 4, 1, 2, 3, 4, 5, 6}),
        most);
  };
  Extent extent = builder.constant(draw());
  if (builder.has(Feature::changing_sizes) && choices.percent(45)) {
    std::ranges::generate(extent.values, draw);
    extent.expr = builder.symbol(extent.values);
  }
  return extent;
}

Extents draw_extents(Builder& builder, size_t rank) {
  if (builder.has(Feature::huge_sizes)) {
    return huge_extents(builder, rank);
  }
  // Well below the limit on one tensor, so that operators have room to grow it.
  int64_t room = builder.most_elements() / (builder.has(Feature::large_sizes) ? 3 : 8);
  Extents sizes(rank);
  const Extent* previous = nullptr;
  for (const size_t dim : builder.choices().permutation(rank)) {
    const bool repeats = previous != nullptr && previous->most() <= room &&
                         builder.choices().percent(builder.has(Feature::equal_sizes) ? 80 : 10);
    sizes[dim] = repeats ? *previous : draw_extent(builder, std::max<int64_t>(room / 2, 2));
    previous = &sizes[dim];
    room /= std::max<int64_t>(sizes[dim].most(), 1);
  }
  return sizes;
}

int64_t draw_dim(Builder& builder, size_t rank) {
  const int64_t count = std::max<int64_t>(static_cast<int64_t>(rank), 1);
  if (builder.errs(4)) {
    return builder.choices().pick({count, -count - 1});
  }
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
  return floor_modulo(dim, std::max<int64_t>(static_cast<int64_t>(rank), 1));
}

Expr list_of(const Extents& extents) {
  return Expr::list(mapped(extents, &Extent::expr));
}

}  // namespace skew
