// What each construct means, what the reader rejects, and what PyTorch does not allow.
#include "graph/case/regions.h"

#include "base/algorithm.h"
#include "graph/case/language.h"
#include "graph/run/audit.h"
#include "graph/run/unroll.h"
#include "graph/yaml/case_file.h"
#include "oracle/observation.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

constexpr const char* three = "x: {size: [3], values: [1, 2, 3]}";
constexpr const char* three_with_grad = "x: {size: [3], values: [1, 2, 3], requires_grad: true}";
constexpr const char* backward = "calls: [{with: {backward: true}}]";

// The unrolled call must give the same.
Observation result_of(const Case& test, size_t call = 0) {
  EXPECT_EQ(read_case(to_yaml(test)), test);
  const Unrolled flat = unrolled(test, test.calls[call]);
  EXPECT_EQ(flat.objection, std::nullopt);
  if (language_of(test) == Language::control) {  // A GPU's process is sent it as text.
    EXPECT_EQ(read_case(to_yaml(flat.test)).graph.nodes.size(), flat.test.graph.nodes.size());
  }
  Observation seen = observe_eager(test)[call];
  const Observation again = observe_eager(flat.test)[0];
  EXPECT_EQ(mapped(seen.outputs, reals), mapped(again.outputs, reals));
  EXPECT_EQ(mapped(seen.gradients, reals), mapped(again.gradients, reals));
  return seen;
}

std::string objection_to(const Case& test) {
  return audit_call(test, test.calls[0]).undefined.value_or("");
}

TEST(Regions, ACondTakesOneBranch) {
  const Case test = make_case(
      three,
      "s = sum(x); p = gt(s, k); cond(p); a = neg(x); otherwise([a]); b = mul(x, 2); y = end([b])",
      "calls: [{k: 5}, {k: 7}]");
  EXPECT_THAT(reals(result_of(test, 0).outputs[0]), ElementsAre(-1, -2, -3));
  EXPECT_THAT(reals(result_of(test, 1).outputs[0]), ElementsAre(2, 4, 6));
}

TEST(Regions, ALoopCarriesAllItsValuesOnAtOnce) {
  const Observation seen = result_of(
      make_case(three, "z = neg(x); i, a, b = loop(3, [x, z]); c = add(a, i); p, q = end([b, c])"));
  EXPECT_THAT(reals(seen.outputs[0]), ElementsAre(0, -1, -2));
  EXPECT_THAT(reals(seen.outputs[1]), ElementsAre(3, 4, 5));
}

TEST(Regions, AWhileLoopEndsByItsConditionOrItsCountAndNeverGivesItsOperand) {
  const Case test = make_case(
      three,
      "i, a = while_loop(n, [x]); s = sum(a); p = lt(s, 20); do(p); b = mul(a, 2); y = end([b])",
      "calls: [{n: 9}, {n: 1}, {n: 0}]");
  EXPECT_THAT(reals(result_of(test, 0).outputs[0]), ElementsAre(4, 8, 12));
  EXPECT_THAT(reals(result_of(test, 1).outputs[0]), ElementsAre(2, 4, 6));
  const Observation idle = result_of(test, 2);
  EXPECT_NE(idle.outputs[0].storage, idle.inputs[0].storage);
}

TEST(Regions, AReversedScanLeavesEachRowInItsPlace) {
  const Observation seen =
      result_of(make_case(three,
                          "z = zeros([]); c, r = scan([z], [x], reverse=True); n = add(c, r); m = "
                          "clone(n); t, y = end([n, m])"));
  EXPECT_THAT(reals(seen.outputs[0]), ElementsAre(6));
  EXPECT_THAT(reals(seen.outputs[1]), ElementsAre(6, 5, 3));
}

TEST(Regions, AHandlerSeesWhatWasWrittenBeforeTheExceptionAndNotItsModes) {
  const Case test =
      make_case(std::string(three) + ", w: {size: [], requires_grad: true, fill: ones}",
                "attempt(); add_(x, 1); no_grad(); raise_if(k); end([]); add_(x, 10); "
                "otherwise([x]); b = mul(x, w); y = end([b])",
                "calls: [{k: true}, {k: false}]");
  const Observation handled = result_of(test, 0);
  EXPECT_THAT(reals(handled.outputs[0]), ElementsAre(2, 3, 4));
  EXPECT_TRUE(handled.outputs[0].requires_grad);
  EXPECT_THAT(reals(result_of(test, 1).outputs[0]), ElementsAre(12, 13, 14));
  EXPECT_TRUE(observe_eager(make_case(three, "raise_if(True); y = neg(x)"))[0].failure);
}

