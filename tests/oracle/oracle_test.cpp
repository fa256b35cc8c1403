#include "oracle/oracle.h"

#include <cmath>

#include "generator/generator.h"
#include "graph/run/audit.h"
#include "graph/yaml/case_file.h"
#include "oracle/judge/extreme_operands.h"
#include "oracle/judge/structure.h"
#include "oracle/judge/variants.h"
#include "oracle/poison.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

using Change = std::function<void(Observation&)>;

Verdict verdict_after(const Case& test, const Change& change) {
  TamperedTarget target([&](const Case&, Observation& seen) { change(seen); });
  return check(target, test).verdict;
}

// Replaces one element of the first output by a function of itself.
Change element(size_t index, const std::function<double(double)>& wrong) {
  return [=](Observation& seen) {
    Snapshot& output = seen.outputs[0];
    const double value = wrong(output.number(index).real());
    write_element(output.dtype, &output.bytes[index * element_bytes(output.dtype)],
                  is_integral(output.dtype) ? Value(static_cast<int64_t>(value)) : Value(value));
  };
}

Change failing(Failure::Class type) {
  return [=](Observation& seen) { seen = {.failure = Failure{.type = type, .message = "no"}}; };
}

// The verdict when "compiling" the first graph gives what the second gives eagerly.
Verdict verdict_if_compiled_to(std::string_view inputs, std::string_view graph,
                               std::string_view compiled) {
  return verdict_after(make_case(inputs, graph), [&](Observation& seen) {
    seen = observe_eager(make_case(inputs, compiled))[0];
  });
}

Case differentiated(std::string_view inputs, std::string_view graph) {
  return make_case(inputs, graph, "calls: [{with: {backward: true}}]");
}

Change gradient(size_t index, double wrong) {
  return [=](Observation& seen) {
    Snapshot& found = seen.gradients.at(0);
    write_element(found.dtype, &found.bytes[index * element_bytes(found.dtype)], wrong);
  };
}

TEST(Oracle, ReportsAMissingErrorOnlyIfTheCallerDependsOnItsOperator) {
  const auto verdict = [](const std::string& graph) {
    const Case test =
        make_case("x: {size: [2, 2]}, i: {dtype: int64, size: [1], values: [5]}", graph);
    return verdict_after(test, [](Observation& seen) { seen = {}; });
  };
  EXPECT_EQ(verdict("a = index_select(x, 0, i); y = neg(a)"), Verdict::missing_error);
  EXPECT_EQ(verdict("v = t(x); index_fill_(v, 0, i, 1); y = neg(i)"), Verdict::missing_error);
  EXPECT_EQ(verdict("check(size(x, 0) > 2); y = neg(x)"), Verdict::missing_error);
  EXPECT_EQ(verdict("a = index_select(x, 0, i); y = neg(x)"), Verdict::inconclusive);
  EXPECT_EQ(verdict("a = index_select(x, 0, i); y = ones_like(a)"), Verdict::inconclusive);
  EXPECT_EQ(verdict("c = clone(x); index_fill_(c, 0, i, 1); y = neg(x)"), Verdict::inconclusive);
  EXPECT_EQ(verdict("y = bitwise_not(x)"), Verdict::inconclusive);
}

TEST(Oracle, ObservesGradientsOfAnUnevenWeighting) {
  const Observation seen = observe_eager(differentiated(
      "x: {size: [3], values: [1, 2, 3], requires_grad: true}, c: {size: [3], fill: ones}",
      "s = mul(x, x); y = mul(s, c)"))[0];
  EXPECT_THAT(reals(seen.gradients.at(0)), ElementsAre(-2.5, -3, -1.5));
  EXPECT_THAT(reals(seen.gradients.at(1)), ElementsAre(0, 0, 0));
}

TEST(Oracle, DoesNotDifferentiateByAnInputThatOnlyAWriteMadeRequireGrad) {
  const Observation seen = observe_eager(
      differentiated("x: {size: [1], fill: ones, requires_grad: true}, c: {size: [1], fill: ones}",
                     "add_(c, x); y = mul(c, 2)"))[0];
  EXPECT_THAT(reals(seen.gradients.at(0)), ElementsAre(-2.5));
  EXPECT_THAT(reals(seen.gradients.at(1)), ElementsAre(0));
}

