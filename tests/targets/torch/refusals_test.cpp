// Real errors of each PyTorch at hand, and which of them are refusals.
#include <cstdlib>

#include "graph/case/version_range.h"
#include "oracle/oracle.h"
#include "tests/targets/torch/fixtures.h"

namespace skew::torch_tests {
namespace {

using tests::make_case;

void expect_verdicts_from(const TorchTarget& host) {
  const auto expect = [&](const std::string& backend, const Case& test, Verdict verdict) {
    TorchTarget target(host, backend);
    const Outcome outcome = check(target, test);
    EXPECT_EQ(verdict_names[outcome.verdict], verdict_names[verdict])
        << to_yaml(test) << outcome.cause;
  };
  const Case negation = make_case("x: {size: [4]}", "y = neg(x)");
  expect("wrong_backends:declines", negation, Verdict::refused);
  expect("wrong_backends:stumbles", negation, Verdict::compile_error);
  expect("wrong_backends:subtracts_bools", negation, Verdict::compile_error);
  // Its decomposition subtracts bools, and the error says that this is not supported.
  if (version_in_range(host.worker().torch_version(), ">=2.14, <2.15")) {
    expect("aot_eager_decomp_partition",
           make_case("b: {dtype: bool, size: [4]}, w: {size: []}", "y = lerp(b, b, w)"),
           Verdict::compile_error);
  }
  expect("inductor",
         make_case("x: {size: [4, 4]}", "y = mm(x, x)",
                   "options: {inductor.max_autotune_gemm: true, "
                   "inductor.max_autotune_gemm_backends: TRITON}"),
         Verdict::refused);
  for (const Case& limit :
       {make_case("x: {size: [4], requires_grad: true}", "y = heaviside(x, x)"),
        make_case("x: {size: [4], requires_grad: true}", "y = igamma(x, x)"),
        make_case("x: {size: [4]}, i: {dtype: int32, size: [4], alias: x}",
                  "add_(x, 1); y = neg(i)"),
        make_case("x: {size: [4]}",
                  "c = clone(x); s = slice(c, 0, 1); v = as_strided(s, [2], [1], 1); add_(v, 1); "
                  "y = neg(c)"),
        make_case("x: {size: [4]}",
                  "c = clone(x); u = unfold(c, 0, 2, 1); v = select(u, 0, 0); add_(v, 1); "
                  "y = neg(c)")}) {
    expect("aot_eager", limit, Verdict::refused);
  }
}

TEST(Refusals, FollowTypeAndPlace) {
  expect_verdicts_from(target_named("eager"));
}

TEST(Refusals, FollowTypeAndPlaceOnPyTorch210) {
  const char* python = std::getenv("SKEW_OTHER_PYTHON");
  if (python == nullptr) {
    GTEST_SKIP() << "SKEW_OTHER_PYTHON does not name a Python with PyTorch 2.10";
  }
  TorchSettings settings = settings_for("eager");
  settings.python = python;
  expect_verdicts_from(TorchTarget(settings));
}

TEST(Refusals, AnErrorThatOnlySpeaksOfMemoryOrDiskIsAFinding) {
  TorchTarget target = target_named("wrong_backends:blames_the_machine");
  EXPECT_EQ(check(target, make_case("x: {size: [4]}", "y = neg(x)")).verdict,
            Verdict::spurious_error);
}

}  // namespace
}  // namespace skew::torch_tests
