#include "fuzz/triage/shipped.h"

#include "base/algorithm.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/recheck.h"
#include "reports/store/variants.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// What the corpus calls this reduced case, on a target on which every case fails so or none does.
std::string shipped_name_of(const Case& reduced, Verdict kind, Verdict of_the_corpus) {
  ShippedBugs bugs({.target = "inductor"});
  const auto check = [&](auto&&...) { return Outcome{of_the_corpus}; };
  const ShippedBug* bug = bugs.match(reduced, {.verdict = kind}, check, check);
  return bug != nullptr ? bug->entry.name : "";
}

TEST(Shipped, AMatchNeedsTheCorpussCaseToFailAndTheSameIngredients) {
  using enum Verdict;
  const Case endless = make_case("x: {size: [1], values: [inf]}", "y = remainder(x, x)");
  const Case plain = make_case("x: {size: [1], fill: ones}", "y = remainder(x, x)");
  EXPECT_EQ(shipped_name_of(endless, value, value), "corpus/hunt/remainder-by-infinity.yaml");
  EXPECT_EQ(shipped_name_of(endless, value, pass), "");
  EXPECT_EQ(shipped_name_of(plain, value, value), "");
}

TEST(Shipped, WrongStridesAreTheBugThatAsStridedTurnsIntoWrongValues) {
  const Case test = make_case("x: {size: [2, 2], stride: [1, 2]}", "y = logaddexp(x, x)");
  EXPECT_EQ(shipped_name_of(test, Verdict::stride, Verdict::value),
            "corpus/hunt/layout-logaddexp.yaml");
}

TEST(Shipped, ABugOfStateIsKnownHoweverItShows) {
  const Case test = make_case("x: {size: []}, w: {size: [1]}", "y = assign(x, w)",
                              "homes: {x: class_attribute, w: global}");
  EXPECT_EQ(shipped_name_of(test, Verdict::shape, Verdict::value),
            "corpus/hunt/class-attribute-write-unseen.yaml");
}

TEST(Shipped, ACampaignSaysWhichOfThemNowPass) {
  const Scratch scratch;
  Descriptor mended{"inductor", [](auto&&...) {
                      return std::make_unique<TamperedTarget>([](const Case&, Observation&) {});
                    }};
  mended.has_worker = true;
  const Campaign campaign{
      .subject = {{.target = "inductor", .own = std::make_shared<Descriptor>(mended)}},
      .shard = {0, 8},
      .folder = scratch / "out"};
  StatusLine status;
  Ledger ledger(campaign, status);
  recheck_shipped(campaign, ledger, status, [] { return false; });
  Summary summary = ledger.summary();
  Memory::review(campaign.folder, summary, {summary.run}, false);
  ASSERT_GE(summary.fixed.size(), 5);
  EXPECT_EQ(summary.fixed[0].status, Status::fixed);
  EXPECT_THAT(summary.fixed[0].note, HasSubstr("corpus/"));
}

TEST(Ranking, ASilentWrongResultOfOrdinaryCodeLeads) {
  const Summary summary{
      .findings = {{.id = "strides", .kind = Verdict::stride, .severity = Severity::low},
                   {.id = "curiosity", .needs = {"as_strided"}},
                   {.id = "error", .kind = Verdict::compile_error, .severity = Severity::medium},
                   {.id = "crash", .kind = Verdict::crash},
                   {.id = "silent"}}};
  EXPECT_THAT(mapped(in_report_order(summary), &Finding::id),
              ElementsAre("silent", "crash", "error", "curiosity", "strides"));
}

TEST(Ranking, AGraverOrMoreOrdinaryFailureIsNoVariant) {
  const std::vector<Finding> known{{.id = "a",
                                    .severity = Severity::medium,
                                    .reduced = true,
                                    .needs = {"empty"},
                                    .cause = "pass: fuse"}};
  Finding found = known[0];
  found.id = "b";
  EXPECT_EQ(head_for(found, known), known.data());
  found.needs.clear();
  EXPECT_EQ(head_for(found, known), nullptr);
  found.needs = {"empty", "option"};
  found.severity = Severity::high;
  EXPECT_EQ(head_for(found, known), nullptr);
}

TEST(Ranking, ABugOfTheCorpusHidesNoneThatNeedsOtherIngredients) {
  std::vector<Finding> known{{.id = "a", .reduced = true, .needs = {"empty"}, .cause = "fuse"}};
  const Finding found{.id = "b", .reduced = true, .needs = {"option"}, .cause = "fuse"};
  EXPECT_EQ(head_for(found, known), known.data());
  known[0].corpus.name = "corpus/hunt/a.yaml";
  EXPECT_EQ(head_for(found, known), nullptr);
}

}  // namespace
}  // namespace skew::tests