TEST(Oracle, ReportsAWrongGradientThroughSavedResultsAndWrites) {
  const Case test = differentiated("x: {size: [8], requires_grad: true}",
                                   "e = exp(x); m = mul(e, 2); sigmoid_(m); y = sum(m)");
  EXPECT_EQ(verdict_after(test, [](Observation&) {}), Verdict::pass);
  EXPECT_EQ(verdict_after(test, gradient(2, 7)), Verdict::gradient);
}

TEST(Oracle, LeavesTheGradientOpenAtAKinkAndWhereThereIsNone) {
  const std::string_view inputs =
      "x: {size: [2], values: [1, 0], requires_grad: true}, z: {size: [2], values: [1, 5]}";
  EXPECT_EQ(verdict_after(differentiated(inputs, "y = maximum(x, z)"), gradient(0, 0)),
            Verdict::inconclusive);
  EXPECT_EQ(verdict_after(differentiated(inputs, "y = sqrt(x)"), gradient(1, 0)),
            Verdict::inconclusive);
}

TEST(Oracle, LeavesTheGradientOpenAtNan) {
  const auto verdict = [](std::string_view first, std::string_view limit) {
    return verdict_after(
        differentiated(formatted("x: {{size: [2], values: [{}, 3], requires_grad: true}}", first),
                       formatted("y = hardshrink(x, {})", limit)),
        gradient(0, 7));
  };
  EXPECT_EQ(verdict("2", "0.5"), Verdict::gradient);
  EXPECT_EQ(verdict("2", "nan"), Verdict::inconclusive);
  EXPECT_EQ(verdict("nan", "0.5"), Verdict::inconclusive);
}

TEST(Oracle, DoesNotAskACompilerToFailWhereOnlyEagerCannotDifferentiate) {
  const Case test =
      differentiated("x: {size: [2], requires_grad: true}", "e = exp(x); y = add_(e, 1)");
  EXPECT_EQ(verdict_after(test, [](Observation& seen) { seen = {}; }), Verdict::inconclusive);
}

TEST(Oracle, LeavesAGradientOpenThatEagerReadsFromStrayMemory) {
  const auto after_write = [](int stride) {
    return verdict_after(
        differentiated("w: {size: [2], requires_grad: true}, "
                       "x: {size: [2], stride: [2]}",
                       formatted("v = as_strided(x, [2], [{}]); y = copy_(v, w)", stride)),
        gradient(0, 7));
  };
  EXPECT_EQ(after_write(2), Verdict::gradient);
  EXPECT_EQ(after_write(1), Verdict::inconclusive);
  const auto after_norm = [](int stride) {
    return verdict_after(
        differentiated(formatted("x: {{size: [3, 2], requires_grad: true}}, m: {{size: [2]}}, "
                                 "v: {{size: [2], stride: [{}], fill: ones}}",
                                 stride),
                       "y = batch_norm(x, None, None, m, v, False, 0.1, 0.1, True)"),
        gradient(0, 7));
  };
  EXPECT_EQ(after_norm(1), Verdict::gradient);
  EXPECT_EQ(after_norm(2), Verdict::inconclusive);
}

TEST(Oracle, LeavesOpenWhatEagerReadsFromMemoryThatNothingHasWritten) {
  // Its eager result takes one element from `empty`, which the audit does not get to see.
  struct Leaky : TamperedTarget {
    using TamperedTarget::TamperedTarget;
    Observations run_eager(const Case& test) override {
      const Poison poison(Poison::fill().value_or(0x42));
      const double stray =
          reals(observe_eager(make_case("", "y = empty([4096])"))[0].outputs[0])[9];
      Observations seen = observe_eager(test);
      element(0, [=](double) { return stray; })(seen[0]);
      return seen;
    }
  };
  const Case test = make_case("x: {size: [2], fill: ones}", "y = neg(x)");
  Leaky right([](const Case&, Observation&) {});
  EXPECT_EQ(check(right, test).verdict, Verdict::inconclusive);
  Leaky wrong([](const Case&, Observation& seen) { element(1, [](double) { return 5; })(seen); });
  EXPECT_EQ(check(wrong, test).verdict, Verdict::value);
}

