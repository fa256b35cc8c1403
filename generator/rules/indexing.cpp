// Reading and writing by index.
#include <array>

#include "base/algorithm.h"
#include "generator/rules/rules.h"

namespace skew {
namespace {

// A tensor and one of its dimensions.
struct Axis {
  const Item* x = nullptr;
  int64_t dim = 0;
  size_t along = 0;  // The same, counted from the front.
  Extents sizes;

  const Extent& length() const { return sizes[along]; }
  Extents with_length(Extent other) const {
    Extents changed = sizes;
    changed[along] = std::move(other);
    return changed;
  }
};

template <void (*Propose)(Builder&, const Operator&, const Axis&), Kind Of = Kind::real>
void on_axis(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Of, 1)) {
    const int64_t dim = draw_dim(builder, x->rank());
    Propose(builder, op, {x, dim, from_front(dim, x->rank()), builder.extents(*x)});
  }
}

void read_along(Builder& builder, const Operator& op, const Axis& axis) {
  const Extent count = draw_extent(builder, 9);
  const Extents sizes = op.name.starts_with("index") ? Extents{count} : axis.with_length(count);
  if (const Item* index = index_input(builder, sizes, axis.length(), Wraps::no)) {
    add_by_schema(builder, op, *axis.x,
                  {{"dim", axis.dim}, {op.position_of("index") ? "index" : "indices", *index}});
  }
}

// Where duplicates would leave the result open, there are none.
void write_along(Builder& builder, const Operator& op, const Axis& axis) {
  const bool whole_slices = op.name.starts_with("index");
  const Item* index = nullptr;
  Extents sizes;
  if (op.traits.hazard == Hazard::scatters) {
    const int64_t length = axis.length().least();
    sizes = axis.with_length(
        builder.constant(builder.choices().between(1, std::min<int64_t>(length, 4))));
    index = whole_slices
                ? distinct_indices(builder, {sizes[axis.along].least()}, 0, length)
                : distinct_indices(builder, mapped(sizes, &Extent::least), axis.along, length);
  } else {
    sizes = axis.with_length(draw_extent(builder, 9));
    index = index_input(builder, whole_slices ? Extents{sizes[axis.along]} : sizes, axis.length(),
                        Wraps::no);
  }
  if (index == nullptr) {
    return;
  }
  NamedArguments given{{"dim", axis.dim}, {"index", *index}};
  if (const Parameter& last = op.parameters[3]; last.type.base == BaseType::tensor) {
    const Item* source = operand_sized(builder, axis.x->dtype, sizes);
    if (source == nullptr) {
      return;
    }
    given.emplace_back(last.name, *source);
  }
  add_by_schema(builder, op, *axis.x, std::move(given));
}

// x[:, i], or x[:, i, j].
void subscript(Builder& builder, const Operator& op, const Axis& axis) {
  Choices& choices = builder.choices();
  Extents sizes{draw_extent(builder, 9)};
  if (choices.percent(30)) {
    sizes.push_back(draw_extent(builder, 4));
  }
  Exprs indices(axis.along);
  for (size_t dim = axis.along; dim < axis.sizes.size(); ++dim) {
    const bool indexed = dim == axis.along || choices.percent(25);
    const Item* index =
        indexed ? index_input(builder, sizes, axis.sizes[dim], Wraps::yes) : nullptr;
    indices.push_back(index != nullptr ? Expr(*index) : Expr());
  }
  while (!indices.empty() && indices.back().is_none()) {
    indices.pop_back();
  }
  if (!indices.empty()) {
    builder.add(op, {*axis.x, Expr::list(std::move(indices))});
  }
}

void put_rows(Builder& builder, const Operator& op) {
  Choices& choices = builder.choices();
  const Item* x = operand(builder, Kind::real, 1);
  if (x == nullptr) {
    return;
  }
  Extents sizes = builder.extents(*x);
  const bool accumulates = choices.percent(40);
  const Item* index = nullptr;
  if (choices.percent(30)) {
    index = operand_sized(builder, DType::boolean, sizes);
    sizes.clear();
  } else {
    const Extent length = sizes[0];
    sizes[0] = builder.constant(choices.between(1, std::min<int64_t>(length.least(), 4)));
    index = accumulates ? index_input(builder, {sizes[0]}, length, Wraps::yes)
                        : distinct_indices(builder, {sizes[0].least()}, 0, length.least());
  }
  if (const Item* values = index != nullptr
                               ? operand_sized(builder, x->dtype, broadcastable(builder, sizes))
                               : nullptr) {
    builder.add(op, {*x, Expr::list(Exprs{*index}), *values, accumulates});
  }
}

void take(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real, 1);
  const std::optional<Extent> count =
      x != nullptr ? builder.measure(Expr(Form::numel, {*x})) : std::nullopt;
  if (!count) {
    return;
  }
  const Extents sizes = draw_extents(builder, builder.choices().below(3));
  if (const Item* index = index_input(builder, sizes, *count, Wraps::yes)) {
    builder.add(op, {*x, *index});
  }
}

