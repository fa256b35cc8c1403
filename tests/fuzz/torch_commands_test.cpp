// The commands on PyTorch's targets.
#include <cstdlib>

#include "base/files.h"
#include "base/json.h"
#include "fuzz/triage/investigate.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(TorchCommands, FuzzConfirmsBlamesAndReportsAWrongBackend) {
  const Scratch scratch;
  write_file(scratch / "mine.py", R"(import torch
def backend(module, inputs):
    for node in module.graph.nodes:
        if node.target is torch.cat:
            raise AssertionError("no rule for cat")
    return module.forward
)");
  // Clear of the corners in which Dynamo has bugs of its own.
  write_file(scratch / "plain.yaml",
             "format: 1\nsteps: 5\ngroups: {copies: 1, pointwise: 1}\nfeatures: {marked_dims: 0, "
             "invalid: 0}\n");
  const auto result = scratch.shell(
      "skew fuzz --target mine:backend --profile plain.yaml --cases 24 --seed 1 --jobs 1 --out "
      "out");
  ASSERT_EQ(result.code, 1) << result.errors;
  const Json summary = Json::parse(read_file(scratch / "out/summary.json"));
  EXPECT_EQ(summary["cases"], 24);
  ASSERT_EQ(summary["findings"].size(), 1);
  const Json& finding = summary["findings"][0];
  EXPECT_EQ(finding["kind"], "compile-error");
  EXPECT_EQ(finding["ops"], Json({"cat"}));
  const std::string report =
      read_file(scratch / "out/findings" / finding["id"].get<std::string>() / "report.md");
  EXPECT_THAT(report, HasSubstr("| Ablation | eager: pass, mine:backend: compile-error |"));
  EXPECT_THAT(report, HasSubstr("torch.cat("));
}

TEST(TorchCommands, ReplayHoldsTheCorpusToEachVersionsExpectations) {
  const Scratch scratch;
  const char* other = std::getenv("SKEW_OTHER_PYTHON");
  for (const char* python : {static_cast<const char*>(SKEW_PYTHON), other}) {
    if (python != nullptr) {
      const auto result =
          scratch.shell(formatted("skew replay {} --target inductor --python {}",
                                  shell_word(source_path("corpus/families")), shell_word(python)));
      EXPECT_EQ(result.code, 0) << result.out << result.errors;
      EXPECT_THAT(result.out, HasSubstr(" 0 failed\n"));
    }
  }
}

TEST(TorchCommands, ReduceKeepsARegressionPassingOnTheOtherPython) {
  const Scratch scratch;
  write_file(scratch / "mine.py", R"(import os, torch
def backend(module, inputs):
    called = [node.target for node in module.graph.nodes]
    if torch.neg in called and ("IS_NEW" in os.environ or torch.sin not in called):
        raise AssertionError("no rule for neg")
    return module.forward
)");
  write_file(scratch / "new",
             formatted("#!/bin/sh\nIS_NEW=1 exec {} \"$@\"\n", shell_word(SKEW_PYTHON)));
  write_file(scratch / "case.yaml",
             to_yaml(make_case("x: {size: [2]}", "a = sin(x); b = neg(a); y = cos(b)")));
  const auto result =
      scratch.shell(formatted("chmod +x new && skew reduce case.yaml --target mine:backend "
                              "--python ./new --python {} --out out",
                              shell_word(SKEW_PYTHON)));
  ASSERT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(read_finding(scratch / "out").ops, testing::UnorderedElementsAre("sin", "neg"));
}

TEST(TorchCommands, AStoppedCampaignPutsOffAFailureOfLowSeverity) {
  const Subject subject{{.target = "eager", .python = SKEW_PYTHON}};
  const Outcome seen{.verdict = Verdict::stride};
  const Shared<bool> stop;
  stop.set(true);
  Child child([&](Channel& parent) {
    Investigator(subject).investigate(nullptr, make_case("x: {size: [2]}", "y = neg(x)"), {}, stop,
                                      parent, &seen);
  });
  Inquiry inquiry;
  while (const std::optional<Json> message = child.channel().receive()) {
    inquiry.hear(*message);
  }
  EXPECT_EQ(inquiry.outcome.value_or(Outcome()).verdict, Verdict::skipped);
}

TEST(TorchCommands, AWrongPythonOrBackendIsBadInput) {
  const Scratch scratch;
  const auto no_python = scratch.shell("skew fuzz --target inductor --python ./missing --out out");
  EXPECT_EQ(no_python.code, 2);
  EXPECT_THAT(no_python.errors, HasSubstr("./missing"));
  const auto no_backend = scratch.shell("skew fuzz --target inductr --jobs 1 --out out");
  EXPECT_EQ(no_backend.code, 2);
  EXPECT_THAT(no_backend.errors, HasSubstr("did you mean 'inductor'?"));
}

}  // namespace
}  // namespace skew::tests
