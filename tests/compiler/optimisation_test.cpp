// That the compiler compiles: what its programs look like, and how many it needs.
#include "compiler/backends/backend.h"
#include "compiler/errors.h"
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

TEST(Fusion, AChainThroughViewsIsOneKernelWithoutDivision) {
  const Case test = make_case(
      "x: {size: [n, 6]}", "a = exp(x); b = t(a); c = slice(b, 0, 1); d = tanh(c); y = sum(d, [1])",
      "calls: [{n: 5}]\ndims: dynamic");
  const Program program = program_of(test);
  EXPECT_EQ(kernels_of(program).size(), 1);
  EXPECT_THAT(to_text(program), testing::Not(testing::HasSubstr("floor_divide")));
  EXPECT_EQ(kernels_of(program_of(test, {.fuse = false})).size(), 3);
}

TEST(Fusion, SeesThroughAsStrided) {
  EXPECT_EQ(kernels_of(program_of(make_case(
                           "x: {size: [4, 5], stride: [1, 4]}, w: {size: [5]}",
                           "a = add(x, w); b = as_strided(a, [3, 3], [5, 2], 1); y = neg(b)")))
                .size(),
            1);
}

TEST(Fusion, SoftmaxAndLayerNormAreOneKernelEach) {
  for (const std::string_view graph : {"y = softmax(x, -1)", "y = layer_norm(x, [8])"}) {
    const std::vector<Compute> kernels =
        kernels_of(program_of(make_case("x: {size: [2, 3, 8]}", graph)));
    ASSERT_EQ(kernels.size(), 1) << graph;
    EXPECT_EQ(kernels[0].axes.size(), 2) << "the two outer loops are merged";
  }
}

TEST(Fusion, DoesNotRepeatAReductionForEachRow) {
  EXPECT_EQ(kernels_of(program_of(make_case("x: {size: [4, 8]}", "m = sum(x, [0]); y = sub(x, m)")))
                .size(),
            2);
}

TEST(Fusion, DoesNotRepeatAReductionBehindAReshapeOrOverlappingWindows) {
  for (const std::string_view view : {"flatten(s)", "as_strided(s, [20, 3], [2, 1])"}) {
    const Case test =
        make_case("x: {size: [4, 16]}", formatted("s = softmax(x, 1); v = {}; y = neg(v)", view));
    const std::vector<Compute> kernels = kernels_of(program_of(test));
    EXPECT_FALSE(kernels.back().formula.has(Opcode::reduce)) << view;
  }
}

TEST(DeadCode, GoesUnlessItCanRaise) {
  const Program program =
      program_of(make_case("x: {size: [4]}, i: {dtype: int64, size: [1], values: [4]}",
                           "a = exp(x); b = gather(x, 0, i); y = alias(x)"));
  ASSERT_EQ(kernels_of(program).size(), 1);
  EXPECT_TRUE(kernels_of(program)[0].formula.has(Opcode::check_index));
}

TEST(Repeats, AreComputedOnceUnlessTheyAreOutputs) {
  const std::string_view graph = "a = exp(x); b = exp(x); c = cumsum(a, 0); y = cumsum(b, 1)";
  const Case inner = make_case("x: {size: [3, 4]}", graph, "outputs: [c, y]");
  EXPECT_EQ(kernels_of(program_of(inner)).size(), 1);
  EXPECT_EQ(kernels_of(program_of(inner, {.eliminate_repeats = false})).size(), 2);
  EXPECT_EQ(kernels_of(program_of(make_case("x: {size: [3, 4]}", graph, "outputs: [a, b]"))).size(),
            2);
}

TEST(Repeats, DifferByTheirConstantsAndTheirViews) {
  const auto kernels = [](std::string_view second) {
    const std::string graph = formatted(
        "u = select(x, 0, 0); v = select(x, 0, 1); a = add(u, 1); {}; y = matmul(a, b)", second);
    return kernels_of(program_of(make_case("x: {size: [2, 3]}", graph))).size();
  };
  EXPECT_EQ(kernels("b = add(u, 1)"), 1);
  EXPECT_EQ(kernels("b = add(u, 2)"), 2);
  EXPECT_EQ(kernels("b = add(v, 1)"), 2);
}

TEST(Simplify, FoldsConstantsAndNeutralOperands) {
  const Case test = make_case(
      "x: {size: [5], fill: special}",
      "o = ones([5]); c = add(o, o); h = div(c, 2); a = mul(x, h); b = neg(a); y = neg(b)");
  EXPECT_EQ(kernels_of(program_of(test))[0].formula.operations.size(), 1);
  EXPECT_GT(kernels_of(program_of(test, {.simplify = false}))[0].formula.operations.size(), 5);
}

TEST(Simplify, KeepsWhatInfinityAndNegativeZeroNeed) {
  const Case test = make_case("x: {size: [2], values: [.inf, -0.0]}",
                              "a = mul(x, 0); b = add(x, 0); y = reciprocal(b)", "outputs: [a, y]");
  const std::vector<Compute> kernels = kernels_of(program_of(test));
  EXPECT_TRUE(kernels[0].formula.has(Opcode::multiply));
  EXPECT_TRUE(kernels[1].formula.has(Opcode::add));
}

