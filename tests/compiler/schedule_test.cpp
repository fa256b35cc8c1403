// Tiles, autotuning and combo kernels. `program_of` runs each case on both back ends.
#include "base/algorithm.h"
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

Ints tiles_of(const std::vector<Axis>& axes) {
  return mapped(axes, &Axis::tile);
}

TEST(Tiles, CoverEveryLengthAroundTheirOwn) {
  const Case test = make_case("x: {size: [n], fill: integers}", "y = neg(x)",
                              "dims: dynamic\ncalls: [{n: 8}, {n: 7}, {n: 9}, {n: 16}, {n: 17}]");
  EXPECT_THAT(tiles_of(kernels_of(program_of(test, {.vector_width = 8}))[0].axes),
              testing::ElementsAre(8));
}

TEST(Tiles, BlockBothLoopsOfATransposition) {
  const Case test = make_case("x: {size: [40, 70]}", "a = t(x); y = contiguous(a)");
  EXPECT_THAT(tiles_of(kernels_of(program_of(test))[0].axes), testing::ElementsAre(16, 16));
  EXPECT_EQ(verdict_with(Fault::vector_tail, test), Verdict::value);
}

TEST(Tiles, BlockEveryDimensionOfAReduction) {
  const Case test =
      make_case("x: {size: [5, 2, 6, 2, 9], fill: integers}", "y = sum(x, [0, 2, 4])");
  const Kernel kernel = steps_of<Launch>(program_of(test, {.tile_reductions = true}))[0].kernel;
  EXPECT_THAT(mapped(kernel.block_sizes, &BlockSize::value), testing::ElementsAre(4, 4, 8));
}

TEST(Autotune, DropsTilesThatCostMoreThanTheySave) {
  const Case test = make_case("x: {size: [200]}", "y = neg(x)");
  EXPECT_EQ(kernels_of(program_of(test, {.vector_width = 2, .autotune = true}))[0].axes[0].tile,
            64);
}

TEST(Autotune, ShrinksTilesThatThrashTheCache) {
  const Case test =
      make_case("x: {size: [64, 64], stride: [1024, 1]}", "a = t(x); y = contiguous(a)");
  EXPECT_EQ(kernels_of(program_of(test, {.autotune = true}))[0].axes[0].tile, 8);
}

TEST(Combo, TakesIndependentKernelsOnly) {
  const Case test =
      make_case("x: {size: [3, 4]}, s: {size: []}",
                "a = exp(x); b = neg(s); c = sum(x, [1]); y = add(a, b)", "outputs: [a, b, c, y]");
  const auto parts = [&](const Settings& settings) {
    return mapped(steps_of<Launch>(program_of(test, settings)),
                  [](const Launch& launch) { return launch.parts.size(); });
  };
  EXPECT_THAT(parts({.combo_kernels = true}), testing::ElementsAre(3, 1));
  EXPECT_THAT(parts({}), testing::ElementsAre(1, 1, 1, 1));
}

TEST(Combo, NamesEachPartsBlocksByDimension) {
  const Case test = make_case("x: {size: [2, 4, 8]}", "a = sum(x, [0, 2]); y = amax(x, [0, 2])",
                              "outputs: [a, y]");
  const Program program =
      program_of(test, {.tile_reductions = true, .vector_width = 4, .combo_kernels = true});
  EXPECT_THAT(mapped(steps_of<Launch>(program)[0].kernel.block_sizes, &BlockSize::name),
              testing::ElementsAre("X0_BLOCK4_0", "R0_BLOCK4_0", "R1_BLOCK8_0", "X0_BLOCK4_1",
                                   "R0_BLOCK4_1", "R1_BLOCK8_1"));
}

}  // namespace
}  // namespace skew::compiler
