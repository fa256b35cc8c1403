// The CUDA back end, as far as NVRTC alone can check it.
#include "compiler/backends/cuda/kernel_cache.h"
#include "compiler/backends/cuda/source.h"
#include "compiler/backends/cuda/split.h"
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "tests/compiler/programs.h"

namespace skew::compiler::cuda {
namespace {

using testing::HasSubstr;

class Cuda : public testing::Test {
 protected:
  void SetUp() override {
    if (!is_built()) {
      GTEST_SKIP() << "this build has no CUDA toolkit";
    }
  }

  Outcome rehearse(const Case& test) const {
    BuiltinTarget target(settings_);
    return check(target, test);
  }

  Settings settings_{
      .backend = Backend::cuda, .rehearses = true, .kernels = std::make_shared<KernelCache>(90)};
  KernelCache& cache_ = *settings_.kernels;
};

TEST_F(Cuda, KernelsOfManyGeneratedCasesBuildInOneCall) {
  for (uint64_t i = 0; i < 60; ++i) {
    const Case test = case_for_cuda(31, i);
    ASSERT_FALSE(is_finding(rehearse(test).verdict)) << to_yaml(test);
  }
  cache_.build_wanted();
  EXPECT_GT(cache_.kernels(), 100);
  EXPECT_EQ(cache_.nvrtc_calls(), 1);
}

TEST_F(Cuda, AnEqualKernelOfAnotherProgramIsNotBuiltAgain) {
  rehearse(make_case("x: {size: [8]}", "y = exp(x)"));
  cache_.build_wanted();
  rehearse(make_case("x: {size: [3]}, z: {size: [8]}", "v = view(x, [3, 1]); y = exp(z)"));
  cache_.build_wanted();
  EXPECT_EQ(cache_.kernels(), 1);
  EXPECT_EQ(cache_.nvrtc_calls(), 1);
}

TEST_F(Cuda, AToolkitThatCannotCompileIsNoFinding) {
  constexpr int unknown_architecture = 11;
  settings_.rehearses = false;
  settings_.kernels = std::make_shared<KernelCache>(unknown_architecture);
  EXPECT_THAT([&] { BuiltinTarget(settings_).run_compiled(make_case("", "y = arange(8)")); },
              testing::ThrowsMessage<InstallationError>(HasSubstr("even an empty kernel")));
}

TEST_F(Cuda, NvrtcRejectsClashingBlockNames) {
  const Case test = load_case(tests::source_path("corpus/families/combo-tiled-reduction.yaml"));
  rehearse(test);
  cache_.build_wanted();
  settings_.faults.plant(Fault::combo_block_names);
  rehearse(test);
  EXPECT_THAT([&] { cache_.build_wanted(); },
              testing::ThrowsMessage<SourceError>(HasSubstr("\"R_BLOCK_")));
}

struct Planned {
  Program program;
  Plan plan;

  explicit Planned(const Case& test)
      : program(program_of(test)),
        plan(plan_launch(program, steps_of<Launch>(program).back(), {})) {}

  ThreadKernel last() const {
    return build_thread_kernel(plan.kernels.back(), program.sizes.hints(), {});
  }
};

TEST(CudaPlans, UseVectorsOnlyWhereTheyAreAligned) {
  const auto text_of = [](std::string_view input) {
    return source_of(Planned(make_case(input, "y = neg(x)")).last()).text;
  };
  EXPECT_THAT(text_of("x: {size: [64]}"), HasSubstr("= *(Vector<"));
  EXPECT_THAT(text_of("x: {size: [64], offset: 1}"), testing::Not(HasSubstr("= *(Vector<")));
  EXPECT_THAT(text_of("x: {size: [63]}"), testing::Not(HasSubstr("Vector<")));
}

TEST(CudaPlans, TestEachCallForTheAlignmentOfDynamicSizes) {
  const Case test = make_case("x: {size: [64], dims: [dynamic]}", "y = neg(x)");
  EXPECT_THAT(Planned(test).last().multiples, testing::Contains(testing::Pair(testing::_, 4)));
}

TEST(CudaPlans, KeepARowsReductionsAndElementsInOneKernel) {
  const Plan plan = Planned(make_case("x: {size: [8, 512]}", "y = softmax(x, 1)")).plan;
  ASSERT_EQ(plan.kernels.size(), 1);
  EXPECT_EQ(plan.kernels[0][0].row_axes, 1);
  EXPECT_EQ(plan.kernels[0][0].shape.lanes, 128);
}

TEST(CudaPlans, SplitALongReductionAndSpreadItsConsumerOverTheGrid) {
  const Plan plan =
      Planned(make_case("x: {size: [65536], fill: integers}", "s = sum(x); y = sub(x, s)")).plan;
  ASSERT_EQ(plan.kernels.size(), 3);
  EXPECT_EQ(plan.kernels[0][0].shares, 16);
  EXPECT_FALSE(plan.kernels[2][0].compute.formula.has(Opcode::reduce));
}

}  // namespace
}  // namespace skew::compiler::cuda
