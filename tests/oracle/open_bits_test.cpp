// Bits and decisions that no compiler promises, by the longer ways on which they reach a result.
#include "graph/run/audit.h"
#include "targets/builtin/builtin_target.h"
#include "tests/oracle/tampering.h"

namespace skew::tests {
namespace {

// As float16 these are 0, 2, 0 and 0.
constexpr std::string_view pairs = "x: {size: [2], values: [2, 0]}";

Verdict with_bits_flipped(std::string_view inputs, std::string_view graph, size_t byte,
                          uint8_t bits) {
  return outcome_after(make_case(inputs, graph, "outputs: []"),
                       [=](Observation& seen) {
                         for (Snapshot& input : seen.inputs) {
                           input.bytes.at(byte) ^= std::byte{bits};
                         }
                       })
      .verdict;
}

TEST(OpenBits, TheBuiltInCompilerMayWriteAnotherPayloadThroughAView) {
  BuiltinTarget target;
  const Case test =
      make_case("x: {size: [6], fill: special, seed: 250}",
                "h = view.dtype(x, float16); a = asin_(h); b = add_.Tensor(h, 1)", "outputs: []");
  EXPECT_EQ(check(target, test).verdict, Verdict::pass);
}

TEST(OpenBits, AnInputIsComparedInTheDtypeThatWroteIt) {
  constexpr std::string_view graph = "h = view(x, float16); a = asin_(h)";
  EXPECT_EQ(with_bits_flipped(pairs, graph, 2, 0x10), Verdict::pass);      // A NaN's payload.
  EXPECT_EQ(with_bits_flipped(pairs, graph, 1, 0x80), Verdict::pass);      // A zero's sign.
  EXPECT_EQ(with_bits_flipped(pairs, graph, 1, 0x3c), Verdict::mutation);  // 1 for 0.
  constexpr std::string_view whole = "x: {dtype: int32, size: [1], values: [1065353216]}";
  EXPECT_EQ(with_bits_flipped(whole, "f = view(x, float32); a = exp_(f)", 0, 1), Verdict::pass);
  EXPECT_EQ(with_bits_flipped(whole, "f = view(x, float32); a = exp_(f)", 2, 1), Verdict::mutation);
}

TEST(OpenBits, TheyReachEveryAliasOfAnotherDtype) {
  const auto quality = [](std::string_view inputs, std::string_view graph) {
    const Case test = make_case(inputs, graph);
    return audit_call(test, test.calls[0]).audit.quality_of("y");
  };
  for (const std::string_view graph :
       {"i = view(x, int32); a = exp_(x); y = clone(i)",
        "i = view(x, int32); a = fill_(x, nan); y = clone(i)",
        "h = view(x, float16); a = asin_(h); y = clone(x)",
        "b = view(x, uint8); a = fill_(x, nan); s = slice(b, 0, 3, 8, 4); z = zero_(s); y = "
        "clone(x)",
        "m = full([1], nan); n = cat([x, m]); s = slice(n, 0, 0, 1); i = view(s, int32); y = "
        "as_strided(i, [3], [1])",
        "t = gt(x, 0); b = view(t, uint8); a = add_(b, 2); y = clone(t)"}) {
    EXPECT_EQ(quality(pairs, graph), Quality::unspecified) << graph;
  }
  EXPECT_EQ(quality(formatted("{}, i: {{dtype: int32, size: [2], alias: x}}", pairs),
                    "a = exp_(x); y = clone(i)"),
            Quality::unspecified);
  EXPECT_EQ(quality(pairs, "i = view(x, int32); a = add_(x, 1); y = clone(i)"), Quality::exact);
  EXPECT_EQ(quality(pairs, "i = view(x, int32); a = exp_(x); b = fill_(x, 1); y = clone(i)"),
            Quality::exact);
}

TEST(OpenBits, TheSignOfAZeroMayShowInAnInteger) {
  for (const std::string_view graph :
       {"i = view(x, int32); a = relu_(x); y = clone(i)",
        "c = complex(x, x); r = view_as_real(c); f = select(r, 1, 0); y = view(f, int32)"}) {
    const auto verdict = [&](size_t byte) {
      return outcome_after(
                 make_case(pairs, graph),
                 [=](Observation& seen) { seen.outputs[0].bytes.at(byte) ^= std::byte{0x80}; })
          .verdict;
    };
    EXPECT_EQ(verdict(7), Verdict::inconclusive) << graph;
    EXPECT_EQ(verdict(3), Verdict::value) << graph;
  }
}

TEST(OpenBits, AWiderBitCastIsNoReference) {
  const Case test = make_case("x: {dtype: int32, size: [2], values: [1065353216, 1065353216]}",
                              "f = view(x, float32); e = exp(f); y = sum(e)");
  EXPECT_EQ(
      outcome_after(test, [](Observation& seen) { add_to_element(seen.outputs[0], 0, 1); }).verdict,
      Verdict::value);
}

// The mean of equal numbers is that number, but for rounding.
TEST(Ties, RoundingMayDecideAComparisonWithAnyNumber) {
  for (const std::string_view comparison :
       {"y = ne_.Scalar(m, {})", "y = eq.Scalar(m, {})", "y = isin(m, {})", "y = eq.Tensor(e, m)",
        "w = to(m, float64); y = eq.Tensor(w, e)",
        "c = complex(m, m); d = complex(e, e); y = ne(c, d)"}) {
    for (int tenths = 11; tenths < 60; tenths += 2) {
      const double number = tenths / 10.0;
      const Case test = make_case(
          formatted(
              "x: {{size: [3], values: [{0}, {0}, {0}]}}, l: {{size: [3], values: [2, -1, 1]}}",
              number),
          "s = softmax.int(l, -1); m = matmul(s, x); e = select(x, 0, 0); " +
              formatted_from(comparison, fmt::make_format_args(number)));
      const Outcome outcome = outcome_after(test, [](Observation& seen) {
        set_element(seen.outputs[0], 0, seen.outputs[0].number(0) == 0.0 ? 1 : 0);
      });
      EXPECT_FALSE(is_finding(outcome.verdict)) << comparison << " at " << number;
    }
  }
}

TEST(Ties, AComparisonThatIsNotCloseStillCounts) {
  const Case test =
      make_case("x: {size: [2], values: [0.33, 0.331]}", "m = mul(x, 10); y = ne_.Scalar(m, 3.3)");
  EXPECT_EQ(
      outcome_after(test, [](Observation& seen) { set_element(seen.outputs[0], 1, 0); }).verdict,
      Verdict::value);
}

}  // namespace
}  // namespace skew::tests