TEST(Copies, AreLeftOutUnlessTheyAreOutputs) {
  const std::string_view graph = "a = clone(x); y = cumsum(a, 0)";
  EXPECT_EQ(kernels_of(program_of(make_case("x: {size: [4]}", graph))).size(), 0);
  EXPECT_EQ(kernels_of(program_of(make_case("x: {size: [4]}", graph, "outputs: [a, y]"))).size(),
            1);
}

TEST(Decompositions, LetAnOperatorFuse) {
  const Case test = make_case("x: {size: [3, 6]}", "a = glu(x); y = logsumexp(a, [1])");
  EXPECT_EQ(program_of(test).end, 2);
  EXPECT_EQ(program_of(test, {.decompose = false}).end, 0);
}

TEST(Memory, ADeadBufferIsReused) {
  const Case test =
      make_case("x: {size: [4, 4]}", "a = neg(x); b = cumsum(a, 0); c = neg(b); y = cumsum(c, 0)");
  const auto donors = [&](const Settings& settings) {
    return std::ranges::count_if(program_of(test, settings).buffers,
                                 [](const Buffer& buffer) { return buffer.donor.has_value(); });
  };
  EXPECT_EQ(donors({}), 1);
  EXPECT_EQ(donors({.reuse_buffers = false}), 0);
}

TEST(Guards, OneCompilationServesAllTheCallsThatTheyAdmit) {
  const auto count = [](std::string_view more) {
    return compilations_for(
        make_case("x: {size: [n, 4]}", "a = reshape(x, [-1, 2]); y = softmax(a, 0)", more));
  };
  EXPECT_EQ(count("dims: dynamic\ncalls: [{n: 3}, {n: 9}, {n: 64}, {n: 2}]"), 1);
  EXPECT_EQ(count("dims: dynamic\ncalls: [{n: 3}, {n: 1}, {n: 5}, {n: 1}]"), 2);
  EXPECT_EQ(count("dims: auto\ncalls: [{n: 3}, {n: 9}, {n: 64}, {n: 2}]"), 2);
  EXPECT_EQ(count("dims: static\ncalls: [{n: 3}, {n: 9}, {n: 64}, {n: 3}]"), 3);
}

TEST(Unbacked, ChecksAreDeferredAndCountsNeedNoRecompilation) {
  const Case test = make_case("x: {size: [40], fill: integers, seed: s}",
                              "i = nonzero(x); check(size(i, 0) % 2 == 0); y = mul(i, 2)",
                              "calls: [{s: 1}, {s: 2}, {s: 3}, {s: 4}, {s: 5}, {s: 6}]");
  EXPECT_EQ(compilations_for(test), 1);
  const std::vector<Assertion> assertions = steps_of<Assertion>(program_of(test));
  EXPECT_EQ(std::ranges::count(assertions, "a runtime check failed", &Assertion::error), 1);
  const Observations eager = observe_eager(test);
  EXPECT_THAT(std::ranges::count_if(
                  eager, [](const Observation& seen) { return seen.failure.has_value(); }),
              testing::AllOf(testing::Gt(0), testing::Lt(6)));
}

// With one row, `contiguous` returns its argument; with more it copies.
TEST(Unbacked, ACountOfOneLeavesThroughASideExit) {
  EXPECT_EQ(compilations_for(
                make_case("x: {size: [2, 2], fill: ones}", "i = nonzero(x); y = contiguous(i)",
                          "outputs: [i, y]\ncalls: [{}, {x: {values: [0, 0, 1, 0]}}, {}]")),
            2);
}

TEST(Programs, AnUnknownOperatorMayWriteAndAliasAnything) {
  const Case test = make_case(
      "x: {size: [2, 3], fill: integers}",
      "a = neg(x); b = contiguous(a); c = select(a, 0, 1); d = mul(c, 2); cumsum_(c, 0); t_(b); "
      "copy_(x, d); y = sum(a, [0])",
      "outputs: [a, b, c, d, y]");
  EXPECT_EQ(program_of(test).end, 4);
  EXPECT_EQ(compilations_for(test), 2);
}

TEST(Interpreter, StopsALoadOutOfBounds) {
  const Kernel kernel{{DType::int64, DType::float32},
                      {Instruction{.opcode = Opcode::size, .result = 0},
                       Instruction{Opcode::load, DType::float32, 1, {0, -1, -1}}}};
  std::array<std::byte, 8> two_floats{};
  const auto load_at = [&](int64_t position) {
    return interpret(std::array{&kernel})
        ->run(0, std::array{Memory{two_floats.data(), 8}}, std::array{position});
  };
  EXPECT_TRUE(load_at(1));
  EXPECT_THROW(load_at(2), AccessError);
  EXPECT_THROW(load_at(-1), AccessError);
}

TEST(Options, AMisspeltOneIsAnError) {
  Settings settings;
  EXPECT_THAT(tests::input_error_of([&] { apply_options({{"builtin.fuze", false}}, settings); }),
              testing::HasSubstr("did you mean 'builtin.fuse'"));
  apply_options({{"builtin.fuse", false}, {"inductor.anything", 3}}, settings);
  EXPECT_FALSE(settings.fuse);
  EXPECT_THAT(
      tests::input_error_of([&] { apply_options({{"builtin.vector_width", -1}}, settings); }),
      testing::HasSubstr("from 0 to 1024"));
}

}  // namespace
}  // namespace skew::compiler
