// Targets on a GPU. The suite `Gpu` needs one; `GpuPlumbing` does not.
#include "graph/torch/gpu.h"

#include "base/algorithm.h"
#include "base/files.h"
#include "compiler/lowering/lower.h"
#include "generator/generator.h"
#include "graph/print/cpp.h"
#include "graph/print/python.h"
#include "graph/run/audit.h"
#include "graph/yaml/case_file.h"
#include "oracle/gpu_failures.h"
#include "oracle/oracle.h"
#include "reports/reproducer/python.h"
#include "targets/builtin/builtin_target.h"
#include "targets/builtin/gpu_target.h"
#include "targets/selection.h"
#include "tests/compiler/programs.h"

namespace skew::tests {
namespace {

using compiler::Backend;

Selection on_gpu(std::string target = "builtin", std::vector<std::string> faults = {}) {
  return {.target = std::move(target), .device = "cuda", .faults = std::move(faults)};
}

Case family(std::string_view name) {
  return load_case(formatted("{}/corpus/families/{}.yaml", source_path(), name));
}

// Only the second of its three calls has an index out of range.
Case with_bad_index(std::string_view graph) {
  return make_case(
      "x: {size: [4], fill: integers}, i: {dtype: int64, size: [3], fill: integers, range: [k, k]}",
      graph, "calls: [{k: 1}, {k: 9}, {k: 2}]");
}

TEST(GpuPlumbing, ReadsTheNamesOfDevices) {
  Selection selection;
  select_device(selection, "cuda:2,0");
  EXPECT_EQ(selection.device, "cuda");
  EXPECT_THAT(selection.gpus, ElementsAre(2, 0));
  EXPECT_THAT(input_error_of([&] { select_device(selection, "cuda:"); }), HasSubstr("number"));
  EXPECT_THAT(input_error_of([&] { select_device(selection, "cdua"); }), HasSubstr("'cuda'"));
}

TEST(GpuPlumbing, DealsJobsOutToGpusAndSharesTheirMemory) {
  const auto report = [] {
    Selection selection = on_gpu("inductor");
    selection.gpus = {3, 5};
    take_gpu(selection, 3, 4);
    std::cerr << getenv("CUDA_VISIBLE_DEVICES") << ' ' << getenv("PYTORCH_CUDA_ALLOC_CONF");
    _exit(0);
  };
  EXPECT_EXIT(report(), testing::ExitedWithCode(0), "^5 .*memory_fraction:0.25");
}

TEST(GpuPlumbing, GoesOnInANewProcessAfterTheCallThatLostTheContext) {
  bool is_lost = false;
  const auto run = [&](const Case& rest) {
    return mapped(rest.calls, [&](const Call& call) {
      is_lost = is_lost || call.symbols.at("k") == Value(9);
      Observation observation;
      const GpuLoss loss{GpuLoss::device_side_assertion, "device-side assert triggered"};
      account_for_gpu(observation, is_lost ? std::optional(loss) : std::nullopt);
      return observation;
    });
  };
  const Observations calls =
      observe_past_losses(with_bad_index("y = take(x, i)"), run, [&] { is_lost = false; });
  EXPECT_THAT(mapped(calls, has_lost_context), ElementsAre(false, true, false));
  EXPECT_EQ(calls[1].failure.value_or(Failure{Failure::Class::hang}).type, Failure::Class::raised);
}

TEST(GpuPlumbing, AnIllegalAccessIsACrashEvenIfTheCallReturned) {
  Observation observation;
  account_for_gpu(observation, GpuLoss{700,
                                       "an illegal memory access was encountered\nCompile with "
                                       "`TORCH_USE_CUDA_DSA` to enable device-side assertions."});
  EXPECT_EQ(observation.failure.value_or(Failure()).type, Failure::Class::crash);
}

TEST(GpuPlumbing, TheChildObservesWhatThisProcessDoes) {
  GpuTarget child({.backend = Backend::cuda, .rehearses = true});
  BuiltinTarget own;
  for (uint64_t i = 0; i < 100; ++i) {
    const Case test = generate(32, i).test;
    const Observations eager = own.run_eager(test);
    ASSERT_EQ(judge(child, test, eager, child.run_compiled(test)).verdict,
              judge(own, test, eager, own.run_compiled(test)).verdict)
        << to_yaml(test);
  }
}

TEST(GpuPlumbing, PrintedCasesPutInputsAndConstructorsOnTheGpu) {
  const Case test = on_selected_device(on_gpu(), family("user-kernel-unit-dim"));
  EXPECT_THAT(python_script(test).text(),
              testing::AllOf(HasSubstr("padded], device=\"cuda\")"), HasSubstr(").cuda()"),
                             HasSubstr("@triton.jit"), HasSubstr("allow_tf32 = False")));
  EXPECT_THAT(cpp_function(test), HasSubstr("at::Device(\"cuda\")"));
}

TEST(GpuPlumbing, ACrashsReproducerLeavesTheDriverAloneUntilItHasForked) {
  const Case test = make_case("x: {size: [2]}", "y = neg(x)", "device: cuda");
  PythonScript script = python_script(test);
  script.prelude = "import torch._inductor.lowering\n";
  const std::string text = python_reproducer(test, {.verdict = Verdict::crash}, {script});
  EXPECT_LT(text.find("PYTORCH_NVML_BASED_CUDA_CHECK"), text.find(script.prelude));
}

TEST(GpuPlumbing, ACaseThatNamesTheGpuIsAuditedOnTheCpu) {
  const Case test =
      make_case("x: {size: [2]}", "z = ones([2], device='cuda'); y = add(x, z)", "device: cuda");
  EXPECT_FALSE(audit_call(test, test.calls[0]).error);
}

class Gpu : public testing::Test {
 protected:
  void SetUp() override {
    take_gpu(on_gpu());
    const std::string problem = input_error_of([&] { target_->facts(); });
    if (!problem.empty()) {
      ASSERT_THAT(problem, testing::ContainsRegex("CPU-only PyTorch|no GPU|CUDA toolkit"));
      GTEST_SKIP() << problem;
    }
  }

