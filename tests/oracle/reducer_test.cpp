#include "oracle/reduce/reducer.h"

#include <cmath>
#include <regex>
#include <utility>

#include "base/algorithm.h"
#include "generator/generator.h"
#include "graph/run/audit.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
#include "graph/yaml/case_file.h"
#include "oracle/ingredients.h"
#include "oracle/signature.h"
#include "targets/builtin/builtin_target.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// "Fails" if some call runs a node with this operator on a first operand that satisfies `trigger`.
Reduction failing_at(const std::string& op, const std::function<bool(const Tensor&)>& trigger) {
  return {.still_fails = [=](const Case& test) {
    return std::ranges::any_of(test.calls, [&](const Call& call) {
      const CallAudit audit = audit_call(test, call);
      return std::ranges::any_of(
          std::span(test.graph.nodes).first(audit.nodes.size()), [&](const Node& node) {
            return node.op->name == op &&
                   trigger(evaluate(node.arguments[0], audit.audit.scope()).as<Tensor>());
          });
    });
  }};
}

TEST(Reducer, ShrinksEverythingThatDoesNotMatter) {
  const Case test = make_case(
      "x: {dtype: float64, size: [n, 5, 3], offset: 2, dims: [dynamic]}, w: {dtype: float64, size: "
      "[3]}",
      "a = add(x, w); b = softmax(a, 2); c = sum(b, [2], keepdim=True) as method; check(size(c, 0) "
      "> 1); y = exp(c)",
      "calls: [{n: 7}, {n: 4}]\noptions: {builtin.fuse: false}\noutputs: [a, y]");
  EXPECT_EQ(
      to_yaml(reduce(test, failing_at("sum", [](const Tensor& x) { return x.numel() >= 2; }))),
      R"(format: 1
inputs:
  x0: {dtype: float32, size: [2], fill: zeros}
graph: |
  t0 = sum.dim_IntList(x0, [])
outputs: [t0]
)");
}

TEST(Reducer, KeepsOnlyTheUnusualIngredientsThatAFailureNeeds) {
  const Case test =
      make_case("x: {dtype: complex64, size: [3, 2], fill: special}, e: {size: [0]}",
                "a = abs(x); b = cat([e, e]); y = log(a); z = as_strided(y, [2], [1])",
                "options: {builtin.fuse: false}\noutputs: [z, b]");
  const auto left_by = [&](const std::function<bool(const Tensor&)>& trigger) {
    return ingredients_of(reduce(test, failing_at("log", trigger)));
  };
  EXPECT_THAT(ingredients_of(test),
              testing::IsSupersetOf({"as_strided", "empty", "option", "rare_dtype"}));
  EXPECT_THAT(left_by([](const Tensor&) { return true; }), testing::IsEmpty());
}

TEST(Reducer, PutsAnOrdinaryViewInThePlaceOfAsStrided) {
  const Case test = make_case("x: {size: [2, 3]}", "v = as_strided(x, [3, 2], [1, 3]); y = neg(v)");
  const auto negates_a_transposed_view = [](const Case& candidate) {
    const CallAudit audit = audit_call(candidate, candidate.calls[0]);
    if (audit.nodes.size() != 2 || !candidate.graph.nodes[0].op->returns_view) {
      return false;
    }
    const auto& view = audit.audit.scope().at(candidate.graph.nodes[0].results[0]).as<Tensor>();
    return to_ints(view.size()) == Ints{3, 2} && to_ints(view.stride()) == Ints{1, 3} &&
           candidate.inputs[0].spec.size == Exprs{2, 3};
  };
  EXPECT_THAT(operator_names(reduce(test, {.still_fails = negates_a_transposed_view}).graph),
              testing::Contains("transpose"));
}

TEST(Reducer, AnIntermediateBecomesAnInputWithItsLayoutAndValues) {
  const Case test =
      make_case("x: {size: [4, 3], fill: arange}", "a = mul(x, 100); b = t(a); y = neg(b)");
  const Case reduced = reduce(test, failing_at("neg", [](const Tensor& x) {
                                return !same_significant_strides(x.size(), x.stride(),
                                                                 contiguous_strides(x.size())) &&
                                       contains(numbers_of(x), 700.0);
                              }));
  EXPECT_THAT(operator_names(reduced.graph), ElementsAre("neg"));
  EXPECT_THAT(reduced.inputs[0].spec.data.values, testing::Contains(Value(700.0)));
  EXPECT_LE(element_count(evaluate_integers(reduced.inputs[0].spec.size, {})), 4);
}

