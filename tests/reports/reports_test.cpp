#include "base/files.h"
#include "base/json.h"
#include "reports/render/markdown.h"
#include "reports/render/replay_results.h"
#include "reports/store/summary.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Markdown, ShowsAnyTextAsText) {
  EXPECT_EQ(markdown_text("<b>[a](b)|\n*"), R"(\<b\>\[a\](b)\| \*)");
  EXPECT_EQ(markdown_block("a\n```\nb"), "````text\na\n```\nb\n````\n");
}

TEST(ReplayResults, SurviveAnyPathInJsonAndJunit) {
  const Replay replay{
      .results = {
          {.path = "a<&\"\x01\xff.yaml",
           .outcome = {.verdict = Verdict::value, .detail = "]]></failure>"},
           .unexpected = true},
          {.path = "b.yaml", .outcome = {.verdict = Verdict::skipped}, .is_bystander = true}}};
  EXPECT_EQ(Json::parse(to_json_text(replay))["results"][0]["verdict"], "value");
  const std::string junit = to_junit(replay);
  EXPECT_THAT(junit, HasSubstr("name=\"a&#60;&#38;&#34; \xef\xbf\xbd.yaml\""));
  EXPECT_THAT(junit, HasSubstr("]]&#62;&#60;/failure&#62;</failure>"));
  EXPECT_THAT(junit, HasSubstr(R"(tests="2" failures="1" errors="0" skipped="1")"));
}

TEST(Summary, HasTheKeysThatProgramsRelyOn) {
  const Scratch scratch;
  const Finding finding = describe_finding(make_case("x: {size: []}", "n = 1 + 1; y = add(x, n)"),
                                           {.verdict = Verdict::stride}, "inductor", {});
  write_finding(scratch / "findings" / finding.id, finding);
  write_summary(scratch / "",
                {.cases = 7, .inconclusive = 1, .cpu_seconds = 2.5, .findings = {finding}});
  const Json summary = Json::parse(read_file(scratch / "summary.json"));
  EXPECT_EQ(summary["cases"], 7);
  EXPECT_EQ(summary["inconclusive"], 1);
  EXPECT_EQ(summary["cpu_seconds"], 2.5);
  const Json expected{{"id", finding.id},         {"kind", "stride"},     {"severity", "low"},
                      {"title", "stride in add"}, {"target", "inductor"}, {"nodes", 1},
                      {"ops", {"add"}},           {"count", 1},           {"first_case", 1}};
  for (const auto& [key, value] : expected.items()) {
    EXPECT_EQ(summary["findings"][0][key], value) << key;
  }
  EXPECT_EQ(Json(read_summary(scratch / "").value_or(Summary()).findings), summary["findings"]);
}

TEST(Summary, ADamagedOneIsRefusedByName) {
  const Scratch scratch;
  write_file(scratch / "summary.json", "{\"format\": 2}");
  EXPECT_THAT(input_error_of([&] { read_summary(scratch / ""); }),
              HasSubstr("summary.json: not a campaign's summary: this skew reads format 1"));
}

}  // namespace
}  // namespace skew::tests
