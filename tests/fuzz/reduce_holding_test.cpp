#include "fuzz/triage/reduce_holding.h"

#include "base/algorithm.h"
#include "oracle/reduce/reducer.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// The cheap check wants a `neg`, and the target's own failure needs `needed`.
struct HeldReduction {
  std::string needed;
  int dear_checks = 0;

  std::vector<std::string> operators_left() {
    const auto has = [](const Case& test, const std::string& op) {
      return contains(operator_names(test.graph), op);
    };
    const Case reduced = reduce_holding(
        make_case("x: {size: [5, 6]}", "a = sin(x); b = neg(a); c = cos(b); y = exp(c)"),
        {.passes_controls = [](const Case&) { return true; }},
        [&](const Case& test) {
          ++dear_checks;
          return has(test, needed);
        },
        [&](const Case& from, const InvestigationHooks& hooks) {
          const auto still_fails = [&](const Case& test) {
            return has(test, "neg") && hooks.passes_controls(test);
          };
          return reduce(from, {.still_fails = still_fails, .on_progress = hooks.on_progress});
        });
    return operator_names(reduced.graph);
  }
};

TEST(ReduceHolding, AsksOnceWhereTheFailureStays) {
  HeldReduction reduction{"neg"};
  EXPECT_THAT(reduction.operators_left(), ElementsAre("neg"));
  EXPECT_EQ(reduction.dear_checks, 1);
}

TEST(ReduceHolding, GoesBackToWhereTheFailureWasLost) {
  EXPECT_THAT(HeldReduction{"sin"}.operators_left(), testing::UnorderedElementsAre("sin", "neg"));
  EXPECT_THAT(HeldReduction{"exp"}.operators_left(), testing::UnorderedElementsAre("neg", "exp"));
}

TEST(ReduceHolding, LeavesACaseThatNeverHadIt) {
  EXPECT_THAT(HeldReduction{"tan"}.operators_left(), testing::SizeIs(4));
}

}  // namespace
}  // namespace skew::tests
