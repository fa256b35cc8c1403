// Twins, which a cache's key must tell apart, and programs that are saved and loaded.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/programs/edits.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// A tensor that is written out in the program, with one element that differs.
bool differ_in_a_literal(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_floating(place);
  if (name.empty()) {
    return false;
  }
  // Compilers put the shortest into their code, and keep the others as data.
  const int64_t length = choices.pick({3, 12, 40});
  Input table{.name = draft.fresh("x"), .spec = {.size = {length}, .data = {.fill = Fill::values}}};
  for (int64_t i = 0; i < length; ++i) {
    table.spec.data.values.emplace_back(static_cast<double>(choices.between(-8, 8)) / 4);
  }
  TensorSpec& other = test.calls.back().inputs[table.name] = table.spec;
  other.data.values[choices.below(length)] = 2.5;
  test.homes[table.name] = Home::literal;
  test.inputs.push_back(table);
  Lines add(draft);
  const Expr product =
      add("mul.Tensor", {Expr::named(table.name), add("mean", {Expr::named(name)})});
  draft.feed(place, add.nodes(), {}, {product});
  return true;
}

bool differ_in_a_number(Draft& draft) {
  const auto [first, other] = draft.choices().pick<std::pair<Value, Value>>(
      {{2, 3}, {0.5, 0.25}, {-1, -2}, {2, 2.0}, {1.5, 1.5078125}, {1, true}});
  const Expr number = draft.differing(draft.test().calls.size() - 1, first, other);
  return compute_with(draft, number, draft.draw_place());
}

bool differ_in_a_layout(Draft& draft) {
  Case& test = draft.test();
  const size_t index = draft.choices().below(test.inputs.size());
  const Placement placement = place_inputs(test, test.calls.back()).at(index);
  TensorSpec spec = *placement.spec;
  if (spec.data.fill == Fill::values || !spec.alias.empty()) {
    return false;
  }
  if (draft.choices().percent(25)) {
    spec.offset = placement.offset + 1;
  } else {
    Ints stride = dense_strides(placement.size, draft.choices().permutation(placement.size.size()));
    if (same_significant_strides(placement.size, stride, placement.stride)) {
      stride = mapped(stride, [](int64_t step) { return 2 * step; });
    }
    spec.stride = Expr::list(stride).operands;
  }
  test.calls.back().inputs[test.inputs[index].name] = std::move(spec);
  return true;
}

// The dtype of all tensors of one, or whether they require grad.
bool differ_in_a_kind(Draft& draft) {
  Case& test = draft.test();
  Call& twin = test.calls.back();
  const DType from = twin.spec_of(draft.choices().pick_from(test.inputs)).dtype;
  const DType to =
      is_floating(from)
          ? draft.choices().pick({DType::float64, DType::bfloat16, DType::float16, DType::float32})
          : draft.choices().pick({DType::int32, DType::int64});
  for (const Input& input : test.inputs) {
    if (TensorSpec spec = twin.spec_of(input); spec.dtype == from && !is_complex(from)) {
      spec.requires_grad = to == from && is_floating(to) ? !spec.requires_grad : spec.requires_grad;
      spec.dtype = to;
      if (spec != twin.spec_of(input)) {
        twin.inputs[input.name] = std::move(spec);
      }
    }
  }
  return twin.inputs != test.calls[0].inputs;
}

enum class Difference : uint8_t { number, literal, mode, layout, kind, sizes };

// The twin is the first call again, or for other sizes the `second` that the case had.
bool add_twin(Draft& draft, Difference difference, const Call& second) {
  Case& test = draft.test();
  Call& twin = test.calls.emplace_back(Call(test.calls.front()));
  twin.after = draft.choices().pick({Interlude::reset, Interlude::restart});
  switch (difference) {
    case Difference::number:
      return differ_in_a_number(draft);
    case Difference::literal:
      return differ_in_a_literal(draft);
    case Difference::mode:
      return change_mode(draft, test.calls.size() - 1);
    case Difference::layout:
      return !test.inputs.empty() && differ_in_a_layout(draft);
    case Difference::kind:
      return !test.inputs.empty() && differ_in_a_kind(draft);
    default:
      for (const auto& [name, value] : second.symbols) {
        twin.symbols[name] = value;
      }
      return true;
  }
}

bool add_export(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  Call& call = test.calls.emplace_back(Call(test.calls.front()));
  call.exported = true;
  for (Input& input : test.inputs) {
    input.dims.clear();
    const bool stays = input.role == Role::constant || &input == test.inputs.data();
    if (!stays && !test.homes.contains(input.name) && choices.percent(70)) {
      test.homes[input.name] = input.role == Role::argument
                                   ? choices.pick({Home::buffer, Home::buffer, Home::attribute})
                                   : Home::attribute;
    }
  }
  return !contains(operator_names(test.graph), "boundary");
}

}  // namespace

void add_caches(Draft& draft) {
  Choices& choices = draft.choices();
  const Call second = draft.test().calls.back();
  draft.attempt([&] {
    draft.test().calls.resize(1);
    return true;
  });
  std::vector<size_t> differences = choices.permutation(static_cast<size_t>(Difference::sizes) + 1);
  differences.resize(choices.pick({3, 4, 5}));
  for (const size_t difference : differences) {
    draft.attempt([&] { return add_twin(draft, static_cast<Difference>(difference), second); });
  }
  if (choices.percent(70)) {
    draft.attempt([&] { return add_export(draft); });
  }
}

}  // namespace skew
