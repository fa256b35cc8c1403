// One cause gives one finding, and two give two.
#include "reports/store/finding.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

using testing::UnorderedElementsAre;

class Causes : public Program {
 protected:
  std::vector<std::string> causes_in(const std::string& folder) const {
    std::vector<std::string> causes;
    for (const Finding& finding : read_findings(scratch_ / folder / "findings")) {
      causes.push_back(finding.cause);
    }
    return causes;
  }
};

constexpr const char* reusing = "skew fuzz --fault buffer-reused-early --seed 1 --cases 800";

TEST_F(Causes, FailuresWithOneCureStandBeneathOneFinding) {
  ASSERT_EQ(shell(formatted("{} --jobs 2 --out out", reusing)).code, 1);
  const std::vector<Finding> findings = read_findings(scratch_ / "out/findings");
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0].cause, "option: builtin.reuse_buffers=False");
  ASSERT_FALSE(findings[0].variants.empty());
  for (const FindingVariant& variant : findings[0].variants) {
    const std::string replay =
        formatted("skew replay out/findings/{}/{}", findings[0].id, variant.file());
    EXPECT_EQ(shell(replay + " --fault buffer-reused-early").code, 1);
    EXPECT_EQ(shell(replay).code, 0);
  }
  EXPECT_THAT(read_file(scratch_ / "out/report.html"), HasSubstr(findings[0].variants[0].file()));
}

TEST_F(Causes, AMergeAndAHistoryKnowACauseByAnyOfItsSignatures) {
  shell(formatted("for i in 0 1; do {} --jobs 1 --shard $i/2 --out $i; done", reusing));
  ASSERT_NE(findings_in("0", {"id"}), findings_in("1", {"id"}));
  EXPECT_EQ(shell("skew merge 0 1 --out merged --history history").code, 1);
  EXPECT_EQ(causes_in("merged").size(), 1);
  EXPECT_EQ(shell("skew fuzz --fault buffer-reused-early --seed 2 --cases 500 --jobs 1 --out next "
                  "--history history")
                .code,
            0);
  EXPECT_EQ(causes_in("next"), causes_in("merged"));
}

TEST_F(Causes, AKnownIssueMayNameACause) {
  write_file(scratch_ / "night.yaml",
             "known: [{signature: \"option: builtin.reuse_buffers=False\", note: Mine}]\n");
  EXPECT_EQ(shell(formatted("{} night.yaml --jobs 1 --out out", reusing)).code, 0);
  EXPECT_EQ(json_at("out/summary.json")["findings"][0]["note"], "Mine");
}

// Switching fusion off mends many failures of both.
TEST_F(Causes, TwoFaultsAreToldApart) {
  shell(
      "skew fuzz --fault read-fused-past-write --fault buffer-reused-early --seed 1 "
      "--cases 2000 --jobs 2 --out out");
  EXPECT_THAT(causes_in("out"),
              UnorderedElementsAre("pass: fuse", "option: builtin.reuse_buffers=False"));
}

TEST_F(Causes, EveryCommandOfAFindingWorksInItsFolder) {
  write_file(scratch_ / "patch.py", "import torch\ntorch.PLANTED = 1\n");
  write_file(scratch_ / "mine.py", R"(import torch
def backend(module, inputs):
    return lambda *arguments: [x + torch.PLANTED for x in module(*arguments)]
)");
  write_file(scratch_ / "a.yaml",
             "format: 1\ninputs: {x: {size: [2]}}\ngraph: y = neg(x)\noutputs: [y]\n");
  const auto reduced =
      shell(formatted("ln -s {} python && skew reduce a.yaml --target mine:backend --python "
                      "./python --prelude patch.py --out 'a b/out'",
                      shell_word(SKEW_PYTHON)));
  ASSERT_EQ(reduced.code, 0) << reduced.errors;
  const std::string report = read_file(scratch_ / "a b/out/report.md");
  for (const char* part : {"### 🐛 Describe the bug", "### Error logs\n\n```text\nTraceback",
                           "### Versions\n\nIt fails on PyTorch 2.", "Is debug build:"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
  const std::string_view block = std::string_view(report).substr(report.find("```sh\n"));
  const std::vector<std::string_view> lines = split(block, '\n');
  EXPECT_THAT(lines[1], testing::EndsWith(" repro.py"));
  for (const std::string_view command : {lines[1], lines[2]}) {
    const auto result = shell(formatted("cd 'a b/out' && {}", command));
    EXPECT_EQ(result.code, 1) << command << result.errors;
    EXPECT_THAT(result.out + result.errors, testing::ContainsRegex("value|not equal"));
  }
}

}  // namespace
}  // namespace skew::tests