TEST(Reducer, OneCauseBehindDifferentProducersGivesOneCase) {
  const Reduction expands_a_result{.still_fails = [](const Case& test) {
    const std::vector<Node>& nodes = test.graph.nodes;
    return nodes.size() >= 2 && nodes.back().op->name == "expand" &&
           computes(nodes[nodes.size() - 2]);
  }};
  const auto reduced = [&](std::string_view producer) {
    const std::string graph = formatted("a = {}; y = expand(a, [2, 1])", producer);
    return to_yaml(reduce(make_case("x: {size: [1]}", graph), expands_a_result));
  };
  EXPECT_EQ(reduced("relu(x)"), reduced("atan2(x, x)"));
}

TEST(Reducer, OneCauseBehindDifferentViewsGivesOneCase) {
  const Reduction returns_a_view{.still_fails = [](const Case& test) {
    return !test.graph.nodes.empty() && test.graph.nodes.back().op->returns_view;
  }};
  const auto reduced = [&](std::string_view view) {
    return to_yaml(reduce(make_case("x: {size: [2]}", formatted("y = {}", view)), returns_a_view));
  };
  EXPECT_EQ(reduced("unflatten(x, 0, [-1])"), reduced("expand_as(x, x)"));
}

TEST(Reducer, ShrinksATensorThatMustStayPermutedAndDense) {
  const Case reduced = reduce(make_case("x: {size: [17, 2], stride: [1, 17]}", "y = neg(x)"),
                              failing_at("neg", [](const Tensor& x) {
                                return x.rank() == 2 && element_count(x.size()) >= 4 &&
                                       x.stride()[0] == 1 && x.stride()[1] == x.size()[0] &&
                                       x.size()[1] == 2;
                              }));
  EXPECT_THAT(evaluate_integers(reduced.inputs[0].spec.size, {}), ElementsAre(2, 2));
}

TEST(Reducer, PacksATensorWhoseRandomNumbersMatter) {
  const Reduction falls_by_a_fraction = failing_at("neg", [](const Tensor& x) {
    const auto numbers = numbers_of(x);
    return numbers.size() == 2 && numbers[0].real() > numbers[1].real() &&
           numbers[0].real() != std::round(numbers[0].real());
  });
  int reduced = 0;
  for (int offset = 1; offset <= 12; ++offset) {
    const Case test =
        make_case(formatted("x: {{size: [2], stride: [9], offset: {}}}", offset), "y = neg(x)");
    if (falls_by_a_fraction.still_fails(test)) {
      const TensorSpec spec = reduce(test, falls_by_a_fraction).inputs.at(0).spec;
      EXPECT_TRUE(!spec.stride && spec.offset == 0) << offset;
      ++reduced;
    }
  }
  EXPECT_GT(reduced, 0);
}

TEST(Reducer, ShrinksABatchWhoseLengthAnotherAxisMustKeep) {
  const Case test = make_case("x: {size: [2, 1, 1, 2]}, grid: {size: [2, 1, 1, 2]}",
                              "y = grid_sampler(x, grid, 0, 0, True)");
  const Case reduced = reduce(test, {.still_fails = [&](const Case& candidate) {
                                return candidate.inputs.size() == 2 &&
                                       candidate.graph.nodes.at(0).op->name == "grid_sampler";
                              }});
  EXPECT_THAT(evaluate_integers(reduced.inputs[1].spec.size, {}), ElementsAre(1, 1, 1, 2));
}

TEST(Reducer, ShrinksATensorBeforeItInlinesItsSize) {
  const Case reduced = reduce(make_case("x: {size: [7]}", "y = view(x, [numel(x), 1])"),
                              failing_at("view", [](const Tensor& x) { return x.numel() > 2; }));
  EXPECT_THAT(to_yaml(reduced), HasSubstr("view(x0, [3])"));
}

TEST(Reducer, NarrowsTheGapsThatMustStay) {
  const Case reduced =
      reduce(make_case("x: {size: [2, 2], stride: [16, 480]}", "y = neg(x)"),
             failing_at("neg", [](const Tensor& x) {
               return to_ints(x.size()) == Ints{2, 2} && x.stride()[1] > 2 * x.stride()[0];
             }));
  EXPECT_THAT(to_yaml(reduced), HasSubstr("stride: [1, 3]"));
}

