// Functionalization and re-inplacing.
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

size_t clones_in(const Case& test, const Settings& settings = {}) {
  const Program program = program_of(test, settings);
  EXPECT_EQ(program.end, test.graph.nodes.size());
  return steps_of<Clone>(program).size();
}

TEST(Functionalize, AWriteThroughAChainOfViewsShowsInEveryOther) {
  const Case test = make_case(
      "x: {size: [3, 4], fill: integers}",
      "a = neg(x); b = t(a); c = slice(b, 0, 1, 3); d = select(a, 0, 1); before = mul(d, 2); "
      "add_(c, 5); after = mul(d, 2)",
      "outputs: [a, c, d, before, after]");
  EXPECT_EQ(program_of(test).end, 7);
  EXPECT_EQ(program_of(test, {.functionalize = false}).end, 5);
}

TEST(Functionalize, AnInputIsClonedAndCopiedBackUnlessItIsWrittenInPlace) {
  const Case test = make_case("x: {size: [3, 4], stride: [6, 1], offset: 2}",
                              "r = select(x, 0, 1); mul_(r, 2); y = sum(r)");
  Case functional = test;
  functional.options["builtin.reinplace"] = false;
  EXPECT_EQ(clones_in(test, {.reinplace = false}), 2);
  EXPECT_EQ(clones_in(test), 0);
  EXPECT_EQ(verdict_with(Fault::lost_write_back, functional), Verdict::mutation);
}

TEST(Functionalize, AWriteToAWholeIntermediateFusesLikeAnyOperator) {
  const Case test =
      make_case("x: {size: [3, 4]}", "a = exp(x); add_(a, 1); relu_(a); y = sum(a, [1])");
  EXPECT_EQ(clones_in(test, {.reinplace = false}), 0);
  EXPECT_EQ(kernels_of(program_of(test)).size(), 1);
}

TEST(Functionalize, OverlappingInputsSeeEachOthersWritesAndAreGuarded) {
  const Case test = make_case("x: {size: [6], fill: integers}, z: {size: [4], offset: 1}",
                              "a = neg(z); add_(x, 1); y = add(a, z)",
                              "calls: [{}, {z: {alias: x}}, {}, {z: {alias: x}}]");
  EXPECT_EQ(compilations_for(test), 2);
  EXPECT_EQ(verdict_with(Fault::inputs_assumed_disjoint, test), Verdict::value);
}

TEST(Functionalize, LeavesInvalidWritesToLibTorch) {
  for (const std::string_view write :
       {"add_(i, 0.5)", "add_(r, x)", "add_(e, 1)", "copy_(head, tail)"}) {
    const Case test = make_case(
        "x: {size: [2, 3]}, i: {dtype: int64, size: [3]}, r: {size: [3]}",
        formatted("e = expand(r, [2, 3]); head = slice(r, 0, 0, 2); tail = slice(r, 0, 1); y = {}",
                  write));
    EXPECT_EQ(program_of(test).end, 3) << write;
  }
}

TEST(Reinplace, KeepsTheOldVersionForAReadThatWasFusedPastTheWrite) {
  const Case test = make_case("x: {size: [4]}", "a = neg(x); add_(x, 1); y = mul(a, 2)");
  EXPECT_EQ(clones_in(test), 2);
  EXPECT_EQ(verdict_with(Fault::read_fused_past_write, test), Verdict::value);
}

TEST(Reinplace, KeepsTheOldVersionForAKernelThatReadsOtherElements) {
  const Case test = make_case("x: {size: [4]}", "a = flip(x, [0]); y = copy_(x, a)");
  EXPECT_EQ(clones_in(test), 2);
  EXPECT_EQ(verdict_with(Fault::reinplace_shifted_read, test), Verdict::value);
}

TEST(Reinplace, WritesNoInputBeforeASideExit) {
  const Case test = make_case(
      "x: {size: [2, 2], fill: zeros}",
      "r = select(x, 0, 0); c = select(r, 0, 0); add_(c, 1); i = nonzero(x); y = contiguous(i)");
  EXPECT_EQ(clones_in(test), 2);
  EXPECT_EQ(compilations_for(test), 2);
}

TEST(UserKernel, GetsAStridePreservingCloneOrTheViewItself) {
  const Case test = make_case("x: {size: [8 * n]}",
                              "a = neg(x); v = as_strided(a, [1, n, 4], [8 * n, 1, n], 2); "
                              "user_kernel(v, value=2); y = sum(a)",
                              "calls: [{n: 3}, {n: 5}]\ndims: dynamic");
  const std::vector<Clone> clones = steps_of<Clone>(program_of(test, {.reinplace = false}));
  ASSERT_EQ(clones.size(), 2);
  EXPECT_EQ(clones[0].bytes.constant(), 2 * 4) << "2 + 4n elements";
  EXPECT_EQ(clones_in(test), 0);
  EXPECT_EQ(verdict_with(Fault::clone_unit_dim, test), Verdict::crash);
}

}  // namespace
}  // namespace skew::compiler
