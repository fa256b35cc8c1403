// What follows a random operator is compared on PyTorch's compilers.
#include <gtest/gtest.h>

#include "fuzz/triage/reproducer.h"
#include "tests/targets/torch/fixtures.h"

namespace skew::torch_tests {
namespace {

Case differentiated(Case test) {
  test.inputs[0].spec.requires_grad = true;
  test.calls[0].backward = true;
  return test;
}

TEST(Draws, AWrongGradientAfterDropoutIsFound) {
  TorchTarget target = target_named("wrong_backends:wrong_gradient");
  const Case test = differentiated(case_of({"d = dropout(x, 0.5, True)", "y = neg(d)"}));
  EXPECT_EQ(check(target, test).verdict, Verdict::gradient);
}

TEST(Draws, InductorIsJudgedUnderFallbackRandomAndTheReproducerShowsIt) {
  TorchTarget target = target_named("inductor");
  Case test = differentiated(case_of({"d = dropout(x, 0.5, True)", "y = relu(d)"}));
  const Outcome sound = check(target, test);
  EXPECT_EQ(sound.verdict, Verdict::pass) << sound.cause;
  EXPECT_THAT(sound.notes, testing::ElementsAre(testing::HasSubstr("fallback_random")));

  test = case_of({"d = dropout(x, 0.5, True)", "y = relu(d)"});
  test.options["inductor.cpp.inject_relu_bug_TESTING_ONLY"] = "accuracy";
  const Outcome wrong = check(target, test);
  ASSERT_EQ(wrong.verdict, Verdict::value) << wrong.cause;
  const std::string script = reproducer_for({.target = "inductor"}, test, wrong).text;
  EXPECT_THAT(script, testing::HasSubstr("\"fallback_random\": True"));
  EXPECT_THAT(script, testing::HasSubstr("assert_close(actual"));
}

}  // namespace
}  // namespace skew::torch_tests