TEST(Reducer, ShrinksThePartsOfASplitWithTheWhole) {
  const Case test = make_case("x: {size: [15]}", "a, y = split_with_sizes(x, [8, 7])");
  const auto has_two = [](const Tensor& x) { return x.numel() >= 2; };
  EXPECT_THAT(to_yaml(reduce(test, failing_at("split_with_sizes", has_two))),
              HasSubstr("size: [2]"));
}

TEST(Reducer, ShrinksASizeThatACheckHoldsToAProduct) {
  const Case test =
      make_case("x: {size: [96]}, z: {size: [32, 3]}", "check(size(x, 0) == numel(z)); y = neg(x)");
  const Reduction keeps_the_check{.still_fails = [](const Case& candidate) {
    return to_yaml(candidate).find("== numel(") != std::string::npos &&
           candidate.inputs.size() == 2 && candidate.inputs[1].spec.size.size() == 2;
  }};
  const Case reduced = reduce(test, keeps_the_check);
  EXPECT_THAT(evaluate_integers(reduced.inputs[1].spec.size, {}), ElementsAre(1, 1));
}

TEST(Reducer, ShrinksACountThatComesFromATensor) {
  const Case test =
      make_case("n: {dtype: int64, size: [], fill: integers, range: [14, 14]}, x: {size: [14]}",
                "c = item(n); a = ones([c]); y = dot(a, x)");
  const Case reduced =
      reduce(test, {.still_fails = [&](const Case& candidate) {
               return operator_names(candidate.graph) == operator_names(test.graph) &&
                      candidate.inputs.size() == 2 &&
                      to_yaml(candidate).find("ones([1") == std::string::npos;
             }});
  EXPECT_THAT(evaluate_integers(reduced.inputs.at(1).spec.size, {}), ElementsAre(1));
}

TEST(Reducer, BringsASmallIntegerDownToTheLeastThatFails) {
  const Case reduced =
      reduce(make_case("", "a = ones([14]); y = neg(a)"), {.still_fails = [](const Case& test) {
               const CallAudit audit = audit_call(test, test.calls[0]);
               return test.inputs.empty() && !audit.error && !test.graph.outputs.empty() &&
                      audit.audit.scope().at(test.graph.outputs[0]).as<Tensor>().numel() > 8;
             }});
  EXPECT_THAT(to_yaml(reduced), HasSubstr("ones([9])"));
}

TEST(Reducer, MovesOverlappingInputsTogether) {
  const Case test =
      make_case("x: {size: [4], offset: 8}, z: {size: [], offset: 11, alias: x}", "y = add(x, z)");
  const Case reduced = reduce(test, {.still_fails = [](const Case& candidate) {
                                const auto placed = place_inputs(candidate, candidate.calls[0]);
                                return placed.size() == 2 && placed[1].owner == 0 &&
                                       placed[1].offset == placed[0].offset + 3;
                              }});
  EXPECT_EQ(reduced.inputs[0].spec.offset, 0);
}

TEST(Reducer, KeepsOnlyTheDigitsThatMatter) {
  const Case test =
      make_case("x: {size: [2], values: [0.437019020318985, 0.2652165]}", "y = neg(x)");
  const Case reduced = reduce(test, failing_at("neg", [](const Tensor& x) {
                                const auto numbers = numbers_of(x);
                                return numbers.size() == 2 &&
                                       std::abs(numbers[0].real() - 0.43) < 0.04 &&
                                       std::abs(numbers[1].real() - 0.27) < 0.04;
                              }));
  EXPECT_THAT(reduced.inputs[0].spec.data.values, ElementsAre(Value(0.4), Value(0.3)));
}

TEST(Reducer, KeepsTheAxisThatAnOperatorWorksOn) {
  const Case reduced = reduce(make_case("x: {size: [2, 3, 4]}", "y = softmax(x, -1)"),
                              failing_at("softmax", [](const Tensor& x) { return x.rank() == 3; }));
  EXPECT_EQ(reduced.graph.nodes.at(0).arguments.at(1), Expr(-1));
}

