#include <cmath>
#include <numeric>

#include "graph/print/dot.h"
#include "graph/run/inputs.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

Observation run(std::string_view inputs, std::string_view graph, std::string_view more = "") {
  return observe_eager(make_case(inputs, graph, more)).back();
}

TEST(Operators, EverySchemaLoads) {
  size_t overloads = 0;
  for (const std::string& name : all_operator_names()) {
    overloads += overloads_of(name).size();
  }
  EXPECT_GT(overloads, 2500);
}

TEST(Operators, EachRowOfTraitsNamesOneOfATen) {
  for (const std::string_view name : names_with_traits()) {
    const std::vector<Operator>& overloads = overloads_of(name);
    EXPECT_TRUE(!overloads.empty() && overloads[0].kind == OperatorKind::aten) << name;
    EXPECT_FALSE(name.ends_with('_') && !name.ends_with("__")) << name << " reads its twin's row";
  }
}

TEST(Operators, RunWithoutCodeOfTheirOwn) {
  const Observation pooled =
      run("x: {size: [1, 1, 4, 4], fill: arange}", "y, where = max_pool2d_with_indices(x, 2)");
  EXPECT_THAT(reals(pooled.outputs[0]), ElementsAre(5, 7, 13, 15));
  EXPECT_EQ(pooled.outputs[1].dtype, DType::int64);
  EXPECT_THAT(
      reals(run("x: {size: [2, 2], values: [[1, 2], [3, 4]]}", "y = einsum('ii', [x])").outputs[0]),
      ElementsAre(5));
  EXPECT_THAT(reals(run("", "y = linspace(0, 1, 3, device='cpu', layout=strided)").outputs[0]),
              ElementsAre(0, 0.5, 1));
}

TEST(Operators, PromoteNumbersAsPythonDoes) {
  const auto dtype_of = [](std::string_view input, std::string_view line) {
    return run(formatted("x: {{dtype: {}, size: []}}, d: {{dtype: float64, size: []}}", input),
               line)
        .outputs[0]
        .dtype;
  };
  EXPECT_EQ(dtype_of("float32", "y = add(x, 2.0)"), DType::float32);
  EXPECT_EQ(dtype_of("float32", "y = add(x, d)"), DType::float64);
  EXPECT_EQ(dtype_of("bool", "y = add(x, True)"), DType::boolean);
  EXPECT_EQ(dtype_of("bool", "y = add(x, 1)"), DType::int64);
  EXPECT_EQ(dtype_of("bool", "y = add(x, 1.0)"), DType::float32);
}

TEST(Operators, RaiseAsTheProgramsOwnError) {
  const Observation failed = run("x: {size: [2]}", "check(size(x, 0) > 2); y = neg(x)");
  EXPECT_EQ(failed.failure.value_or(Failure()).message, "a runtime check failed");
  EXPECT_THAT(run("x: {size: [2]}", "y = view(x, [3])").failure.value_or(Failure()).message,
              HasSubstr("invalid for input of size 2"));
}

TEST(Inputs, AliasesShareOneStorageThatFitsThemAll) {
  const Observation seen =
      run("x: {size: [2], fill: arange}, y: {size: [2], stride: [2], offset: 1, alias: x}",
          "user_kernel(y, value=9); z = clone(x)");
  EXPECT_THAT(reals(seen.inputs[0]), ElementsAre(0, 9, 2, 9));
  EXPECT_THAT(reals(seen.outputs[0]), ElementsAre(0, 9));
  EXPECT_EQ(seen.inputs[0].storage, seen.inputs[1].storage);
}

TEST(Inputs, ACallMayChangeAnInput) {
  const Observation seen = run("x: {size: [2], fill: ones}", "y = mul(x, k)",
                               "calls: [{k: 1}, {k: 2.5, x: {dtype: float64, size: [3]}}]");
  EXPECT_EQ(seen.outputs[0].dtype, DType::float64);
  EXPECT_THAT(reals(seen.outputs[0]), ElementsAre(2.5, 2.5, 2.5));
}

// Stored cases depend on these very numbers.
TEST(Inputs, DataNeverChanges) {
  const auto data = [](std::string_view fill) {
    return reals(
        run(formatted("x: {{dtype: float64, size: [3], seed: 1, fill: {}}}", fill), "y = alias(x)")
            .outputs[0]);
  };
  EXPECT_THAT(data("integers"), ElementsAre(-3, -1, 1));
  EXPECT_THAT(data("quarters, range: [0, 1]"), ElementsAre(0.25, 0.75, 0.5));
  EXPECT_THAT(data("uniform"),
              ElementsAre(0.3285866768565029, 0.9084153065923601, 0.6979337490629405));
  EXPECT_THAT(data("normal"),
              ElementsAre(-0.7526978607110844, 1.2119809865340205, 0.8528373338232437));
}

TEST(Inputs, NormalDataHasUnitVariance) {
  const std::vector<double> numbers = reals(run("x: {size: [20000]}", "y = alias(x)").outputs[0]);
  EXPECT_NEAR(std::accumulate(numbers.begin(), numbers.end(), 0.0) / 20000, 0, 0.03);
  EXPECT_NEAR(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.0) / 20000, 1,
              0.03);
}

TEST(Dot, DrawsEachUseAndQuotesTheTitle) {
  const std::string dot =
      to_dot(make_case("x: {size: [2]}", "y = add(x, x)", R"(title: 'a "b"]; c')"));
  EXPECT_THAT(dot, HasSubstr(R"(label="a \"b\"]; c";)"));
  EXPECT_THAT(dot, HasSubstr("n0 -> n1;\n  n2 [label=\"return y\""));
}

TEST(Float8, OperandsAreRoundedAndClampedBeforeTheProduct) {
  const Case test = make_case(
      "x: {size: [2, 1], values: [17, 1000]}, w: {size: [1, 1], values: [3]}, "
      "a: {size: [], values: [0.5]}, c: {size: [1], values: [1]}",
      "y = float8_mm(x, w, a, a, c)");
  EXPECT_THAT(reals(observe_eager(test)[0].outputs[0]), ElementsAre(13, 337));
}

}  // namespace
}  // namespace skew::tests
