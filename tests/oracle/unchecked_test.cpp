// A `pass` means that everything was compared.
#include <cstring>

#include "graph/case/edit.h"
#include "graph/run/audit.h"
#include "oracle/judge/variants.h"
#include "targets/builtin/builtin_target.h"
#include "tests/oracle/tampering.h"

namespace skew::tests {
namespace {

using Source = Randomness::Source;
using testing::IsEmpty;
using testing::StartsWith;

constexpr std::string_view leaves =
    "x: {size: [32], requires_grad: true}, w: {size: [32], seed: 1, requires_grad: true}";
constexpr std::string_view backward = "calls: [{with: {backward: true}}]";

void wrong_output(Observation& seen) {
  add_to_element(seen.outputs[0], 1, 0.5);
}

auto wrong_gradient(size_t input) {
  return [=](Observation& seen) { add_to_element(seen.gradients.at(input), 1, 0.5); };
}

TEST(Unchecked, ADifferenceInUnspecifiedValuesIsNamed) {
  const Case test = make_case("x: {size: [2, 2], fill: ones}", "i = argmax(x, 0); y = mul(i, 1.5)");
  const Outcome outcome = outcome_after(test, wrong_output);
  EXPECT_EQ(outcome.verdict, Verdict::inconclusive);
  EXPECT_THAT(outcome.unchecked, ElementsAre("output y: it depends on the order of ties"));
  EXPECT_THAT(outcome_after(test, [](Observation&) {}).unchecked, IsEmpty());
}

TEST(Unchecked, AnIndexOfTiesMustNameOneOfThem) {
  const auto verdict = [](std::string_view graph, int64_t index) {
    return outcome_after(make_case("x: {size: [3, 2], values: [0, 5, 0, 4, 1, 4]}", graph),
                         [=](Observation& seen) {
                           std::memcpy(&seen.outputs.back().bytes[sizeof(index)], &index,
                                       sizeof(index));
                         })
        .verdict;
  };
  for (const std::string_view graph : {"y = argmin(x, 0)", "v, y = min(x, -2, keepdim=True)"}) {
    EXPECT_EQ(verdict(graph, 2), Verdict::inconclusive) << graph;
    EXPECT_EQ(verdict(graph, 0), Verdict::value) << graph;
    EXPECT_EQ(verdict(graph, 3), Verdict::value) << graph;
  }
}

TEST(Unchecked, EveryInconclusiveCallHasAnEntry) {
  const Case jump = make_case("x: {size: [2], values: [0.35, 0.3]}", "a = mul(x, 10); y = floor(a)",
                              "calls: [{}, {}]");
  EXPECT_THAT(
      outcome_after(jump, [](Observation& seen) { set_element(seen.outputs[0], 1, 2); }).unchecked,
      ElementsAre(StartsWith("output y in call 1: rounding"),
                  StartsWith("output y in call 2: rounding")));
  const Case undefined = make_case("x: {size: [2]}", "y = as_strided(x, [3], [1])");
  EXPECT_THAT(outcome_after(undefined, [](Observation& seen) { seen = {}; }).unchecked,
              ElementsAre(StartsWith("the results: undefined behaviour")));
}

TEST(Unchecked, OnlyTheGradientsThatDependOnUnspecifiedValuesAreLeftOpen) {
  const auto verdict = [](std::string_view graph, size_t input) {
    return outcome_after(make_case(leaves, graph, backward), wrong_gradient(input)).verdict;
  };
  constexpr std::string_view beside = "d = dropout(x, 0.5, True); s = sin(w); y = add(d, s)";
  EXPECT_EQ(verdict(beside, 0), Verdict::inconclusive);
  EXPECT_EQ(verdict(beside, 1), Verdict::gradient);
  EXPECT_EQ(verdict("d = dropout(x, 0.5, True); y = mul(d, w)", 1), Verdict::inconclusive);
  EXPECT_EQ(verdict("r = rand_like(x); a = add(r, w); y = sin(a)", 1), Verdict::inconclusive);
  EXPECT_EQ(verdict("r = rand_like(x); a = mul(r, w); y = mul(x, w)", 1), Verdict::gradient);
  EXPECT_EQ(verdict("y = mul(x, 2); v = view(y, [4, 8]); r = rand([8]); mul_(v, r); z = sum(y)", 0),
            Verdict::inconclusive);
}

TEST(Unchecked, ACaseThatOnlyRaisesSaysSo) {
  BuiltinTarget target;
  const Outcome always = check(target, make_case("x: {size: [2, 3]}", "y = mm(x, x)"));
  EXPECT_EQ(always.verdict, Verdict::pass);
  EXPECT_THAT(always.notes, ElementsAre(HasSubstr("cannot be multiplied")));
  EXPECT_THAT(always.unchecked, ElementsAre(HasSubstr("every call raises")));
  const Outcome once =
      check(target, make_case("x: {size: [2, n]}", "y = mm(x, x)", "calls: [{n: 2}, {n: 3}]"));
  EXPECT_THAT(once.notes, ElementsAre(StartsWith("both sides raise in call 2")));
  EXPECT_THAT(once.unchecked, IsEmpty());
}

TEST(Unchecked, ANoteSaysWhereEagerIsTheOneThatIsOff) {
  constexpr std::string_view x = "x: {dtype: bfloat16, size: [64]}";
  const Outcome outcome = outcome_after(
      make_case(x, "a = add(x, 64); y = sub(a, 64)"),
      [&](Observation& seen) { seen = observe_eager(make_case(x, "y = clone(x)"))[0]; });
  EXPECT_EQ(outcome.verdict, Verdict::pass);
  EXPECT_THAT(outcome.notes, ElementsAre(HasSubstr("eager is the one that is off")));
}

constexpr std::array drawing{"s = sin(x); d = dropout(s, 0.5, True); y = mul(d, w)",
                             "r = randn_like(x); a = mul(x, r); d = dropout(a, 0.1, True); u = "
                             "rand([32]); b = add(w, u); y = mul(d, b)",
                             "c = zeros([32]); n = normal_(c); a = mul(x, n); y = mul(a, w)",
                             "q = view(x, [1, 4, 8]); k = view(w, [1, 4, 8]); a = "
                             "scaled_dot_product_attention(q, k, k, None, 0.5); y = sin(a)"};

TEST(SharedDraws, ValuesAndGradientsAfterThemAreCompared) {
  for (const std::string_view graph : drawing) {
    const Case test = make_case(leaves, graph, backward);
    EXPECT_THAT(outcome_after(test, wrong_output).unchecked,
                ElementsAre(HasSubstr("random numbers")))
        << graph;
    for (const Source source : {Source::eager, Source::generator, Source::unknown}) {
      EXPECT_EQ(outcome_after(test, wrong_output, source).verdict, Verdict::value) << graph;
      EXPECT_EQ(outcome_after(test, wrong_gradient(1), source).verdict, Verdict::gradient) << graph;
    }
  }
}

TEST(SharedDraws, TheRerunsSeeTheSameNumbers) {
  for (const std::string_view graph : drawing) {
    const Case test = make_case(leaves, graph, backward);
    const CallAudit audit = audit_call(test, test.calls[0], Draws::shared);
    const std::vector<double> plain = reals(observe_eager(test)[0].outputs.at(0));
    for (const Case& variant :
         {float64_variant(test, audit), noise_variant(test, audit, Noise::jitter, 1),
          noise_variant(test, audit, Noise::snap, 2),
          noise_variant(test, audit, Noise::differentiable, 3)}) {
      const std::vector<double> again = reals(observe_eager(variant)[0].outputs.at(0));
      EXPECT_THAT(again, testing::Pointwise(testing::DoubleNear(1e-4), plain)) << graph;
      EXPECT_NE(again, plain) << graph;
    }
  }
}

TEST(SharedDraws, RoundingAfterThemIsStillInconclusive) {
  const Case test = make_case("", "r = rand([2]); a = mul(r, 3); b = div(a, r); y = floor(b)");
  const auto other_side = [](Observation& seen) {
    set_element(seen.outputs[0], 0, seen.outputs[0].number(0) == 3.0 ? 2 : 3);
  };
  EXPECT_FALSE(is_finding(outcome_after(test, other_side, Source::eager).verdict));
}

TEST(SharedDraws, ACompilerMayDropADrawAndSoShiftTheOthers) {
  struct Dropping : Target {
    std::string stage() const override { return "dropping"; }
    Randomness randomness(const Case& /*test*/) const override { return {Source::generator}; }
    Observations run_compiled(const Case& test) override {
      Case shorter = test;
      remove_dead_nodes(shorter.graph);
      return observe_eager(shorter);
    }
  } target;
  const Outcome outcome =
      check(target, make_case("", "unused = rand([4]); r = rand([4]); y = neg(r)"));
  EXPECT_EQ(outcome.verdict, Verdict::inconclusive);
}

}  // namespace
}  // namespace skew::tests
