#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

struct Trigger {
  Fault fault;
  const char* inputs;
  const char* graph;
  Options options;
};

TEST(DeepFaults, EachNeedsItsOptionAndSymbolicSizesTogether) {
  const std::vector<Trigger> triggers{
      {Fault::deep_flip,
       "x: {dtype: int32, size: [2, 3, 4, 5], stride: [120, 40, 10, 2], offset: 1, fill: arange}",
       "y = flip(x, [0, 1])",
       {{"builtin.merge_loops", false}}},
      {Fault::deep_deviation,
       "x: {dtype: float16, size: [2, 3], stride: [1, 2]}",
       "y = std.dim(x, [0, 1], true, true)",
       {{"builtin.tile_reductions", true}}},
      {Fault::deep_triangle, "x: {dtype: int32, size: [2, 3, 4], offset: 1, fill: arange}",
       "y = tril(x, -1)"},
      {Fault::deep_cat,
       "a: {size: [2, 3, 4]}, b: {dtype: float64, size: [2, 3, 4], stride: [24, 8, 2]}",
       "y = cat([a, a, b], 1)",
       {{"builtin.reuse_buffers", false}}},
      {Fault::deep_alpha,
       "a: {size: [2, 3]}, b: {dtype: float64, size: [3], stride: [2]}",
       "y = sub(a, b, alpha=2)",
       {{"builtin.simplify", false}}},
      {Fault::deep_gather,
       "x: {dtype: float64, size: [2, 3, 4], offset: 1}, "
       "i: {dtype: int64, size: [2, 3, 4], fill: ones}",
       "y = gather(x, 0, i)",
       {{"builtin.vector_width", 4}}}};
  for (const auto& [fault, inputs, graph, options] : triggers) {
    SCOPED_TRACE(fault_names[fault]);
    Case test = make_case(inputs, graph);
    test.dynamism = Dynamism::dynamic;
    EXPECT_EQ(verdict_with(fault, test), options.empty() ? Verdict::value : Verdict::pass);
    test.options = options;
    EXPECT_EQ(verdict_with(fault, test), Verdict::value);
    test.dynamism = Dynamism::fixed;
    EXPECT_EQ(verdict_with(fault, test), Verdict::pass);
  }
}

}  // namespace
}  // namespace skew::compiler