TEST(Oracle, LetsARoundedValueComeToEqualAnInput) {
  const Case test = make_case("x: {dtype: float64, size: [1], values: [0.1]}",
                              "a = add(x, 7); b = sub(a, 7); y = eq(b, x)");
  ASSERT_THAT(reals(observe_eager(test)[0].outputs[0]), ElementsAre(0));
  EXPECT_EQ(verdict_after(test, element(0, [](double) { return 1; })), Verdict::inconclusive);
}

TEST(Oracle, LeavesAnOverflowBetweenAnOperatorsStepsOpen) {
  const auto verdict = [](std::string_view values, std::string_view graph, double result) {
    return verdict_after(make_case(formatted("x: {{size: [2], values: [{}]}}", values), graph),
                         element(0, [=](double) { return result; }));
  };
  const double infinity = std::numeric_limits<double>::infinity();
  EXPECT_EQ(verdict("-1.71e+38, 1", "y = sub(x, x, alpha=2)", infinity), Verdict::inconclusive);
  EXPECT_EQ(verdict("-1.71e+38, 1", "y = sub(x, x, alpha=2)", 5), Verdict::value);
  EXPECT_EQ(verdict("-1.71e+10, 1", "y = sub(x, x, alpha=2)", infinity), Verdict::value);
  // The variance overflows, so eager gives zeros; and a bit-cast has no float64 run to say so.
  const std::string_view norm = "i = view(x, int32); f = view(i, float32); y = layer_norm(f, [2])";
  EXPECT_EQ(verdict("1e+30, -1e+30", norm, 1), Verdict::inconclusive);
  EXPECT_EQ(verdict("1e+10, -1e+10", norm, 5), Verdict::value);

  const auto may_overflow = [](std::string_view value, std::string_view graph) {
    return may_overflow_inside(
        make_case(formatted("x: {{size: [1], values: [{}]}}", value), graph));
  };
  EXPECT_TRUE(may_overflow("1.1e+15", "a = cat([x, x, x]); y = prod(a)"));
  EXPECT_FALSE(may_overflow("1.1e+15", "a = cat([x, x]); y = prod(a)"));
  EXPECT_FALSE(may_overflow("-1.71e+38", "y = sub(x, x)"));
  EXPECT_FALSE(may_overflow("-3.4e+38", "y = softmax(x, 0)"));
}

// The scale is next to a power of two, and the bit-cast leaves no float64 run.
TEST(Oracle, KnowsTheRoundingInsideANormalisation) {
  for (int step = 0; step < 40; ++step) {
    const Case test =
        make_case(formatted("x: {{size: [1, 2], values: [{}, 1]}}, w: {{size: [2], values: [12.96, "
                            "1]}}, b: {{size: [2], fill: ones}}",
                            1.01 + (step * 1e-5)),
                  "i = view(x, int32); y = group_norm(x, 2, w, b)", "outputs: [y, i]");
    const auto verdict = [&](double result) {
      return verdict_after(test, element(0, [=](double) { return result; }));
    };
    EXPECT_FALSE(is_finding(verdict(1)) || is_finding(verdict(1.0004))) << step;
    EXPECT_EQ(verdict(1.01), Verdict::value) << step;
  }
}

TEST(Oracle, DisjointPartsOfAStorageShareNoMemory) {
  const auto verdict = [](std::string_view second) {
    const Case test = make_case("x: {size: [4]}",
                                formatted("a = neg(x); b = slice(a, 0, 0, 4, 2); c = {}", second),
                                "outputs: [b, c]");
    return verdict_after(test, [](Observation& seen) { seen.outputs[1].storage = 9; });
  };
  EXPECT_EQ(verdict("slice(a, 0, 1, 4, 2)"), Verdict::pass);
  EXPECT_EQ(verdict("slice(a, 0, 1, 3)"), Verdict::alias);
}

