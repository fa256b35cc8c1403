// Campaign files, memory across runs, shards and merges, through the program.
#include "tests/support/program.h"

namespace skew::tests {
namespace {

using Nightly = Program;

constexpr const char* fft = " --seed 1 --cases 100 --jobs 1 --fault fft-contiguous-strides ";

TEST_F(Nightly, ACampaignFileSharesItsBudgetAndFlagsOverrideIt) {
  std::filesystem::create_directory(scratch_ / "conf");
  write_file(scratch_ / "conf/mine.yaml", shell("skew profile strided").out);
  write_file(scratch_ / "conf/night.yaml",
             "\xef\xbb\xbf"
             "format: 1\r\ntitle: A <night>\r\ntargets: [builtin]\r\nprofiles: [fft, mine.yaml]\r\n"
             "fault: fft-contiguous-strides\r\nbudget: {cases: 5000, time: 1h}\r\n"
             "limits:\r\n  max-memory: 4 GB\r\nseed: 3\r\nout: results\r\nknown:\r\n");
  const auto result = shell("skew fuzz conf/night.yaml --cases 101");
  EXPECT_EQ(result.code, 1) << result.errors;
  const Json summary = json_at("conf/results/summary.json");
  EXPECT_EQ(summary["title"], "A <night>");
  EXPECT_EQ(summary["cases"], 101);
  EXPECT_EQ(summary["findings"].size(), 1);
  EXPECT_EQ(summary["parts"].size(), 2);
  EXPECT_EQ(json_at("conf/results/parts/builtin-cpu-fft/summary.json")["cases"], 51);

  EXPECT_EQ(shell("skew fuzz conf/night.yaml --cases 120").code, 0) << "it is known by now";
  EXPECT_EQ(
      shell(
          "rm conf/results/report.html && skew report conf/results && ls conf/results/report.html")
          .code,
      0);
  EXPECT_EQ(json_at("conf/results/summary.json")["cases"], 120);
  EXPECT_THAT(shell("skew fuzz conf/night.yaml --profile fft").errors,
              HasSubstr("several targets"));
}

TEST_F(Nightly, ACampaignFilesMistakesAreNamedWithTheirPlace) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"targts: [builtin]", "c.yaml:1:1: unknown key 'targts'; did you mean 'targets'?"},
      {"seed: 1\ntime: soon", "c.yaml:2:7: time: 'soon' is not a time"},
      {"cases: many", "c.yaml:1:8: cases: 'many' is not"},
      {"profiles: [ftt]", "did you mean 'fft'?"},
      {"target: builtin\ntargets: [eager]", "'target' is given twice"},
      {"known: [{signature: a, nte: b}]", "did you mean 'note'?"},
      {"known: [{note: b}]", "needs the signature"},
      {"format: 2\nlater: 1", "reads format 1"},
      {"seed: &a [*a]", "a value that holds it"}};
  for (const auto& [text, cause] : mistakes) {
    write_file(scratch_ / "c.yaml", text);
    const auto result = shell("skew fuzz c.yaml --cases 1");
    EXPECT_EQ(result.code, 2) << text;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  EXPECT_FALSE(exists(scratch_ / "skew-out"));
}

TEST_F(Nightly, TheExampleCampaignRuns) {
  const auto result =
      shell("skew fuzz '" + source_path() +
            "/examples/nightly.yaml' --target builtin --cases 12 --history h --out out");
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_EQ(json_at("out/summary.json")["cases"], 12);
}

