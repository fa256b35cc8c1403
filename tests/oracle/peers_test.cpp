// The numeric rule on tensors of real size.
#include "tests/oracle/tampering.h"

namespace skew::tests {
namespace {

constexpr std::string_view product = "p = mm(a, b); y = mul(p, scale)";
constexpr size_t columns = 256;

// The first row of its result is a million times smaller than the others.
Case large_case(std::string_view dtype, size_t rows = 64) {
  std::string scales = "0.001";
  for (size_t row = 1; row < rows; ++row) {
    scales += ", 1000";
  }
  return make_case(
      formatted("a: {{dtype: {0}, size: [{1}, 64]}}, b: {{dtype: {0}, size: [64, {2}]}},"
                "scale: {{dtype: {0}, size: [{1}, 1], values: [{3}]}}",
                dtype, rows, columns, scales),
      product);
}

// As accurate as eager, and nowhere alike: it sums in two halves.
void round_otherwise(const Case& test, Observation& seen) {
  Case other = test;
  other.graph = make_case("a: {size: [1, 2]}, b: {size: [2, 1]}, scale: {size: [1, 1]}",
                          "c = slice(a, 1, 0, 32); d = slice(b, 0, 0, 32); e = slice(a, 1, 32, 64);"
                          "f = slice(b, 0, 32, 64); g = mm(c, d); h = mm(e, f); p = add(g, h);"
                          "y = mul(p, scale)")
                    .graph;
  seen = observe_eager(other)[0];
}

Outcome outcome_with_error(const Case& test, size_t element, double error) {
  return outcome_after(test, [&](Observation& seen) {
    round_otherwise(test, seen);
    add_to_element(seen.outputs[0], element, error);
  });
}

TEST(Peers, ALargeTensorThatIsRoundedOtherwisePasses) {
  EXPECT_EQ(outcome_with_error(large_case("float32"), 0, 0).verdict, Verdict::pass);
  EXPECT_EQ(outcome_with_error(large_case("bfloat16"), 0, 0).verdict, Verdict::pass);
}

TEST(Peers, OneWrongElementAmongThemIsFound) {
  for (const auto& [dtype, error] : {std::pair("float32", 1.0), {"bfloat16", 8000}}) {
    const Outcome outcome = outcome_with_error(large_case(dtype), 5000, error);
    EXPECT_EQ(outcome.verdict, Verdict::value) << dtype;
    EXPECT_THAT(outcome.detail, testing::StartsWith("1 of ")) << dtype;
  }
}

TEST(Peers, LargeElementsDoNotExcuseASmallOne) {
  EXPECT_EQ(outcome_with_error(large_case("float32"), 7, 1e-4).verdict, Verdict::value);
  EXPECT_EQ(outcome_with_error(large_case("bfloat16"), 7, 0.01).verdict, Verdict::value);
}

TEST(Peers, AMinorityOfUnstableElementsExcusesNoOther) {
  std::string offsets;
  for (size_t row = 0; row < 16; ++row) {
    offsets += row < 4 ? "1.0e+5, " : "0, ";
  }
  const Case test =
      make_case(formatted("x: {{size: [16, 256]}}, o: {{size: [16, 1], values: [{}]}}", offsets),
                "a = add(x, o); y = sub(a, o)");
  const auto off = [](Observation& seen) { add_to_element(seen.outputs[0], 4000, 1e-3); };
  EXPECT_EQ(outcome_after(test, off).verdict, Verdict::value);
}

// Noise leaves some of the sums as they are, several times in a row, and moves their sines a
// little.
TEST(Peers, ElementsThatNoiseHappensToSpareAreNotConvicted) {
  const char* inputs = "x: {size: [400, 400]}";
  const Case test =
      make_case(inputs, "a = to(x, bfloat16); b = mul(a, 1.7); c = to(b, float32); y = sin(c)");
  const Outcome outcome = outcome_after(test, [&](Observation& seen) {
    seen = observe_eager(make_case(
        inputs, "a = mul(x, 1.7); b = to(a, bfloat16); c = to(b, float32); y = sin(c)"))[0];
  });
  EXPECT_FALSE(is_finding(outcome.verdict)) << outcome.detail;
}

TEST(Peers, ALargeSmoothCallIsConvictedAfterAFewTrials) {
  struct Counting : TamperedTarget {
    using TamperedTarget::TamperedTarget;
    Observations run_eager(const Case& test) override {
      ++runs;
      return observe_eager(test);
    }
    int runs = 0;
  };
  Counting target([](const Case&, Observation& seen) { add_to_element(seen.outputs[0], 9, 0.5); });
  EXPECT_EQ(check(target, make_case("x: {size: [400, 400]}", "y = exp(x)")).verdict,
            Verdict::value);
  EXPECT_LE(target.runs, 10);
}

}  // namespace
}  // namespace skew::tests
