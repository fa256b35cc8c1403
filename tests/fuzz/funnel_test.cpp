#include "fuzz/campaign/funnel.h"

#include "tests/support/support.h"

namespace skew::tests {
namespace {

// One is wrong for numbers, and one for a size that is a symbol.
constexpr std::string_view wrong_decompositions = R"(import torch
from torch._inductor import decomposition
def twice(x):
    return (x + x).sinh()
def of_plain_size(x):
    assert all(type(size) is int for size in x.shape), "planted"
    return NotImplemented
table = decomposition.select_decomp_table()
table = {**table, torch.ops.aten.asinh.default: twice, torch.ops.aten.atan.default: of_plain_size}
decomposition.fast_random_decomps = lambda: table
)";

// The verdicts of Inductor on what the first three rounds promote, of a profile with one operator.
std::set<Verdict> verdicts_of_promoted(const std::string& op) {
  static const Selection selection{.target = "inductor",
                                   .python = SKEW_PYTHON,
                                   .prelude = {.source = std::string(wrong_decompositions)}};
  static const std::unique_ptr<Target> target = selection.start();
  Profile profile = read_profile("format: 1\ngroups: {pointwise: 1}\n", "one");
  for (const std::string& other : generated_operators()) {
    profile.operators[other] = other == op ? 1 : 0;
  }
  const Menu menu(profile);
  const Funnel funnel(selection, {.menu = &menu});
  std::set<Verdict> verdicts;
  uint64_t screened = 0;
  for (uint64_t number = 0; number < 12; ++number) {
    if (const std::optional<Case> hit = funnel.promoted(*target, 1, number, screened)) {
      EXPECT_THAT(operator_names(hit->graph), testing::Contains(testing::StartsWith(op)));
      verdicts.insert(check(*target, *hit).verdict);
    }
  }
  EXPECT_GT(screened, 0);
  return verdicts;
}

TEST(TorchFunnel, PromotesWhatADecompositionGetsWrongAndNothingElse) {
  EXPECT_THAT(verdicts_of_promoted("asinh"), testing::Contains(Verdict::value));
  EXPECT_THAT(verdicts_of_promoted("atan"), ElementsAre(Verdict::compile_error));
  EXPECT_THAT(verdicts_of_promoted("cos"), ElementsAre());
}

}  // namespace
}  // namespace skew::tests