TEST(Regions, AVariablesLastValueFollowsTheOutputs) {
  const Case test = make_case(
      three, "branch(k > 1); j = assign(k, k + 10); otherwise([]); end([]); y = mul(x, k)",
      "calls: [{k: 2}, {k: 1}]\nhomes: {k: attribute}");
  EXPECT_THAT(mapped(result_of(test, 0).outputs, reals),
              ElementsAre(ElementsAre(2, 4, 6), ElementsAre(12)));
  EXPECT_THAT(reals(result_of(test, 1).outputs[1]), ElementsAre(1));
}

TEST(Regions, ModesHoldInsideAndEndWithTheirRegion) {
  const Observation seen = result_of(make_case(
      "x: {size: [2, 2]}",
      "autocast(float32); a = mm(x, x); p = end([a]); q = mm(x, x); r = ones([1])",
      "calls: [{with: {autocast: bfloat16, default_dtype: float64}}]\noutputs: [p, q, r]"));
  EXPECT_THAT(mapped(seen.outputs, &Snapshot::dtype),
              ElementsAre(DType::float32, DType::bfloat16, DType::float64));
  EXPECT_THAT(mapped(observe_eager(make_case("x: {size: [2, 2]}", "q = mm(x, x); r = ones([1])",
                                             "outputs: [q, r]"))[0]
                         .outputs,
                     &Snapshot::dtype),
              testing::Each(DType::float32));
}

// The outputs are weighted by -1.25, -0.75 and -0.25.
TEST(Regions, AutogradsRegionsChangeTheGradient) {
  const Observation custom = result_of(
      make_case(three_with_grad,
                "a = custom_gradient([x]); v = neg(a); s = mul(a, 4); y = end([v, s])", backward));
  EXPECT_THAT(reals(custom.outputs[0]), ElementsAre(-1, -2, -3));
  EXPECT_THAT(reals(custom.gradients[0]), ElementsAre(-5, -6, -3));
  EXPECT_THAT(
      reals(result_of(make_case(three_with_grad, "y = hooked(x, 4)", backward)).gradients[0]),
      ElementsAre(-5, -3, -1));
  const Observation forward = result_of(make_case(
      three, "t = ones_like(x); a = forward_mode([x], [t]); b = mul(a, a); y, d = end([b])"));
  EXPECT_THAT(reals(forward.outputs[1]), ElementsAre(2, 4, 6));
}

TEST(Regions, TrainingAddsGradientsUpAndAnOptimizerGivesTheTrainedInput) {
  const auto trained = [](std::string_view how) {
    const std::string calls = formatted("calls: [{{with: {{backward: true, {}}}}}]", how);
    return reals(result_of(make_case(three_with_grad, "y = mul(x, 4)", calls)).gradients[0]);
  };
  EXPECT_THAT(trained("accumulate: 2"), ElementsAre(-10, -6, -2));
  // 1 - (-5 + 1 / 8) / 8
  EXPECT_EQ(trained("optimizer: sgd")[0], 1.609375);
}

TEST(Regions, WhatPyTorchDoesNotAllowIsUndefined) {
  const auto in_cond = [](std::string_view then, std::string_view otherwise) {
    return make_case(
        three, formatted("cond(True); {}; otherwise([a]); {}; y = end([b])", then, otherwise));
  };
  EXPECT_EQ(objection_to(in_cond("a = neg(x)", "b = abs(x)")), "");
  for (const auto& [test, objection] : std::vector<std::pair<Case, std::string>>{
           {in_cond("a = neg(x)", "b = view_as(x, x)"), "not a dense tensor of its own"},
           {in_cond("a = neg(x)", "b = gt(x, 0)"), "differ in dtype"},
           {in_cond("a = neg(x)", "b = mm(x, x)"), "would raise"},
           {in_cond("a = neg(x)", "add_(x, 1); b = abs(x)"), "a write from a region"},
           {in_cond("a = neg(x)", "b = rand_like(x)"), "random numbers"},
           {make_case(three, "checkpoint(); add_(x, 1); a = neg(x); y = end([a])"), "a write from"},
           {make_case(three, "i, a = loop(1000000, [x]); b = neg(a); y = end([b])"), "the limit"},
           {make_case(three_with_grad, "y = floor(x)",
                      "calls: [{with: {backward: true, rounds: 2}}]"),
            "may jump"},
           {make_case(three_with_grad, "y = hooked(x, 3)",
                      "calls: [{with: {backward: true, export: true}}]"),
            "keeps no hook"},
           {make_case("x: {size: [3]}, w: {size: [3], role: parameter}", "y = assign(x, w)",
                      "homes: {x: child}"),
            "a parameter assigned"},
           {make_case("x: {size: [0, 3]}", "y = neg(x)", "homes: {x: literal}"),
            "a literal without"},
           {make_case("x: {size: [1]}",
                      "s = expand(x, [4000000000000]); c, r = scan([x], [s]); a = neg(c); b = "
                      "neg(r); t, y = end([a, b])"),
            "too long"},
           {make_case(three, "y = add_(x, 1)",
                      "calls: [{with: {export: true}}]\nhomes: {x: buffer}"),
            "own copy"}}) {
    EXPECT_THAT(objection_to(test), HasSubstr(objection)) << to_yaml(test);
  }
}