TEST_F(Nightly, AFindingIsNewThenKnownThenFixedThenRegressed) {
  const auto night = [&](const std::string& out, const std::string& flags) {
    const int code = shell(formatted("skew fuzz {} --history past --out {}", flags, out)).code;
    const Json summary = json_at(out + "/summary.json");
    std::string story = std::to_string(code);
    for (const char* list : {"findings", "fixed"}) {
      for (const Json& finding : summary[list]) {
        story += " " + finding["status"].get<std::string>();
      }
    }
    return story;
  };
  EXPECT_EQ(night("1", fft), "1 new");
  EXPECT_EQ(night("1", fft), "1 new") << "the same run again";
  EXPECT_EQ(night("2", fft), "0 known");
  EXPECT_EQ(night("3", "--cases 0 --fault fft-contiguous-strides"), "0") << "not seen is not fixed";
  EXPECT_EQ(night("4", "--cases 10 --seed 1"), "0 fixed");
  EXPECT_THAT(read_file(scratch_ / "4/report.html"), HasSubstr("data-status=\"fixed\""));
  EXPECT_EQ(night("5", "--cases 10 --seed 1"), "0");
  EXPECT_EQ(night("6", "--cases 0 --fault fft-contiguous-strides"), "1 regressed");
  EXPECT_EQ(shell("skew replay 6 --fault fft-contiguous-strides").code, 1);
  EXPECT_EQ(night("7", fft), "0 known");
}

TEST_F(Nightly, AKnownIssueCarriesItsNoteAndDoesNotFail) {
  ASSERT_EQ(shell(std::string("skew fuzz --out first") + fft).code, 1);
  const Json found = json_at("first/summary.json")["findings"][0];
  write_file(
      scratch_ / "c.yaml",
      formatted(
          "known:\n  - signature: {}\n    note: Being fixed\n    link: https://example.com/1\n",
          found["signature"].dump()));
  EXPECT_EQ(shell(std::string("skew fuzz c.yaml --out second") + fft).code, 0);
  EXPECT_EQ(findings_in("second", {"status", "note", "link"}).at(found["id"]),
            Json({"known", "Being fixed", "https://example.com/1"}));
  EXPECT_THAT(read_file(scratch_ / "second/junit.xml"),
              HasSubstr(R"(failures="0" errors="0" skipped="1")"));
  EXPECT_THAT(read_file(scratch_ / "first/junit.xml"), HasSubstr(R"(failures="1")"));
}

TEST_F(Nightly, FourShardsMergedGiveTheFindingsOfOneRun) {
  shell(
      R"(flags="--seed 5 --cases 1200 --jobs 1 --fault fft-contiguous-strides --fault nan-in-max --fault remainder-sign --fault times-zero"
           skew fuzz $flags --out whole
           for i in 0 1 2 3; do skew fuzz $flags --shard $i/4 --out s$i; done)");
  const std::vector<std::string> keys{"title", "count", "first_case", "signature", "status"};
  const auto whole = findings_in("whole", keys);
  EXPECT_GE(whole.size(), 3);

  EXPECT_EQ(shell("skew merge s0 s1 s2 s3 --out all").code, 1);
  EXPECT_EQ(findings_in("all", keys), whole);
  for (const char* key : {"cases", "inconclusive", "operators", "features", "dtypes", "seed"}) {
    EXPECT_EQ(json_at("all/summary.json")[key], json_at("whole/summary.json")[key]) << key;
  }

  EXPECT_THAT(shell("skew merge s3 s1 s3 --out some").out, HasSubstr("Missing shards: 0/4, 2/4"));
  shell(
      "skew merge s2 s1 --out others; skew merge others s0 --out some; skew merge s0 some --out "
      "some");
  EXPECT_EQ(json_at("some/summary.json"), json_at("all/summary.json"));
  EXPECT_EQ(shell("diff -r some/findings all/findings").code, 0);

  EXPECT_THAT(shell("skew merge whole s0 --out both").errors, HasSubstr("which share cases"));
  EXPECT_THAT(shell("skew merge s0 --out s1").errors, HasSubstr("holds a campaign"));
  EXPECT_THAT(shell("skew fuzz --out all").errors, HasSubstr("cannot be resumed"));
}

TEST_F(Nightly, TheMergeRecordsShardsInTheHistoryOnce) {
  const auto night = [&](const std::string& name) {
    shell(formatted("for i in 0 1; do skew fuzz {} --history past --shard $i/2 --out {}$i; done",
                    fft, name));
    return shell(formatted("skew merge {0}0 {0}1 --out {0}", name)).code;
  };
  EXPECT_EQ(night("a"), 1);
  EXPECT_EQ(shell("skew merge a1 a0 --out again").code, 1);
  EXPECT_EQ(night("b"), 0);
}

}  // namespace
}  // namespace skew::tests
