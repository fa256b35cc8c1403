// The oracle and the reducer on cases with regions, state and steps.
#include "base/algorithm.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "oracle/reduce/reducer.h"
#include "oracle/signature.h"
#include "targets/builtin/builtin_target.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// It takes the other branch.
class Contrary : public Target {
 public:
  std::string stage() const override { return "contrary"; }
  Language language() const override { return Language::python; }
  Observations run_compiled(const Case& test) override {
    Case other = test;
    for (Node& node : other.graph.nodes) {
      node.op = node.op->name == "gt" ? &operator_named("le.Scalar") : node.op;
    }
    return observe_eager(other);
  }
};

TEST(ProgramOracle, AnotherBranchIsAFindingUnlessRoundingDecidesIt) {
  const auto verdict_at = [](std::string_view bound) {
    Contrary target;
    return check(target, make_case("x: {size: [2], values: [0.3, 0.7]}",
                                   formatted("e = exp(x); l = log(e); s = sum(l); p = gt(s, {}); "
                                             "cond(p); a = neg(x); otherwise([a]); b = mul(x, 2); "
                                             "y = end([b])",
                                             bound)))
        .verdict;
  };
  EXPECT_EQ(verdict_at("0.5"), Verdict::value);
  EXPECT_EQ(verdict_at("1.0"), Verdict::inconclusive);
}

TEST(ProgramOracle, AutocastExcusesItsOwnRoundingAndNoMore) {
  const auto verdict_with = [](std::string_view calls, double factor) {
    TamperedTarget target([&](const Case& /*test*/, Observation& seen) {
      Snapshot& result = seen.outputs[0];
      write_floating(result.dtype, result.bytes.data(), factor * result.number(0).real());
    });
    return check(target, make_case("x: {size: [4, 4], fill: uniform, range: [1, 2]}",
                                   "p = mm(x, x); y = to(p, float32)", calls))
        .verdict;
  };
  constexpr std::string_view cast = "calls: [{with: {autocast: bfloat16}}]";
  EXPECT_FALSE(is_finding(verdict_with(cast, 1.004)));
  EXPECT_EQ(verdict_with(cast, 1.5), Verdict::value);
  EXPECT_EQ(verdict_with("", 1.004), Verdict::value);
}

TEST(ProgramOracle, ATargetRefusesWhatIsBeyondItsLanguage) {
  BuiltinTarget target;
  const Outcome outcome =
      check(target, make_case("x: {size: [2]}", "y = neg(x)", "homes: {x: list}"));
  EXPECT_EQ(outcome.verdict, Verdict::refused);
  EXPECT_THAT(outcome.cause, HasSubstr("no Python state"));
}

Case tangled() {
  return make_case(
      "x: {size: [4, 3], kept: true}, w: {size: [3]}",
      "s = sum(x); p = gt(s, 0); attempt(); raise_if(k); cond(p); a = erf(x); c = mul(x, w); "
      "otherwise([a, c]); b = tanh(x); d = cos(x); e, f = end([b, d]); otherwise([e, f]); "
      "g, h = end([x, x]); i, u, v = loop(n, [g, h]); m = assign(n, n + 1); q = lgamma(u); "
      "y, z = end([v, q])",
      "calls: [{k: false, n: 2}, {k: true, n: 3, with: {after: restart, default_dtype: float64}}]\n"
      "homes: {k: key, n: closure, w: buffer}");
}

TEST(ProgramReducer, TakesEverythingAwayThatTheFailureDoesNotNeed) {
  const Case reduced = reduce(tangled(), {.still_fails = [](const Case& test) {
                                return contains(operator_names(test.graph), "erf");
                              }});
  EXPECT_THAT(operator_names(reduced.graph), ElementsAre("erf"));
  EXPECT_EQ(language_of(reduced), Language::flat);
}

TEST(ProgramReducer, KeepsAConstructAHomeAndAStepThatItDoesNeed) {
  const Case reduced = reduce(tangled(), {.still_fails = [](const Case& test) {
                                const std::vector<std::string> around = surroundings_of(test);
                                return contains(operator_names(test.graph), "loop") &&
                                       contains(around, "closure") && contains(around, "restart");
                              }});
  EXPECT_THAT(operator_names(reduced.graph), ElementsAre("loop")) << to_yaml(reduced);
  EXPECT_THAT(surroundings_of(reduced), ElementsAre("closure", "restart"));
}

TEST(ProgramSignature, AMissingGuardIsOneFindingWhicheverOperatorShowsIt) {
  const auto signature = [](std::string_view graph, std::string_view home) {
    const std::string more = formatted("calls: [{{k: 1}}, {{k: 2}}]\nhomes: {{k: {}}}", home);
    return signature_of({.verdict = Verdict::value}, make_case("x: {size: [1]}", graph, more));
  };
  EXPECT_EQ(signature("y = add(x, k)", "length"), signature("y = full([1], k)", "length"));
  EXPECT_NE(signature("y = add(x, k)", "length"), signature("y = add(x, k)", "dict"));
}

}  // namespace
}  // namespace skew::tests