  void expect_pass(const Case& test) {
    const Outcome outcome = check(*target_, test);
    EXPECT_EQ(outcome.verdict, Verdict::pass) << to_yaml(test) << outcome.cause << outcome.detail;
  }

  std::unique_ptr<Target> target_ = on_gpu().start();
};

// Generated cases are too small for most launch shapes.
std::vector<Case> large_cases() {
  std::vector<Case> cases;
  for (const char* graph :
       {"a = mul(x, x); y = add(a, 1)", "y = sum(x)", "y = sum(x, [0])", "y = amax(x, [1])",
        "y = argmin(x, 0)", "s = sum(x, [1], True); y = sub(x, s)", "y = softmax(x, 1)",
        "t = t(x); y = contiguous(t)", "h = to(x, bfloat16); y = var(h, [1])"}) {
    for (const char* more : {"dims: static", "dims: dynamic\noptions: {builtin.autotune: true}",
                             "options: {builtin.tile_reductions: true}"}) {
      cases.push_back(make_case(
          "x: {size: [n, m], fill: integers}", graph,
          formatted("calls: [{{n: 1100, m: 1024}}, {{n: 3, m: 70001}}, {{n: 40000, m: 12}}]\n{}",
                    more)));
    }
  }
  return cases;
}

TEST_F(Gpu, LargeKernelsAgreeWithEager) {
  for (const Case& test : large_cases()) {
    expect_pass(test);
  }
}

TEST_F(Gpu, AttentionsLayoutIsPredictedForEachKernel) {
  for (const char* dtype : {"float16", "bfloat16", "float32", "float64"}) {
    for (const int width : {6, 8, 64}) {
      expect_pass(make_case(
          formatted("x: {{dtype: {}, size: [2, 16, 3, {}]}}", dtype, width),
          "q = transpose(x, 1, 2); k = contiguous(q); a = scaled_dot_product_attention(q, k, k); "
          "b = scaled_dot_product_attention(k, q, q, is_causal=True); y = add(b, a)",
          "outputs: [a, b, y]"));
    }
  }
}

TEST_F(Gpu, AnAssertionOnBothSidesIsAgreement) {
  // The compiler checks the first itself, and leaves the second to LibTorch.
  for (const char* graph : {"y = gather(x, 0, i)", "y = index_fill(x, 0, i, 1)"}) {
    const Case test = with_bad_index(graph);
    EXPECT_THAT(mapped(target_->run_eager(test), has_lost_context),
                ElementsAre(false, true, false));
    expect_pass(test);
  }
}

TEST_F(Gpu, InductorGoesOnAfterAnAssertion) {
  target_ = on_gpu("inductor").start();
  const Case test = with_bad_index("y = gather(x, 0, i)");
  const Observations compiled = target_->run_compiled(test);
  EXPECT_THAT(mapped(compiled, has_lost_context), ElementsAre(false, true, false));
  EXPECT_EQ(judge(*target_, test, target_->run_eager(test), compiled).verdict, Verdict::pass);
}

TEST_F(Gpu, AnIllegalAccessIsPinnedOnItsCase) {
  const Scratch scratch;
  write_file(scratch / "wild.py", R"(import torch
from torch._inductor import lowering
def wild(x):
    load = x.make_loader()
    return lowering.Pointwise.create(device=x.get_device(), dtype=x.get_dtype(), ranges=x.get_size(),
                                     inner_fn=lambda i: load([i[0] * 2**27]))
lowering.lowerings[torch.ops.aten.neg.default] = wild
)");
  for (const auto& [name, op] : {std::pair("a", "abs"), {"b", "neg"}, {"c", "abs"}}) {
    write_file(scratch / formatted("{}.yaml", name),
               to_yaml(make_case("x: {size: [8]}", formatted("y = {}(x)", op))));
  }
  EXPECT_THAT(
      scratch.shell("skew replay ?.yaml --target inductor --device cuda --prelude wild.py").out,
      testing::AllOf(HasSubstr("a.yaml: pass"), HasSubstr("b.yaml: crash"),
                     HasSubstr("c.yaml: pass")));
  EXPECT_EQ(
      scratch.shell("skew reduce b.yaml --target inductor --device cuda --prelude wild.py --out b")
          .code,
      0);
}

TEST_F(Gpu, TheTritonKernelDoesWhatLibTorchsDoes) {
  Case test = make_case(
      "x: {size: [3, 5, 2], stride: [1, 8, 4], offset: 3}, z: {dtype: int32, size: [5, 1]}",
      "user_kernel(x, z, 2); s = select(x, 1, 0); user_kernel(s, value=7); y = neg(x)");
  const auto python = on_gpu("eager").start();
  for (const std::string style : {"flat", "rows", "tuned", "library"}) {
    test.options["triton.user_kernel"] = style;
    const Observations triton = python->run_eager(test);
    ASSERT_FALSE(triton[0].failure) << triton[0].failure.value_or(Failure()).message;
    EXPECT_EQ(triton[0].inputs[0].bytes, target_->run_eager(test)[0].inputs[0].bytes) << style;
  }
}

TEST_F(Gpu, EachFamilysProgramFailsWithItsFault) {
  for (const auto& [name, fault] : {std::pair("user-kernel-unit-dim", "clone-unit-dim"),
                                    {"piece-boundary-strides", "piece-stale-strides"},
                                    {"attention-then-fft", "fft-contiguous-strides"},
                                    {"unbacked-size-hints", "hint-one-sided"},
                                    {"combo-tiled-reduction", "combo-block-names"}}) {
    expect_pass(family(name));
    EXPECT_TRUE(is_finding(check(*on_gpu("builtin", {fault}).start(), family(name)).verdict))
        << fault;
  }
}

// For compute-sanitizer, so it uses the GPU in this very process, and no test can follow it. Cases
// that could cost it the context are left out: those that raise, and those with an operator whose
// library kernels fault on operands that are not aligned, or assert on an index that the CPU's
// accept.
TEST(GpuSample, DISABLED_RunsGeneratedAndLargeCases) {
  ASSERT_EQ(why_no_cuda(), "");
  std::vector<Case> cases = large_cases();
  const auto may_fault = [](const Node& node) {
    const Operator& op = *node.op;
    return op.name.find("attention") != std::string::npos || op.name.starts_with("conv") ||
           op.name == "batch_norm" || (op.position_of("index") && !compiler::can_lower(op));
  };
  for (uint64_t i = 0; i < 200; ++i) {
    cases.push_back(compiler::case_for_cuda(33, i));
    if (std::ranges::any_of(cases.back().graph.nodes, may_fault) ||
        std::ranges::any_of(observe_eager(cases.back()),
                            [](const Observation& call) { return call.failure.has_value(); })) {
      cases.pop_back();
    }
  }
  BuiltinTarget target({.backend = Backend::cuda});
  for (const Case& test : cases) {
    for (const Observation& call : target.run_compiled(on_selected_device(on_gpu(), test))) {
      ASSERT_FALSE(has_lost_context(call)) << to_yaml(test);
    }
  }
  std::cout << counted(cases.size(), "case") << '\n';
}

}  // namespace
}  // namespace skew::tests
