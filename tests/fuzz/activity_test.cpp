#include "fuzz/triage/activity.h"

#include <thread>

#include "graph/yaml/case_file.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Activity, EachOfTheOraclesRerunsHasTheTimeLimitToItself) {
  struct Slow : Target {
    Activity activity;
    Clock::time_point last_end = Clock::now();
    int runs = 0;

    std::string stage() const override { return "slow"; }
    Observations run_compiled(const Case& test) override {
      Observations seen = observe_eager(test);
      write_floating(DType::float32, seen[0].outputs[0].bytes.data(), 100);
      return seen;
    }
    Observations run_eager(const Case& test) override {
      constexpr double limit = 0.05;
      // A busy machine may really take that long between two runs.
      EXPECT_TRUE(!activity.is_overdue(limit) || seconds_since(last_end) > limit) << runs;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      ++runs;
      last_end = Clock::now();
      return observe_eager(test);
    }
  } target;
  const Case test = read_case(
      "{format: 1, inputs: {x: {dtype: float32, size: [4]}}, graph: y = sin(x), outputs: [y]}");
  EXPECT_EQ(target.activity.check(target, test).verdict, Verdict::value);
  EXPECT_GT(target.runs, 20);
}

}  // namespace
}  // namespace skew::tests
