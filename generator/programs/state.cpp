// Variables that live outside the program, and what changes them. A missing guard shows only in a
// call in which nothing else has changed, so each variable changes by itself.
#include <algorithm>

#include "base/algorithm.h"
#include "generator/programs/edits.h"

namespace skew {
namespace {

Home draw_home(Draft& draft, const std::string& variable, bool assignable) {
  const Content content = content_of(draft.test(), variable);
  std::vector<Home> homes;
  for (size_t i = 0; i < home_names.names.size(); ++i) {
    const auto home = static_cast<Home>(i);
    if (can_hold(home, content) && home != Home::literal && (!assignable || is_assignable(home))) {
      // The homes that real modules use, and those that only this kind of value can have.
      const bool is_usual = home == Home::attribute || !can_hold(home, Content::parameter);
      homes.insert(homes.end(), is_usual ? 3 : 1, home);
    }
  }
  return draft.choices().pick_from(homes);
}

void house(Draft& draft, const Expr& variable, bool assignable = false) {
  draft.test().homes[variable.name()] = draw_home(draft, variable.name(), assignable);
}

Expr changing_number(Draft& draft) {
  Choices& choices = draft.choices();
  const int64_t first = choices.pick({2, 1, 0, 3, -1});
  const int64_t other = first + choices.pick({1, 2, 5});
  switch (choices.below(4)) {
    case 0:
    case 1:
      return draft.changing(first, other);
    case 2:
      return draft.changing(static_cast<double>(first) / 4, static_cast<double>(other) / 4);
    default:
      return draft.changing(first, static_cast<double>(choices.pick({first, other})));
  }
}

bool add_variable(Draft& draft) {
  Choices& choices = draft.choices();
  const size_t kind = choices.below(5);
  if (kind < 2) {
    const bool first = choices.percent(35);
    const Expr flag = draft.changing(first, !first);
    house(draft, flag);
    return branch_on(draft, flag);
  }
  if (kind == 2) {
    const int64_t first = choices.pick({1, 2, 0});
    const Expr count = draft.changing(first, first + 1);
    house(draft, count);
    return choices.percent(50) ? loop_over(draft, count)
                               : compute_with(draft, count, draft.draw_place());
  }
  const Expr number = changing_number(draft);
  house(draft, number);
  return compute_with(draft, number, draft.draw_place());
}

// A counter that the program steps, or a tensor that it leaves for the next call.
bool add_assignment(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  const size_t place = draft.draw_place();
  Lines add(draft);
  if (choices.percent(50) || test.inputs.empty()) {
    const Expr counter = draft.differing(0, 2, choices.pick({2, 2, 0}));
    house(draft, counter, true);
    const Expr stepped = add("assign.Scalar", {counter, counter + 1});
    if (choices.percent(25)) {
      add.add("boundary", {}, 0);
    }
    draft.replace({place, place}, add.nodes());
    return compute_with(draft, stepped, place + add.nodes().size());
  }
  const Input input = choices.pick_from(test.inputs);
  const std::string value = draft.draw_tensor(place);
  if (input.role != Role::argument || value.empty()) {
    return false;
  }
  house(draft, Expr::named(input.name), true);
  const Expr made =
      choices.percent(70) ? add.varied(Expr::named(value), value) : Expr::named(value);
  const Expr stored = add("assign.Tensor", {Expr::named(input.name), made});
  draft.feed(place, add.nodes(), {}, {add.varied(stored, value)});
  return true;
}

bool house_the_rest(Draft& draft) {
  Choices& choices = draft.choices();
  Case& test = draft.test();
  for (const std::string& symbol : scalar_arguments(test)) {
    if (!test.homes.contains(symbol) && choices.percent(50)) {
      house(draft, Expr::named(symbol));
    }
  }
  for (Input& input : test.inputs) {
    input.kept = choices.percent(30);
    if (input.role != Role::constant && !test.homes.contains(input.name) && choices.percent(55)) {
      const bool is_weight = is_floating(input.spec.dtype) && choices.percent(35);
      input.role = is_weight ? Role::parameter : input.role;
      input.dims.clear();
      house(draft, Expr::named(input.name));
    }
  }
  return true;
}

}  // namespace

bool compute_with(Draft& draft, const Expr& number, size_t place) {
  Choices& choices = draft.choices();
  const std::string name = draft.draw_floating(place);
  Lines add(draft);
  if (name.empty() || choices.percent(10)) {
    const Expr filled = add("full", {Expr::list(Exprs{2}), number});
    draft.feed(place, add.nodes(), {}, {filled});
    return true;
  }
  const Expr x = Expr::named(name);
  const Expr result =
      choices.percent(20)
          ? add("add.Tensor", {x, x}, {{"alpha", number}})
          : add(choices.pick({"mul.Tensor", "add.Tensor", "sub.Tensor", "clamp_min"}), {x, number});
  draft.feed(place, add.nodes(), {name}, {result});
  return true;
}

bool change_mode(Draft& draft, size_t call) {
  Case& test = draft.test();
  Call& changed = test.calls[call];
  const size_t place = draft.draw_place();
  const std::string name = draft.draw_floating(place);
  Lines add(draft);
  switch (draft.choices().below(3)) {
    case 0: {
      changed.modes.default_dtype = DType::float64;
      const Expr thirds = add("div.Tensor", {add("arange", {3}), 3});
      draft.feed(place, add.nodes(), {}, {thirds});
      return true;
    }
    case 1: {
      if (name.empty()) {
        return false;
      }
      changed.modes.autocast = DType::bfloat16;
      const Expr row = add("reshape", {Expr::named(name), Expr::list(Exprs{1, -1})});
      const Expr product = add("linear", {row, row});
      draft.feed(place, add.nodes(), {}, {product});
      return true;
    }
    default:
      changed.grad = !changed.grad;
      changed.backward = false;
      changed.training = {};
      return std::ranges::any_of(test.inputs,
                                 [](const Input& input) { return input.spec.requires_grad; });
  }
}

void add_state(Draft& draft) {
  Choices& choices = draft.choices();
  const size_t variables = choices.pick<size_t>({2, 3, 3, 4});
  const bool changes_mode = choices.percent(40);
  draft.have_calls(1 + variables + (changes_mode ? 1 : 0));
  for (size_t i = 0; i < variables; ++i) {
    draft.attempt([&] { return add_variable(draft); });
  }
  if (changes_mode) {
    draft.attempt([&] { return change_mode(draft, draft.next_change()); });
  }
  for (int count = choices.pick({0, 1, 1, 2}); count > 0; --count) {
    draft.attempt([&] { return add_assignment(draft); });
  }
  draft.attempt([&] { return house_the_rest(draft); });
}

}  // namespace skew