TEST(Oracle, AnInputReturnedAsItIsCountsAsAnAliasWhateverItsFlag) {
  const Case test = make_case("x: {size: [2], requires_grad: true}", "y = sub(x, 0)",
                              "calls: [{with: {grad: false}}]");
  EXPECT_EQ(verdict_after(test, [](Observation& seen) { seen.outputs[0] = seen.inputs[0]; }),
            Verdict::alias);
}

TEST(Oracle, NamesEachKindOfDifference) {
  const Case test = make_case("x: {size: [2, 2], storage: 6, fill: integers}", "y = add(x, 1)");
  const std::vector<std::pair<Verdict, Change>> differences{
      {Verdict::pass, [](Observation&) {}},
      {Verdict::value, element(3, [](double y) { return y + 1; })},
      {Verdict::mutation,
       [](Observation& seen) { seen.inputs[0].bytes.back() ^= std::byte{0x40}; }},
      {Verdict::gradient, [](Observation& seen) { seen.outputs[0].requires_grad = true; }},
      {Verdict::shape, [](Observation& seen) { seen.outputs[0].size = {4, 1}; }},
      {Verdict::dtype, [](Observation& seen) { seen.outputs[0].dtype = DType::int32; }},
      {Verdict::alias, [](Observation& seen) { seen.outputs[0].storage = seen.inputs[0].storage; }},
      {Verdict::stride, [](Observation& seen) { seen.outputs[0].stride = {1, 2}; }},
      {Verdict::stride, [](Observation& seen) { seen.outputs[0].offset = 4; }},
      {Verdict::spurious_error, failing(Failure::Class::raised)},
      {Verdict::refused, failing(Failure::Class::refused)},
      {Verdict::compile_error, failing(Failure::Class::internal)},
      {Verdict::layout_assert, failing(Failure::Class::layout_assert)},
      {Verdict::crash, failing(Failure::Class::crash)},
      {Verdict::hang, failing(Failure::Class::hang)},
  };
  for (const auto& [verdict, change] : differences) {
    EXPECT_EQ(verdict_after(test, change), verdict) << verdict_names[verdict];
  }
}

TEST(Oracle, WantsAnErrorWhereEagerRaisesWhateverItSays) {
  EXPECT_EQ(verdict_if_compiled_to("x: {size: [2]}", "y = select(x, 0, 2)", "y = select(x, 0, 1)"),
            Verdict::missing_error);
  EXPECT_EQ(verdict_if_compiled_to("x: {size: [2]}", "y = select(x, 0, 2)", "y = view(x, [5])"),
            Verdict::pass);
}

TEST(Oracle, IgnoresWhatIsNeverAFinding) {
  const auto strides = [](const Ints& stride) {
    return [=](Observation& seen) { seen.outputs[0].stride = stride; };
  };
  EXPECT_EQ(verdict_after(make_case("x: {size: [1, 3]}", "y = neg(x)"), strides({99, 1})),
            Verdict::pass);
  EXPECT_EQ(verdict_after(make_case("x: {size: [0, 3]}", "y = neg(x)"), strides({5, 5})),
            Verdict::pass);
  const Case odd = make_case("x: {size: [2], values: [0, nan]}", "y = clone(x)");
  EXPECT_EQ(verdict_after(odd, element(0, std::negate())), Verdict::pass);
  EXPECT_EQ(verdict_after(odd, element(1, [](double) { return -std::nan("7"); })), Verdict::pass);
  EXPECT_EQ(verdict_after(make_case("", "y = rand([3])"), element(0, [](double) { return 9; })),
            Verdict::inconclusive);
  EXPECT_EQ(verdict_if_compiled_to("x: {size: [2]}", "y = as_strided(x, [3], [1])", "y = neg(x)"),
            Verdict::inconclusive);
}

