// What a target gets for one adapter and one row.
#include "base/files.h"
#include "fuzz/triage/investigate.h"
#include "targets/torch/rows.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

Descriptor halving_descriptor() {
  static const std::string adapter = read_file(source_path("tests/targets/torch/halving.py"));
  return describe({.name = "halving", .adapter = adapter, .earlier_stages = {"eager"}});
}

Inquiry inquiry_on(const Descriptor& descriptor) {
  const Subject subject{
      {.target = descriptor.name, .own = std::make_shared<Descriptor>(descriptor)}};
  const Shared<bool> stop;
  Child child([&](Channel& parent) {
    Investigator(subject).investigate(
        nullptr, make_case("x: {size: [3]}", "a = sin(x); y = neg(a)"), {}, stop, parent);
  });
  Inquiry inquiry;
  while (const std::optional<Json> message = child.channel().receive()) {
    inquiry.hear(*message);
  }
  return inquiry;
}

TEST(NewTarget, GetsReductionBlameAndAConfirmedReproducer) {
  const Dossier dossier = inquiry_on(halving_descriptor()).dossier.value_or(Dossier());
  EXPECT_THAT(dossier.finding.ops, ElementsAre("neg"));
  EXPECT_EQ(dossier.finding.stage, "halving");
  EXPECT_EQ(dossier.finding.ablation,
            (Ablation{{"eager", Verdict::pass}, {"halving", Verdict::value}}));
  const Scratch scratch;
  write_file(scratch / "repro.py", dossier.attachments.at("repro.py"));
  const auto result = scratch.shell(shell_word(SKEW_PYTHON) + " repro.py");
  EXPECT_EQ(result.code, 1) << result.errors;
  EXPECT_THAT(result.errors, HasSubstr("Absolute difference: 0.5"));
}

TEST(NewTarget, GetsNoFindingFromAReproducerThatFailsWithoutTheCompiler) {
  Descriptor descriptor = halving_descriptor();
  descriptor.python.run = [](auto&&...) { return FreshRun{1}; };
  const Inquiry inquiry = inquiry_on(descriptor);
  EXPECT_FALSE(inquiry.dossier);
  EXPECT_THAT(inquiry.outcome.value_or(Outcome()).cause, HasSubstr("compiler switched off"));
}

}  // namespace
}  // namespace skew::tests