void put(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real);
  const std::optional<Extent> room =
      x != nullptr ? builder.measure(Expr(Form::numel, {*x})) : std::nullopt;
  if (!room) {
    return;
  }
  const bool accumulates = builder.choices().percent(50);
  const int64_t count = builder.choices().between(1, std::min<int64_t>(room->least(), 4));
  const Extents sizes{builder.constant(count)};
  const Item* index = accumulates ? index_input(builder, sizes, *room, Wraps::yes)
                                  : distinct_indices(builder, {count}, 0, room->least());
  if (const Item* source = index != nullptr ? operand_sized(builder, x->dtype, sizes) : nullptr) {
    builder.add(op, {*x, *index, *source, accumulates});
  }
}

void look_up(Builder& builder, const Operator& op) {
  const Item* table = operand(builder, Kind::floating, 2, 2);
  const Extents sizes = draw_extents(builder, builder.choices().pick({1, 2, 0}));
  if (const Item* index = table != nullptr
                              ? index_input(builder, sizes, builder.extent(*table, 0), Wraps::no)
                              : nullptr) {
    add_by_schema(builder, op, *table, {{"indices", *index}});
  }
}

void first_nonzeros(Builder& builder, const Operator& op) {
  if (const Item* x = operand(builder, Kind::real)) {
    add_by_schema(builder, op, *x, {{"size", draw_extent(builder, 9).expr}});
  }
}

void one_hot(Builder& builder, const Operator& op) {
  const Extent classes = draw_extent(builder, 9);
  const Extents sizes = draw_extents(builder, builder.choices().below(3));
  if (const Item* index = index_input(builder, sizes, classes, Wraps::no)) {
    builder.add(op, {*index, classes.expr});
  }
}

void fill_by_mask(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::real);
  if (const Item* mask = x != nullptr ? mask_for(builder, *x) : nullptr) {
    add_by_schema(builder, op, *x, {{"mask", *mask}});
  }
}

// The scatter of a view takes that view's arguments, and a source of its sizes.
template <std::span<const Rule> (*Views)()>
void scatter_through_view(Builder& builder, const Operator& op) {
  const std::string_view name = std::string_view(op.name).substr(0, op.name.rfind('_'));
  const auto rule = std::ranges::find_if(
      Views(), [&](const Rule& view) { return view.op.substr(0, view.op.find('.')) == name; });
  const size_t before = builder.nodes().size();
  rule->propose(builder, operator_named(rule->op));
  if (builder.nodes().size() == before || builder.nodes().back().op->name != name ||
      !builder.can_retract()) {
    return;
  }
  const Item view = builder.items().back();
  const Extents sizes = backed_extents(builder, view);
  if (sizes.size() == view.rank()) {
    Exprs arguments = builder.retract().arguments;
    if (const Item* source = operand_sized(builder, view.dtype, sizes)) {
      insert_at(arguments, 1, *source);
      builder.add(op, std::move(arguments));
    }
  }
}

void search(Builder& builder, const Operator& op) {
  const Item* x = operand(builder, Kind::ordered);
  const Item* edges =
      x != nullptr ? operand_sized(builder, x->dtype, {draw_extent(builder, 9)}) : nullptr;
  edges = edges != nullptr ? builder.add("sort.stable", {*edges}, {{"stable", true}}) : nullptr;
  if (edges != nullptr) {
    add_by_schema(
        builder, op, *x,
        {{"self", *x}, {op.name == "bucketize" ? "boundaries" : "sorted_sequence", *edges}});
  }
}

constexpr auto indexing_table = std::to_array<Rule>({
    {"index_select", on_axis<read_along>},
    {"index_select", on_axis<read_along>},
    {"gather", on_axis<read_along>},
    {"gather", on_axis<read_along>},
    {"take_along_dim", on_axis<read_along>},
    {"index.Tensor", on_axis<subscript>},
    {"index.Tensor", on_axis<subscript>},
    {"scatter.src", on_axis<write_along>},
    {"scatter.value", on_axis<write_along>},
    {"scatter_add", on_axis<write_along>},
    {"scatter_reduce.two", on_axis<write_along>},
    {"index_add", on_axis<write_along>},
    {"index_copy", on_axis<write_along>},
    {"index_fill.int_Scalar", on_axis<write_along>},
    {"index_reduce", on_axis<write_along, Kind::floating>},
    {"index_put", put_rows},
    {"index_put", put_rows},
    {"take", take},
    {"put", put},
    {"nonzero_static", first_nonzeros},
    {"embedding", look_up},
    {"embedding", look_up},
    {"one_hot", one_hot},
    {"masked_scatter", fill_by_mask},
    {"slice_scatter", scatter_through_view<view_rules>},
    {"select_scatter", scatter_through_view<view_rules>},
    {"diagonal_scatter", scatter_through_view<view_rules>},
    {"as_strided_scatter", scatter_through_view<strided_rules>},
    {"searchsorted.Tensor", search},
    {"bucketize.Tensor", search},
});

}  // namespace

std::span<const Rule> indexing_rules() {
  return indexing_table;
}

}  // namespace skew