TEST(NumericRule, ExactDataGetsNoTolerance) {
  const Change one_unit =
      element(1, [](double y) { return std::nextafter(static_cast<float>(y), 100.0F); });
  EXPECT_EQ(verdict_after(make_case("x: {size: [4], fill: quarters}", "y = add(x, 9)"), one_unit),
            Verdict::value);
  EXPECT_EQ(verdict_after(make_case("x: {size: [4]}", "y = flip(x, [0])"), one_unit),
            Verdict::value);
  EXPECT_EQ(verdict_after(make_case("x: {size: [4]}", "y = exp(x)"), one_unit), Verdict::pass);
}

TEST(NumericRule, OneWrongElementAmongManyIsCaught) {
  EXPECT_EQ(verdict_after(make_case("x: {size: [64, 64]}", "a = mm(x, x); y = exp2(a)"),
                          element(65, [](double y) { return y + std::max(1e-3, y * 0.01); })),
            Verdict::value);
}

TEST(NumericRule, CompiledCodeMayBeMorePreciseThanEager) {
  EXPECT_EQ(verdict_if_compiled_to("x: {dtype: bfloat16, size: [64]}",
                                   "a = add(x, 64); y = sub(a, 64)", "y = clone(x)"),
            Verdict::pass);
}

// Eager's float32 gelu of infinity is NaN where it runs on oneDNN.
TEST(NumericRule, TheReferenceIsFloat64AfterAnIntegerOperandToo) {
  const Case test =
      make_case("x: {dtype: int64, size: [2], fill: ones}", "a = div(x, 0); y = gelu(a)");
  const Snapshot precise =
      observe_eager(float64_variant(test, audit_call(test, test.calls[0])))[0].outputs[0];
  EXPECT_EQ(precise.dtype, DType::float64);
  EXPECT_THAT(reals(precise), testing::Each(HUGE_VAL));
}

TEST(Stability, OperandsMayBeRoundedToANarrowerResultFirst) {
  EXPECT_FALSE(is_finding(
      verdict_if_compiled_to("x: {size: [3], values: [1.25631, 0.35593, -1.51154]}",
                             "y = mean(x, dtype=bfloat16)", "a = to(x, bfloat16); y = mean(a)")));
}

TEST(Stability, RoundingNextToAJumpIsInconclusive) {
  const Case test =
      make_case("x: {size: [2], values: [0.3, 0.35]}", "a = mul(x, 10); y = floor(a)");
  EXPECT_EQ(verdict_after(test, element(0, [](double) { return 2; })), Verdict::inconclusive);
  EXPECT_EQ(verdict_after(test, element(1, [](double) { return 2; })), Verdict::value);
}

TEST(Stability, CancellationIsInconclusive) {
  const Case test =
      make_case("x: {size: [2, 3], values: [1.0e+8, -1.0e+8, 1.5, 1, 2, 1.5]}", "y = sum(x, [1])");
  EXPECT_EQ(verdict_after(test, element(0, [](double) { return 8; })), Verdict::inconclusive);
  EXPECT_EQ(verdict_after(test, element(1, [](double) { return 8; })), Verdict::value);
}

// Output 192 lies at position 127.83, whose last place is worth 8e-6 of the step to a neighbour.
TEST(Stability, AnInterpolationsPositionsAreRoundedByTheLengthOfTheirAxis) {
  const std::string_view graph =
      "i = arange(257); r = remainder(i, 2); s = mul(r, 12); m = mul(x, s); c = sub(m, 1.9);"
      "y = upsample_linear1d.vec(c, None, False, [1.5])";
  const std::string_view inputs = "x: {size: [1, 1, 257], fill: ones, requires_grad: true}";
  const auto off_by = [](double error) { return [=](double truth) { return truth + error; }; };
  const Case test = make_case(inputs, graph);
  EXPECT_EQ(verdict_after(test, element(192, off_by(3e-4))), Verdict::pass);
  EXPECT_EQ(verdict_after(test, element(192, off_by(1e-2))), Verdict::value);

  const Case backward = differentiated(inputs, graph);
  const double truth = reals(observe_eager(backward)[0].gradients[0])[127];
  EXPECT_EQ(verdict_after(backward, gradient(127, truth + 3e-4)), Verdict::pass);
  EXPECT_EQ(verdict_after(backward, gradient(127, truth + 0.1)), Verdict::gradient);
}