TEST(Reducer, DoesNotSlideIntoUndefinedBehaviourOrAnError) {
  const Case test = make_case("x: {dtype: int64, size: [4], fill: integers, range: [1, 9]}",
                              "y = floor_divide(x, x)");
  const Case reduced = reduce(test, {.still_fails = [](const Case& candidate) {
                                return contains(operator_names(candidate.graph), "floor_divide") &&
                                       candidate.inputs[0].spec.dtype == DType::int64;
                              }});
  EXPECT_EQ(reduced.inputs[0].spec.data.fill, Fill::ones);
}

TEST(Reducer, KeepsTheBestSoFarWhenItIsStopped) {
  int successes = 0;
  Reduction reduction = failing_at("neg", [](const Tensor&) { return true; });
  reduction.on_progress = [&](const Case&) { ++successes; };
  reduction.should_stop = [&] { return successes > 0; };
  const Case reduced = reduce(
      make_case("x: {size: [9]}", "a = exp(x); b = neg(a); c = sin(b); y = cos(c)"), reduction);
  EXPECT_EQ(successes, 1);
  EXPECT_TRUE(reduction.still_fails(reduced));
}

TEST(Reducer, FollowsASizeQueryThroughViewsAndDroppedAxes) {
  const Case test = make_case("x: {size: [2], fill: ones}, w: {size: [1, 1, 2]}",
                              "n = nonzero(x); a = t(n); b = unsqueeze(a, 0); "
                              "check(size(b, 2) == size(w, 2)); y = neg(x)");
  // It needs a check that holds, between the count of `nonzero` and an input's size.
  const auto still_fails = [](const Case& candidate) {
    static const std::regex tie(R"(check\(size\([^wx]\w*, \d\) == size\((w|x1), \d\)\))");
    const CallAudit audit = audit_call(candidate, candidate.calls[0]);
    return !audit.error && std::regex_search(to_yaml(candidate), tie) &&
           candidate.inputs.size() == 2 && contains(candidate.inputs[1].spec.size, Expr(2)) &&
           candidate.graph.nodes[0].op->name == "nonzero";
  };
  const Case reduced = reduce(test, {.still_fails = still_fails});
  EXPECT_THAT(to_yaml(reduced), HasSubstr("t0 = nonzero(x0)\n  check(size(t0, 0) == size(x1, 0))"));
}

TEST(Reducer, AnUnbackedInputStandsInForWhatComesOfAnUnbackedSize) {
  const Case test = make_case("x: {size: [], dtype: int64, values: [2]}",
                              "n = item(x); a = ones([3, n]); y = neg(a)");
  const auto still_fails = [](const Case& candidate) {
    const std::vector<std::string> names = operator_names(candidate.graph);
    const auto dims = candidate.inputs.empty() ? std::vector<Dynamism>() : candidate.inputs[0].dims;
    return contains(names, "neg") && ((contains(names, "item") && contains(names, "ones")) ||
                                      (dims.size() == 2 && dims[1] == Dynamism::unbacked));
  };
  EXPECT_THAT(operator_names(reduce(test, {.still_fails = still_fails}).graph), ElementsAre("neg"));
}

TEST(Reducer, PutsAStandInForOneOfSeveralResults) {
  const Case test = make_case("x: {size: [2]}", "s, m = std_mean(x); y = neg(m)");
  const auto negates_an_intermediate = [](const Case& candidate) {
    const std::vector<Node>& nodes = candidate.graph.nodes;
    return nodes.size() == 2 && nodes[1].op->name == "neg";
  };
  EXPECT_THAT(operator_names(reduce(test, {.still_fails = negates_an_intermediate}).graph),
              ElementsAre("mul", "neg"));
}

TEST(Reducer, NarrowsAStepThatMatters) {
  const Case reduced =
      reduce(make_case("x: {size: [2], stride: [17]}", "y = neg(x)"),
             failing_at("neg", [](const Tensor& x) { return x.numel() > 1 && x.stride()[0] > 1; }));
  EXPECT_THAT(to_yaml(reduced), HasSubstr("size: [2], stride: [2]"));
}

TEST(Reducer, InlinesTheSymbolsOfOneCallsOwnInput) {
  const Case test =
      make_case("x: {size: []}", "y = neg(x)", "calls: [{n: 1}, {n: 2, x: {size: [n]}}]");
  const auto rank_grows = [](const Case& candidate) {
    const auto size_in = [&](size_t call) {
      return place_inputs(candidate, candidate.calls[call]).at(0).size;
    };
    return candidate.calls.size() == 2 && !candidate.inputs.empty() && size_in(0).empty() &&
           size_in(1) == Ints{2};
  };
  const Case reduced = reduce(test, {.still_fails = rank_grows});
  EXPECT_THAT(reduced.calls.at(1).symbols, testing::IsEmpty());
}

