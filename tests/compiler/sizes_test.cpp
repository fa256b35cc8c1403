#include "compiler/errors.h"
#include "compiler/passes/coordinates.h"
#include "compiler/sizes/size_context.h"
#include "generator/choices.h"
#include "tests/support/support.h"

namespace skew::compiler {
namespace {

// A size, and what plain integer arithmetic gives for it at one point.
struct Sample {
  Size size;
  int64_t value = 0;
};

Sample random_size(Choices& choices, const Ints& point, int depth) {
  if (depth == 0) {
    const auto symbol = static_cast<Symbol>(choices.below(point.size()));
    const int64_t constant = choices.between(-4, 6);
    return choices.percent(60) ? Sample{Size::of(symbol), point[symbol]}
                               : Sample{constant, constant};
  }
  const Sample left = random_size(choices, point, depth - 1);
  const Sample right = random_size(choices, point, static_cast<int>(choices.below(depth)));
  switch (choices.below(right.value == 0 ? 3 : 5)) {
    case 0:
      return {left.size + right.size, left.value + right.value};
    case 1:
      return {left.size - right.size, left.value - right.value};
    case 2:
      return {left.size * right.size, left.value * right.value};
    case 3:
      return {floor_divide(left.size, right.size), floor_quotient(left.value, right.value)};
    default:
      return {modulo(left.size, right.size), floor_modulo(left.value, right.value)};
  }
}

Ints random_point(Choices& choices) {
  return {choices.between(0, 6), choices.between(0, 6), choices.between(0, 6)};
}

TEST(Size, AgreesWithIntegerArithmetic) {
  Choices choices(1);
  for (int i = 0; i < 20000; ++i) {
    const Ints point = random_point(choices);
    const Sample sample = random_size(choices, point, 3);
    ASSERT_EQ(evaluate(sample.size, point), sample.value);

    const Size known = point[1];
    ASSERT_EQ(evaluate(substitute(sample.size,
                                  [&](Symbol symbol) { return symbol == 1 ? &known : nullptr; }),
                       point),
              sample.value);

    const std::vector<Interval> ranges{{point[0], point[0] + 2}, {.lowest = 0}, {-1, point[2]}};
    ASSERT_LE(bounds_of(sample.size, ranges).lowest, sample.value);
    ASSERT_GE(bounds_of(sample.size, ranges).highest, sample.value);
  }
}

TEST(Size, HasOneFormForEqualPolynomials) {
  const Size a = Size::of(0);
  const Size b = Size::of(1);
  EXPECT_EQ((a + b) * (a - b), (a * a) - (b * b));
  EXPECT_EQ(floor_divide((a + 1) * (b + 2) * 4, (b + 2) * 2), (a * 2) + 2);
  EXPECT_EQ((floor_divide(a, b) * b) + modulo(a, b), a);
  EXPECT_THROW(a * INT64_MAX * 2, Unsupported);
}

// The soundness of guards: wherever they hold, every answer that was given is true.
TEST(SizeContext, AnswersHoldWhereverItsGuardsDo) {
  Choices choices(2);
  int admitted = 0;
  for (int round = 0; round < 1500; ++round) {
    const Ints hints = random_point(choices);
    SizeContext context;
    std::ranges::for_each(hints, [&](int64_t hint) { context.new_backed(hint); });
    std::vector<Condition> answers;
    for (int i = 0; i < 3; ++i) {
      const Condition question{random_size(choices, hints, 2).size,
                               static_cast<Condition::Is>(choices.below(3))};
      answers.push_back(context.decide(question) ? question : !question);
    }
    for (int i = 0; i < 30; ++i) {
      const Ints point = i == 0 ? hints : random_point(choices);
      const auto holds = [&](const Condition& condition, bool if_undefined) {
        const std::optional<int64_t> value = evaluate(condition.size, point);
        return value ? condition.holds_at(*value) : if_undefined;
      };
      if (std::ranges::all_of(context.guards(),
                              [&](const Condition& guard) { return holds(guard, false); })) {
        ++admitted;
        ASSERT_TRUE(std::ranges::all_of(
            answers, [&](const Condition& answer) { return holds(answer, true); }));
      } else {
        ASSERT_NE(i, 0) << "the guards reject the point that they were made at";
      }
    }
  }
  EXPECT_GT(admitted, 10000);
}

TEST(SizeContext, DefersWhatItCannotKnowAndThenReliesOnIt) {
  SizeContext context;
  const Size backed = Size::of(context.new_backed(5));
  const Size first = Size::of(context.new_unbacked());
  const Size second = Size::of(context.new_unbacked());
  context.require(equal(first + backed, second), "sizes differ");
  context.require(at_most(3, first), "too few");
  EXPECT_EQ(context.take_assertions().size(), 2);
  EXPECT_TRUE(context.lt(backed + 2, second));
  EXPECT_TRUE(context.take_assertions().empty());
  EXPECT_TRUE(context.guards().empty());
  EXPECT_THROW(context.require(equal(first, 0), "contradiction"), Unsupported);
}

TEST(Coordinates, ATransposeNeedsNoDivision) {
  const Size rows = Size::of(0);
  const Size columns = Size::of(1);
  const std::vector<Axis> written{{2, rows}, {3, columns}};
  const std::vector<Axis> reading{{4, columns}, {5, rows}};
  EXPECT_EQ(coordinates_at((Size::of(5) * columns) + Size::of(4), written, reading),
            (Sizes{Size::of(5), Size::of(4)}));
}

TEST(Coordinates, AreRightForEveryStridedRead) {
  Choices choices(3);
  for (int round = 0; round < 3000; ++round) {
    const int64_t middle = choices.between(2, 4);
    const int64_t inner = choices.between(2, 4);
    const std::vector<Axis> written{{2, 100}, {3, middle}, {4, inner}};
    const std::vector<Axis> reading{{0, choices.between(2, 3)}, {1, choices.between(2, 3)}};
    const Ints steps{choices.between(-3, 8), choices.between(0, 8), choices.between(6, 12)};
    const Size position = (Size::of(0) * steps[0]) + (Size::of(1) * steps[1]) + steps[2];
    const Sizes coordinates = coordinates_at(position, written, reading);
    const Ints point{choices.between(0, reading[0].extent.constant() - 1),
                     choices.between(0, reading[1].extent.constant() - 1)};
    const int64_t flat = evaluate(position, point).value_or(-1);
    ASSERT_EQ(evaluate(coordinates[0], point), flat / (middle * inner));
    ASSERT_EQ(evaluate(coordinates[1], point), flat / inner % middle);
    ASSERT_EQ(evaluate(coordinates[2], point), flat % inner);
  }
}

}  // namespace
}  // namespace skew::compiler