TEST(Regions, ABranchThatIsOnlyCheckedLeavesNoTrace) {
  const Case test = make_case(
      three, "cond(False); add_(x, 1); a = neg(x); otherwise([a]); b = abs(x); y = end([b])",
      "calls: [{with: {grad: false}}]");
  EXPECT_THAT(reals(result_of(test).outputs[0]), ElementsAre(1, 2, 3));
}

TEST(Regions, TheReaderNamesTheLineThatDoesNotFit) {
  for (const auto& [graph, more, cause] : std::vector<std::array<const char*, 3>>{
           {"cond(True); a = neg(x)", "outputs: [x]", "case:4:3: this has no end"},
           {"y = end([x])", "", "case:4:3: no region has begun"},
           {"cond(True); y = end([x])", "", "5:3: cond needs otherwise before its end"},
           {"function(); otherwise([x]); y = end([x])", "",
            "otherwise has no place in this function"},
           {"function(); a = neg(x); end([]); y = neg(a)", "", "7:3: 'a' belongs to a region that"},
           {"function(); a = neg(x); end([])", "outputs: [a]", "'a' belongs to a region that"},
           {"a = loop(2, [x]); y = end([x])", "", "loop needs 2 names"},
           {"branch(True); otherwise([x, x]); y = end([x])", "", "must give 2 tensors"},
           {"function(); y = end([1])", "", "only tensors"},
           {"autocast(int8); y = end([x])", "", "autocast takes float16"},
           {"y = assign(x, x)", "", "assign needs a variable whose home"},
           {"y = neg(x)", "homes: {x: length}", "the home length cannot hold 'x'"},
           {"y = neg(x)", "homes: {x: atribute}", "did you mean 'attribute'?"},
           {"y = neg(x)", "homes: {z: global}", "unknown key 'z'"},
           {"y = neg(x)", "calls: [{with: {optimizer: sgd}}]", "needs backward: true"},
           {"y = neg(x)", "calls: [{with: {backward: true, rounds: 0}}]", "from 1 to 100"},
           {"y = neg(x)", "calls: [{with: {default_dtype: int8}}]", "takes float32 or float64"}}) {
    const std::string_view lines = graph;
    const std::string_view rest = more;
    EXPECT_THAT(input_error_of([&] { make_case(three, lines, rest); }), HasSubstr(cause)) << graph;
  }
}

TEST(Regions, OnlyACaseThatNeedsItIsWrittenInFormatTwo) {
  EXPECT_THAT(to_yaml(make_case(three, "y = neg(x)")), testing::StartsWith("format: 1\n"));
  EXPECT_THAT(
      to_yaml(make_case(three, "function(); a = neg(x); y = end([a])")),
      testing::AllOf(testing::StartsWith("format: 2\n"), HasSubstr("\n    a = neg(x)\n  y")));
}

// Two heads of the query share the one of the key.
Case flexible(std::string_view functions, std::string_view more = "") {
  return make_case(
      "q: {size: [1, 2, 3, 16]}, k: {size: [1, 1, 3, 16]}, t: {size: [2], values: [0, 1]}",
      formatted("s, b, h, i, j = flex_attention(q, k, k); {}", functions), more);
}

TEST(FlexAttention, ACausalMaskAndAScaledScoreGiveWhatPlainAttentionDoes) {
  const Case test = flexible(
      "d = mul(s, 2); mask([d]); m = ge(i, j); y = end([m]); "
      "z = scaled_dot_product_attention(q, k, k, is_causal=True, scale=0.5, enable_gqa=True)",
      "outputs: [y, z]");
  EXPECT_EQ(read_case(to_yaml(test)), test);
  const Observation seen = observe_eager(test)[0];
  ASSERT_EQ(seen.outputs.size(), 2);
  EXPECT_THAT(reals(seen.outputs[0]),
              testing::Pointwise(testing::DoubleNear(1e-5), reals(seen.outputs[1])));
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

TEST(Regions, InACallThatRunsAgainOnlyArgumentsMayBeWritten) {
  const auto objection_for = [](std::string_view role) {
    return objection_to(make_case(formatted("x: {{size: [2], role: {}}}", role),
                                  "add_(x, 1); y = neg(x)", "calls: [{with: {again: true}}]"));
  };
  EXPECT_EQ(objection_for("argument"), "");
  EXPECT_THAT(objection_for("constant"), HasSubstr("no plain argument"));
}

}  // namespace
}  // namespace skew::tests
