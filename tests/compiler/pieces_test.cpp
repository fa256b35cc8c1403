// Piecewise compilation.
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

constexpr std::string_view matrices = "x: {size: [3, 4]}, w: {size: [4, n]}";

TEST(Pieces, NothingFusesAcrossABoundary) {
  const Case test = make_case("x: {size: [4]}", "a = exp(x); boundary(); y = neg(a)");
  const Program program = program_of(test);
  ASSERT_EQ(program.pieces.size(), 2);
  EXPECT_EQ(steps_of<Launch>(program.pieces[0]).size(), 1);
  EXPECT_EQ(program.pieces[1].takes.size(), 1);
  EXPECT_EQ(program_of(test, {.split_pieces = false}).pieces.size(), 1);
}

TEST(Pieces, APaddedProductIsHandedOnWithItsRealStrides) {
  const Case test = make_case(matrices, "a = mm(x, w); boundary(); y = neg(a)", "calls: [{n: 5}]");
  EXPECT_EQ(program_of(test).pieces[1].takes[0].view.layout.stride, (Sizes{8, 1}));
  EXPECT_EQ(program_of(test, {.pad_matmuls = false}).pieces[1].takes[0].view.layout.stride,
            (Sizes{5, 1}));
  EXPECT_EQ(kernels_of(program_of(test)).size(), 1) << "cutting the padding off has fused away";
  EXPECT_EQ(verdict_with(Fault::piece_stale_strides, test), Verdict::layout_assert);
}

TEST(Pieces, SymbolicStridesAreHandedOnToo) {
  const Case test =
      make_case(matrices, "a = mm(x, w); boundary(); b = neg(a); boundary(); y = add(a, b)",
                "calls: [{n: 5}, {n: 11}, {n: 18}]\ndims: dynamic");
  EXPECT_FALSE(program_of(test).pieces[2].takes[0].view.layout.stride[0].is_constant());
  EXPECT_EQ(compilations_for(test), 1);
}

TEST(Pieces, APaddedProductThatIsAnOutputHasEagersStrides) {
  const Case test = make_case(matrices, "a = mm(x, w); boundary(); y = neg(a)",
                              "calls: [{n: 5}]\noutputs: [a, y]");
  EXPECT_EQ(program_of(test).pieces[1].takes[0].view.layout.stride, (Sizes{5, 1}));
}

TEST(Pieces, ACheckLandsWhereItsLastSymbolIsBound) {
  const Case test = make_case(
      "i: {dtype: int64, size: [], values: [3]}, j: {dtype: int64, size: [], values: [4]}, x: "
      "{size: [2]}",
      "a = item(i); boundary(); b = item(j); boundary(); check(a < 9); check(a < b); y = neg(x)");
  const Program program = program_of(test);
  EXPECT_EQ(steps_of<Assertion>(program.pieces[0]).size(), 1);
  EXPECT_EQ(steps_of<Assertion>(program.pieces[1]).size(), 1);
  EXPECT_EQ(program.pieces[1].symbols.size(), 1);
  EXPECT_TRUE(program.pieces[2].symbols.empty());
  EXPECT_EQ(verdict_with(Fault::check_in_wrong_piece, test), Verdict::compile_error);
}

TEST(Pieces, FlatteningAnUnbackedDimensionAsksNothing) {
  const Case test = make_case("x: {size: [n, 4], dims: [unbacked]}", "y = view(x, [-1])",
                              "calls: [{n: 3}, {n: 1}, {n: 0}]");
  EXPECT_TRUE(steps_of<Assertion>(program_of(test)).empty());
  EXPECT_EQ(compilations_for(test), 1);
  EXPECT_EQ(verdict_with(Fault::reshape_guards_unbacked, test), Verdict::compile_error);
}

}  // namespace
}  // namespace skew::compiler
