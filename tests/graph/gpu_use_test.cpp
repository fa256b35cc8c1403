// What flexible attention, float8 products and calls that run again mean in a case.
#include "base/algorithm.h"
#include "graph/run/audit.h"
#include "graph/yaml/case_file.h"
#include "oracle/observation.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

// Two heads of the query share the one of the key.
Case flexible(std::string_view functions, std::string_view more = "") {
  return make_case(
      "q: {size: [1, 2, 3, 16]}, k: {size: [1, 1, 3, 16]}, t: {size: [2], values: [0, 1]}",
      formatted("s, b, h, i, j = flex_attention(q, k, k); {}", functions), more);
}

std::string objection_to(const Case& test) {
  return audit_call(test, test.calls[0]).undefined.value_or("");
}

TEST(FlexAttention, ACausalMaskAndAScaledScoreGiveWhatPlainAttentionDoes) {
  const Case test = flexible(
      "d = mul(s, 2); mask([d]); m = ge(i, j); y = end([m]); "
      "z = scaled_dot_product_attention(q, k, k, is_causal=True, scale=0.5, enable_gqa=True)",
      "outputs: [y, z]");
  EXPECT_EQ(read_case(to_yaml(test)), test);
  const Observation seen = observe_eager(test)[0];
  ASSERT_EQ(seen.outputs.size(), 2);
  EXPECT_THAT(reals(seen.outputs[0]), Pointwise(DoubleNear(1e-5), reals(seen.outputs[1])));
}

TEST(FlexAttention, ARowThatSeesNothingIsZero) {
  const std::vector<double> result =
      reals(observe_eager(flexible("mask([s]); w = index(t, [h]); m = gt(w, 0); y = end([m])"))[0]
                .outputs[0]);
  EXPECT_THAT(std::span(result).first(48), testing::Each(0));
  EXPECT_THAT(std::span(result).subspan(48), testing::Each(testing::Ne(0)));
}

TEST(FlexAttention, AFunctionThatTheKernelCannotHoldIsUndefined) {
  EXPECT_EQ(objection_to(flexible("d = tanh(s); mask([d]); y = end([])")), "");
  for (const char* score : {"d = cumsum(s, 3)", "d = mul(s, size(s, 3))", "d = add(s, q)"}) {
    const Case test = flexible(formatted("{}; mask([d]); y = end([])", score));
    const CallAudit audit = audit_call(test, test.calls[0]);
    EXPECT_TRUE(audit.undefined || audit.error) << score;
  }
  EXPECT_THAT(objection_to(flexible("mask([i]); y = end([])")), HasSubstr("no float32"));
  EXPECT_THAT(input_error_of([] { flexible("mask([s]); m = gt(s, 0); y = end([m])"); }),
              HasSubstr("'s'"));
}

TEST(Float8, OperandsAreRoundedAndClampedBeforeTheProduct) {
  const Case test = make_case(
      "x: {size: [2, 1], values: [17, 1000]}, w: {size: [1, 1], values: [3]}, "
      "a: {size: [], values: [0.5]}, c: {size: [1], values: [1]}",
      "y = float8_mm(x, w, a, a, c)");
  EXPECT_THAT(reals(observe_eager(test)[0].outputs[0]), ElementsAre(13, 337));
}

TEST(RunningAgain, OnlyArgumentsMayBeWritten) {
  const auto objection_for = [](std::string_view role) {
    return objection_to(make_case(formatted("x: {{size: [2], role: {}}}", role),
                                  "add_(x, 1); y = neg(x)", "calls: [{with: {again: true}}]"));
  };
  EXPECT_EQ(objection_for("argument"), "");
  EXPECT_THAT(objection_for("constant"), HasSubstr("no plain argument"));
}

}  // namespace
}  // namespace skew::tests