TEST(Reducer, NeedsFewChecksForALongGraph) {
  std::string graph = "v0 = sin(x)";
  for (int i = 1; i < 400; ++i) {
    graph += formatted("; v{} = {}(v{})", i, i == 257 ? "neg" : "sin", i - 1);
  }
  int checks = 0;
  const Reduction plain = failing_at("neg", [](const Tensor&) { return true; });
  const Case reduced =
      reduce(make_case("x: {size: [2]}", graph), {.still_fails = [&](const Case& test) {
               ++checks;
               return plain.still_fails(test);
             }});
  EXPECT_EQ(reduced.graph.nodes.size(), 1);
  EXPECT_LT(checks, 100);
}

TEST(Reducer, AnnouncesEachCandidateAndEndsTheSameInBatches) {
  const Case test = make_case("x: {size: [5, 6]}, w: {size: [6]}",
                              "a = add(x, w); b = t(a); c = neg(b); y = exp(c)");
  const Reduction plain =
      failing_at("neg", [](const Tensor& x) { return x.rank() == 2 && x.numel() > 5; });
  std::vector<Case> prepared;
  size_t largest = 0;
  size_t unannounced = 0;
  const Case reduced = reduce(test, {.still_fails =
                                         [&](const Case& candidate) {
                                           unannounced += contains(prepared, candidate) ? 0 : 1;
                                           return plain.still_fails(candidate);
                                         },
                                     .prepare =
                                         [&](std::span<const Case> upcoming) {
                                           prepared.assign(upcoming.begin(), upcoming.end());
                                           largest = std::max(largest, upcoming.size());
                                         },
                                     .most_prepared = 8});
  EXPECT_EQ(reduced, reduce(test, plain));
  EXPECT_GT(largest, 2);
  EXPECT_EQ(unannounced, 1) << "only the final renaming";
}

TEST(Reducer, SparesDearChecksOfWhatItCouldNotKeep) {
  // Zeros for `x` would bring in an infinity.
  const Case test = make_case("x: {size: [9]}", "a = exp(x); y = log(a)");
  const Reduction plain = failing_at("log", [](const Tensor&) { return true; });
  int checks = 0;
  Reduction counting{.still_fails = [&](const Case& candidate) {
    ++checks;
    return plain.still_fails(candidate);
  }};
  const Case reduced = reduce(test, counting);
  const int cheap_checks = std::exchange(checks, 0);
  counting.survives_eager = [](const Case&) { return true; };
  EXPECT_EQ(reduce(test, counting), reduced);
  EXPECT_LT(checks, cheap_checks);
}

TEST(Reducer, KeepsNothingThatEagerDoesNotSurvive) {
  Reduction reduction = failing_at("neg", [](const Tensor&) { return true; });
  reduction.survives_eager = [](const Case& test) {
    return contains(operator_names(test.graph), "exp");
  };
  const Case test = make_case("x: {size: [5]}", "a = sin(x); b = neg(a); y = exp(b)");
  EXPECT_THAT(operator_names(reduce(test, reduction).graph),
              testing::UnorderedElementsAre("neg", "exp"));
}

TEST(Reducer, BringsGeneratedFailuresDownToOneNode) {
  compiler::Settings settings;
  settings.faults.plant(compiler::Fault::fft_contiguous_strides);
  BuiltinTarget target(settings);
  for (uint64_t i = 0, found = 0; found < 15; ++i) {
    const Case test = generate(41, i).test;
    if (const Outcome outcome = check(target, test); is_finding(outcome.verdict)) {
      ++found;
      const Case reduced =
          reduce(test, {.still_fails = [&](const Case& candidate) {
                   return symptom_of(check(target, candidate)) == symptom_of(outcome);
                 }});
      EXPECT_EQ(reduced.graph.nodes.size(), 1) << to_yaml(reduced);
      EXPECT_EQ(reduced.calls.size(), 1) << to_yaml(reduced);
    }
  }
}

}  // namespace
}  // namespace skew::tests
