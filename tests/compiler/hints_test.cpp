// Equality classes and size hints, against brute force.
#include "compiler/sizes/hints.h"

#include "base/algorithm.h"
#include "compiler/sizes/equality_classes.h"
#include "generator/choices.h"
#include "tests/support/support.h"

namespace skew::compiler {
namespace {

constexpr Symbol symbol_count = 4;

Size random_side(Choices& choices) {
  const Size first = Size::of(static_cast<Symbol>(choices.below(symbol_count)));
  const Size second = Size::of(static_cast<Symbol>(choices.below(symbol_count)));
  return choices.pick<Size>(
      {first, first, first + choices.between(1, 3), first + second, first * second, first * 2});
}

SizeContext unbacked_context() {
  SizeContext context;
  for (Symbol i = 0; i < symbol_count; ++i) {
    context.new_unbacked();
  }
  return context;
}

bool all_hold(const std::vector<Condition>& conditions, const Ints& point) {
  return std::ranges::all_of(conditions, [&](const Condition& condition) {
    return condition.holds_at(evaluate(condition.size, point).value_or(-1));
  });
}

bool has_small_solution(const std::vector<Condition>& conditions) {
  for (int64_t code = 0; code < 625; ++code) {
    if (all_hold(conditions, {code % 5, code / 5 % 5, code / 25 % 5, code / 125})) {
      return true;
    }
  }
  return false;
}

TEST(EqualityClasses, AreTheTransitiveClosure) {
  Choices choices(4);
  for (int round = 0; round < 500; ++round) {
    Sizes sides;
    while (sides.size() < 8) {
      if (const Size side = random_side(choices); !contains(sides, side)) {
        sides.push_back(side);
      }
    }
    EqualityClasses classes;
    Ints labels{0, 1, 2, 3, 4, 5, 6, 7};
    for (int i = 0; i < 6; ++i) {
      const std::array pair{choices.below(8), choices.below(8)};
      classes.join(sides[pair[0]], sides[pair[1]]);
      std::ranges::replace(labels, int64_t{labels[pair[0]]}, int64_t{labels[pair[1]]});
    }
    Sizes leaders = sides;
    for (const Sizes& members : classes.classes()) {
      for (size_t i = 0; i < sides.size(); ++i) {
        if (contains(members, sides[i])) {
          leaders[i] = members[0];
        }
      }
    }
    for (size_t i = 0; i < sides.size(); ++i) {
      for (size_t j = 0; j < sides.size(); ++j) {
        ASSERT_EQ(leaders[i] == leaders[j], labels[i] == labels[j]);
        ASSERT_TRUE(labels[i] != labels[j] || !bare_symbol(sides[j]) || bare_symbol(leaders[i]));
      }
    }
  }
}

TEST(Hints, SatisfyEveryConditionAndAreFoundWhereBruteForceFindsSome) {
  Choices choices(5);
  const SizeContext context = unbacked_context();
  int solvable = 0;
  int solved = 0;
  for (int round = 0; round < 600; ++round) {
    std::vector<Condition> conditions;
    for (int64_t count = choices.between(1, 3); count > 0; --count) {
      const std::array sides{random_side(choices), random_side(choices)};
      conditions.push_back(choices.percent(20) ? at_most(sides[0], sides[1])
                                               : equal(sides[0], sides[1]));
    }
    const std::optional<Ints> hints = example_values(context, conditions);
    ASSERT_TRUE(!hints || (all_hold(conditions, *hints) && std::ranges::min(*hints) >= 0));
    if (has_small_solution(conditions)) {
      ++solvable;
      solved += hints ? 1 : 0;
    }
  }
  EXPECT_GT(solvable, 300);
  EXPECT_GT(solved, solvable * 8 / 10) << "the search is bounded, but should seldom give up";
}

TEST(Hints, FollowEitherSideChainsAndCompoundSides) {
  const auto [a, b, c, d] = std::array{Size::of(0), Size::of(1), Size::of(2), Size::of(3)};
  const auto are_met = [](const std::vector<Condition>& conditions, std::optional<Fault> fault) {
    Faults faults;
    if (fault) {
      faults.plant(*fault);
    }
    const std::optional<Ints> hints = example_values(unbacked_context(), conditions, faults);
    return hints && all_hold(conditions, *hints);
  };
  const std::vector<std::pair<std::vector<Condition>, Fault>> problems{
      {{equal(b + 7, a)}, Fault::hint_one_sided},
      {{equal(a + 5, b), equal(a + 5, c)}, Fault::hint_not_transitive},
      {{equal(a + b, c * d)}, Fault::hint_symbols_only}};
  for (const auto& [conditions, fault] : problems) {
    EXPECT_TRUE(are_met(conditions, std::nullopt)) << fault_names[fault];
    EXPECT_FALSE(are_met(conditions, fault)) << fault_names[fault];
  }
  EXPECT_TRUE(are_met({equal(a, b + 7)}, Fault::hint_one_sided));
  EXPECT_FALSE(example_values(unbacked_context(), std::array{equal(a, b + 1), equal(b, a + 1)}));
}

}  // namespace
}  // namespace skew::compiler