TEST(Stability, ACountThatRoundingDecidesIsInconclusive) {
  constexpr std::string_view x = "x: {size: [2], values: [0.3, 0.9]}";
  EXPECT_EQ(verdict_if_compiled_to(x, "a = mul(x, 10); m = ge(a, 3); y = nonzero(m)",
                                   "m = ge(x, 0.5); y = nonzero(m)"),
            Verdict::inconclusive);
  EXPECT_EQ(verdict_if_compiled_to(x, "a = mul(x, 10); m = ge(a, 2); y = nonzero(m)",
                                   "m = ge(x, 0.5); y = nonzero(m)"),
            Verdict::shape);
}

TEST(Stability, ACountThatFloat64ChangesIsInconclusive) {
  EXPECT_EQ(verdict_if_compiled_to("x: {dtype: float16, size: [1], values: [300]}",
                                   "a = mul(x, x); m = isinf(a); y = nonzero(m)",
                                   "m = isinf(x); y = nonzero(m)"),
            Verdict::inconclusive);
}

TEST(Stability, ACountThatAnOverflowMayDecideIsInconclusive) {
  const auto verdict = [](std::string_view large) {
    return verdict_if_compiled_to(formatted("x: {{size: [3], values: [0, {0}, {0}]}}", large),
                                  "a = prod(x); y = nonzero(a)", "a = sum(x); y = nonzero(a)");
  };
  EXPECT_EQ(verdict("1.1e+30"), Verdict::inconclusive);
  EXPECT_EQ(verdict("1.1e+3"), Verdict::shape);
}

TEST(Stability, ASumThatCancelsMayBeExactlyZero) {
  const Case test = make_case("x: {size: [32], fill: arange}",
                              "f = fft_fft(x); a = imag(f); b = sum(a); y = eq(a, b)");
  EXPECT_FALSE(is_finding(verdict_after(test, element(0, [](double truth) { return 1 - truth; }))));
}

TEST(Stability, TheSignOfAComputedNanIsInconclusiveWhenItIsRead) {
  const Case test = make_case("x: {size: [1], values: [-1]}", "a = log(x); y = copysign(x, a)");
  EXPECT_EQ(verdict_after(test, element(0, std::negate())), Verdict::inconclusive);
}

TEST(Oracle, SkipsACaseWhoseTensorsItCannotHold) {
  for (const std::string_view graph :
       {"a = to_sparse(x); y = to_dense(a)", "y = expand(x, [1000000, 1000000])"}) {
    EXPECT_EQ(verdict_after(make_case("x: {size: [1]}", graph), [](Observation&) {}),
              Verdict::skipped)
        << graph;
  }
}

TEST(Stability, TheSignOfAZeroIsInconclusiveWhenItIsDividedBy) {
  EXPECT_EQ(
      verdict_after(make_case("x: {size: [1], values: [-1]}", "a = relu(x); y = reciprocal(a)"),
                    element(0, std::negate())),
      Verdict::inconclusive);
}

// If a rewrite changed layouts or raised, every difference in that case would be excused.
TEST(Variants, KeepTheStructureOfNearlyAllCases) {
  int kept = 0;
  int widened = 0;
  constexpr int cases = 600;
  for (int i = 0; i < cases; ++i) {
    Case test = generate(31, i).test;
    test.calls.resize(1);
    const CallAudit audit = audit_call(test, test.calls[0]);
    const Observation eager = observe_eager(test)[0];
    kept +=
        compare_structure(
            test, eager,
            observe_eager(noise_variant(test, audit, i % 2 == 0 ? Noise::jitter : Noise::snap))[0])
            ? 0
            : 1;
    widened += observe_eager(float64_variant(test, audit))[0].outputs.size() == eager.outputs.size()
                   ? 1
                   : 0;
  }
  EXPECT_GT(kept, cases * 93 / 100);
  EXPECT_GT(widened, cases * 97 / 100);
}

}  // namespace
}  // namespace skew::tests
