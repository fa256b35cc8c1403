#include "fuzz/triage/recognise.h"

#include "base/algorithm.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

const Outcome wrong_strides{.verdict = Verdict::stride};

Case case_with(std::string_view graph) {
  return make_case("x: {size: [2, 2]}", graph);
}

// On a target that gets wrong the strides of FFTs, of `relu` and of `exp`, where the first two are
// known.
std::string recognised_in(std::string_view graph) {
  const std::vector<Finding> known =
      mapped(std::array{"y = fft_fft(x)", "y = relu(x)"}, [](auto text) {
        Finding finding = describe_finding(case_with(text), wrong_strides, "inductor", {});
        finding.reduced = true;
        return finding;
      });
  const auto check = [](const Case& test) {
    const bool fails = std::ranges::any_of(operator_names(test.graph), [](const std::string& op) {
      return op.starts_with("fft_") || op == "relu" || op == "exp";
    });
    return fails ? wrong_strides : Outcome();
  };
  const Finding* same = recognise(case_with(graph), wrong_strides, known, check);
  return same != nullptr ? same->ops.front() : "nothing";
}

TEST(Recognise, KnowsAFindingAtItsSecondSightingAndInARelatedOperator) {
  EXPECT_EQ(recognised_in("a = sin(x); b = relu(a); y = cos(b)"), "relu");
  EXPECT_EQ(recognised_in("a = sin(x); y = fft_rfft(a)"), "fft_fft");
  EXPECT_EQ(recognised_in("a = relu(x); y = fft_rfft(a)"), "fft_fft");
}

TEST(Recognise, AKnownFindingDoesNotHideANewOneInTheSameCase) {
  EXPECT_EQ(recognised_in("a = relu(x); y = exp(a)"), "nothing");
}

}  // namespace
}  // namespace skew::tests
