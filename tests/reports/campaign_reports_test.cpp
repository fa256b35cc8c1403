#include "reports/render/campaign_reports.h"

#include "base/files.h"
#include "graph/yaml/case_file.h"
#include "oracle/failing_node.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

using testing::Not;

constexpr const char* hostile =
    "</script></pre>\"><img src=x onerror=\"document.title='broken'\">]]>|`[a](b)\xff";

class CampaignReports : public testing::Test {
 protected:
  CampaignReports() {
    add("sin", Status::known, Verdict::value, 7);
    add("cos", Status::fresh, Verdict::stride, 30);
    add("exp", Status::fresh, Verdict::value, 200);
    summary_.findings[0].link = "javascript:alert(1)";
    summary_.findings[1].repeats = 4;
    write_reports(scratch_ / "", summary_);
  }

  void add(const std::string& op, Status status, Verdict kind, uint64_t count) {
    const Case test = make_case("x: {size: [2]}", formatted("a = neg(x); b = {}(a); y = t(b)", op));
    const Outcome outcome{.verdict = kind,
                          .stage = hostile,
                          .cause = hostile,
                          .detail = hostile,
                          .contrasts = {{hostile, hostile, hostile}},
                          .name = "y"};
    Finding finding = describe_finding(test, outcome, hostile, {});
    finding.status = status;
    finding.count = count;
    finding.repeats = finding.attempts = 10;
    finding.note = finding.link = finding.replay = hostile;
    write_finding(
        scratch_ / "findings" / finding.id, finding,
        {{"case.yaml", to_yaml(test)}, {"repro.py", formatted("\n{}('<b>&amp;')\n\tpass\n", op)}});
    summary_.findings.push_back(finding);
  }

  Scratch scratch_;
  Summary summary_{.settings = {{hostile, hostile}},
                   .cases = 10,
                   .refusals = {{hostile, 1}},
                   .timeline = {{0, 0}, {60, 10}},
                   .policy = {.title = hostile},
                   .parts = {{hostile}},
                   .missing_shards = {hostile}};
};

TEST_F(CampaignReports, KeepAnyTextAsText) {
  for (const char* name : {"report.html", "junit.xml"}) {
    EXPECT_THAT(read_file(scratch_ / name), Not(HasSubstr("<img"))) << name;
  }
  EXPECT_THAT(read_file(scratch_ / "report.html"), Not(HasSubstr("href=")));
  EXPECT_THAT(read_file(scratch_ / "summary.md"), Not(testing::ContainsRegex("[^\\\\](<|`|\\[)")));
  const auto parsed =
      scratch_.shell(shell_word(SKEW_PYTHON) + R"( -c 'import xml.etree.ElementTree as tree
print([[child.tag for child in case] for case in tree.parse("junit.xml").iter("testcase")])')");
  EXPECT_EQ(parsed.out, "[['skipped'], ['failure'], ['skipped'], ['skipped'], ['skipped']]\n")
      << parsed.errors;
}

TEST_F(CampaignReports, ThePageSortsFiltersOpensAndCopiesInChromium) {
  if (scratch_.shell("command -v chromium").code != 0) {
    GTEST_SKIP() << "chromium is not installed";
  }
  write_file(scratch_ / "driven.html",
             formatted("{}<script>{}</script>", read_file(scratch_ / "report.html"),
                       read_file(source_path("tests/reports/drive_page.js"))));
  const auto browser = scratch_.shell(
      "HOME=$PWD chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--virtual-time-budget=5000 --dump-dom \"file://$PWD/driven.html\"");
  for (const char* line :
       {"at first: exp cos sin\n", "open: exp\n", "by count: sin cos exp\n",
        "reversed: exp cos sin\n", "filtered: cos\n", "shown: 1 of 3\n", "known: sin\n",
        "after a click: exp sin\n", "marked: b = exp(a)\n", "flaky: 4 of 10 runs\n",
        "copied whole: true\n", "foreign elements: 0\n"}) {
    EXPECT_THAT(browser.out, HasSubstr(line)) << browser.errors;
  }
}

TEST(FailingNode, IsTheLastThatMadeOrWroteWhatDiffersOrTheOneThatAnErrorNames) {
  const Graph graph =
      make_case("x: {size: [2]}", "a = sin(x); v = t(x); cos_(x); b = exp(a); y = t(a)").graph;
  EXPECT_EQ(failing_node(graph, {.name = "y"}), 0);
  EXPECT_EQ(failing_node(graph, {.name = "x"}), 2);
  EXPECT_EQ(failing_node(graph, {.cause = "no lowering for aten.sin.default"}), 0);
  EXPECT_EQ(failing_node(graph, {.cause = "using it failed"}), 3);
}

TEST(Timeline, StaysShortAndKeepsItsEnds) {
  Timeline night;
  for (uint64_t step = 0; step <= 6000; ++step) {
    extend(night, 5.0 * static_cast<double>(step), step);
  }
  EXPECT_LE(night.size(), 200);
  EXPECT_EQ(night.front().second, 0);
  EXPECT_EQ(night.back().second, 6000);
  const std::vector<Timeline> two{{{0, 0}, {10, 100}}, {{5, 0}, {20, 30}}};
  EXPECT_EQ(sum_of(two), Timeline({{0, 0}, {5, 50}, {10, 110}, {20, 130}}));
}

}  // namespace
}  // namespace skew::tests
