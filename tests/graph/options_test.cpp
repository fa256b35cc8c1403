// What a case file may hand to a compiler.
#include "graph/case/options.h"

#include "graph/case/precision.h"
#include "graph/print/python.h"
#include "targets/torch/inductor_options.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

Case with(std::string_view options, std::string_view more = "") {
  return make_case("x: {size: [2]}", "y = neg(x)", formatted("options: {{{}}}\n{}", options, more));
}

TEST(CaseOptions, ThoseThatNameProgramsPathsOrSourceAreRefused) {
  for (const char* option :
       {"inductor.cpp.cxx: ./any-program", "inductor.cpp.cxx: 1", "inductor.cpp.march: x",
        "inductor.cuda.cuda_cxx: sh", "inductor.aot_inductor.output_path: /tmp/x",
        "inductor.aot-inductor.output-path: /tmp/x", "inductor.trace.enabled: true",
        "inductor.save_args: true", "inductor.fx_graph_remote_cache: true",
        "inductor.compile_threads: 500", "inductor.cpp.simdlen: '1); abort('",
        "inductor.cpp.inject_relu_bug_TESTING_ONLY: 'abort()'",
        "inductor.aot_inductor.compile_wrapper_opt_level: O1 -wrapper sh",
        "inductor.max_autotune_gemm_backends: 'ATEN,../x'", "inductor.of_a_later_version: true"}) {
    EXPECT_THAT(input_error_of([&] { with(option); }), HasSubstr("give it with --option"))
        << option;
  }
}

TEST(CaseOptions, OrdinarySwitchesAndAllThatCampaignsDrawAreAllowed) {
  EXPECT_EQ(with("inductor.max_autotune: true, inductor.max_autotune_gemm_backends: 'ATEN,CPP', "
                 "inductor.triton.cudagraphs: true, inductor.fallback_random: true, mine.level: x")
                .options.size(),
            5);
  for (const char* device : {"cpu", "cuda"}) {
    for (const OptionRange& option : inductor_options(device)) {
      for (const Value& value : option.values) {
        EXPECT_TRUE(is_inert(option.name, value)) << option.name;
      }
    }
  }
}

TEST(CaseOptions, PrecisionIsCheckedAndFollowsTheDevice) {
  EXPECT_THAT(input_error_of([] { with("precision.matmul: low"); }), HasSubstr("high or medium"));
  EXPECT_THAT(input_error_of([] { with("precision.matmull: high"); }), HasSubstr("did you mean"));
  EXPECT_THAT(input_error_of([] { with("cuda.tf32: 3"); }), HasSubstr("true or false"));
  EXPECT_EQ(precision_of(with("cuda.tf32: true, precision.half_reductions: true")), Precision());
  EXPECT_EQ(precision_of(with("cuda.tf32: true", "device: cuda")),
            (Precision{.matmul = Float32::high, .convolution = Float32::high}));
  EXPECT_EQ(precision_of(with("cuda.tf32: true, precision.matmul: highest", "device: cuda")),
            Precision{.convolution = Float32::high});
}

TEST(CaseStrings, NoneCanEndALiteralInGeneratedCode) {
  const Case test = make_case(
      "x: {size: [1]}",
      R"case(_assert_async(x, "a\"), f(\"\\\n{b}'"); y = einsum("...i,i->i", [x, x]))case");
  EXPECT_THAT(python_script(test).text(),
              testing::AllOf(HasSubstr(R"("a__, f_____b__")"), HasSubstr(R"("...i,i->i")")));
}

}  // namespace
}  // namespace skew::tests
