// Exit code 0 means that the work asked for was done, and `known` that the bug is an old one.
#include <csignal>

#include <unistd.h>

#include "base/algorithm.h"
#include "base/process/child.h"
#include "base/process/interrupts.h"
#include "fuzz/campaign/plan.h"
#include "fuzz/commands/commands.h"
#include "graph/yaml/case_file.h"
#include "reports/store/unchecked.h"
#include "tests/support/program.h"
#include "tests/support/standing_in.h"

namespace skew::tests {
namespace {

class Undecided : public Program {
 protected:
  // The exit code is 4, and every report in `out` says why.
  void expect_undecided(const std::string& command, const std::string& why) const {
    const auto result = shell(command);
    EXPECT_EQ(result.code, 4) << command << result.out << result.errors;
    EXPECT_THAT(result.out, HasSubstr(why));
    EXPECT_THAT(json_at("out/summary.json")["unchecked"].dump(), HasSubstr(why));
    for (int again = 0; again < 2; ++again) {
      for (const char* name : {"summary.md", "junit.xml", "report.html"}) {
        EXPECT_THAT(read_file(scratch_ / "out" / name), HasSubstr(why)) << name;
      }
      EXPECT_THAT(read_file(scratch_ / "out/junit.xml"), HasSubstr("<error "));
      EXPECT_EQ(shell("skew report out").code, 0);
    }
  }

  static std::string stopped(const std::string& flags, const char* watched, const char* signal) {
    return formatted(
        "skew fuzz --seed 1 --jobs 1 {} & until grep -qs '^  \"cases\": [1-9]' {}/summary.json; do "
        "sleep 0.2; done; kill -{} $!; wait $!",
        flags, watched, signal);
  }

  Summary run_tampered(Campaign campaign, const TamperedTarget::Tamper& tamper) const {
    campaign.subject = {standing_in([=] { return std::make_unique<TamperedTarget>(tamper); })};
    campaign.seed = 1;
    campaign.folder = scratch_ / "out";
    StatusLine status;
    return run_plan({campaign, {{campaign.subject}}}, status).summary;
  }
};

TEST_F(Undecided, AMergeThatLacksAShard) {
  ASSERT_EQ(shell("skew fuzz --seed 1 --cases 20 --shard 0/2 --out s0").code, 0);
  expect_undecided("skew merge s0 --out out", "Missing shards: 1/2");
  shell("for again in 1 2; do skew fuzz --seed 1 --cases 20 --shard 1/2 --out s1; done");
  EXPECT_EQ(shell("skew merge s1 --out out").code, 0);
  EXPECT_EQ(json_at("out/summary.json")["unchecked"], Json::array());
}

TEST_F(Undecided, AMergeOfACampaignThatDiedOrNeverStarted) {
  shell(stopped("--cases 9999999 --out dead", "dead", "KILL"));
  expect_undecided("skew merge dead --out out", "it died");
  shell("rm -r out; mkdir unborn; cp dead/run.json unborn; skew fuzz --cases 9 --out whole");
  expect_undecided("skew merge whole unborn --out out", "it never started (unborn)");
}

TEST_F(Undecided, ACampaignThatASignalStopsShortOfItsBudget) {
  expect_undecided(stopped("--time 1h --out out", "out", "TERM"), "a signal stopped it");
}

TEST_F(Undecided, ACampaignThatIsFinishedOrOverItsDiskLimit) {
  ASSERT_EQ(shell("skew fuzz --cases 10 --out out").code, 0);
  expect_undecided("skew fuzz --cases 10 --out out", "already finished");
  expect_undecided("skew fuzz --cases 20 --max-disk 1KB --out out", "more than --max-disk");
  EXPECT_EQ(shell("skew fuzz --cases 20 --out out").code, 0);
  expect_undecided("rm -r out; skew fuzz --cases 0 --out out", "No case was checked");
}

TEST_F(Undecided, ACampaignWithAPartThatCheckedNothing) {
  const std::string fuzz = "skew fuzz --seed 1 --profile fft --profile strided --out out --cases ";
  expect_undecided(fuzz + "1", "No case was checked");
  EXPECT_EQ(shell(fuzz + "10").code, 0);
  expect_undecided(fuzz + "10", "already finished");
  expect_undecided(fuzz + "20 --max-disk 1KB", "more than --max-disk");
}

TEST_F(Undecided, ACampaignWhoseTargetRefusesItsCases) {
  const Summary summary = run_tampered({.cases = 30}, [](const Case& test, Observation& seen) {
    if (!test.title.empty()) {
      seen = {.failure = Failure{.type = Failure::Class::refused, .message = "no"}};
    }
  });
  EXPECT_EQ(exit_for(summary), Exit::undecided);
  EXPECT_THAT(unchecked_in(summary), ElementsAre(HasSubstr("refused")));
  EXPECT_THAT(summary.checked_by, testing::Each(testing::Pair(testing::_, testing::Lt(3))));
}

// The failing case itself stops the campaign, and returns only once the campaign has noticed.
TEST_F(Undecided, ACampaignThatStopsWithAFailureAtHand) {
  Child child([&](Channel& parent) {
    catch_interrupts();
    const pid_t campaign = getpid();
    parent.send(unchecked_in(run_tampered({}, [&](const Case& test, Observation& seen) {
      if (test.title.starts_with("case 5 ")) {
        if (!std::filesystem::exists(scratch_ / "told")) {
          write_file(scratch_ / "told", "");
          kill(campaign, SIGTERM);
          shell("rm out/summary.json; until test -e out/summary.json; do sleep 0.1; done");
        }
        seen = {.failure = Failure{.type = Failure::Class::internal, .message = "planted"}};
      }
    })));
  });
  EXPECT_THAT(child.channel().receive().value_or(nullptr).dump(),
              HasSubstr("1 failure not investigated"));
}

TEST_F(Undecided, ReduceBisectAndAddOnACaseWithoutAVerdict) {
  write_file(scratch_ / "huge.yaml", "format: 1\ngraph: y = ones([100000, 100000])\noutputs: [y]");
  for (const char* command :
       {"reduce huge.yaml --out r", "bisect huge.yaml", "add huge.yaml --to c"}) {
    const auto result = shell(formatted("skew {}", command));
    EXPECT_EQ(result.code, 4) << command << result.errors;
    EXPECT_THAT(result.out + result.errors, HasSubstr("skipped"));
  }
  EXPECT_FALSE(exists(scratch_ / "c/huge.yaml"));
}

using Known = Undecided;

TEST_F(Known, AnotherBugWithARememberedSignatureIsNew) {
  const auto night = [&](const char* out, const char* fault) {
    return shell(formatted("skew fuzz --profile unbacked --seed 1 --cases 500 --jobs 1 --history h "
                           "--out {} --fault {}",
                           out, fault))
        .code;
  };
  ASSERT_EQ(night("1", "hint-symbols-only"), 1);
  shell("cp -r h unseen");
  EXPECT_EQ(night("2", "hint-not-transitive"), 1);
  const auto first = findings_in("1", {"status"});
  EXPECT_EQ(findings_in("2", {"status"}), first) << "it has the same id";
  EXPECT_EQ(night("3", "hint-not-transitive"), 0);
  shell("skew fuzz --profile unbacked --seed 1 --cases 500 --fault hint-not-transitive --out 4");
  EXPECT_EQ(shell("skew merge 4 --out merged --history unseen").code, 1);
}

TEST_F(Known, SoItIsInAResumedFolderWhichAlsoTellsFixedAndRegressed) {
  const auto night = [&](uint64_t cases, const char* op) {
    const Summary summary =
        run_tampered({.cases = cases}, [=](const Case& test, Observation& seen) {
          if (contains(operator_names(test.graph), op)) {
            seen = {.failure = Failure{.type = Failure::Class::internal, .message = "planted"}};
          }
        });
    return join(summary.findings, "; ", [](const Finding& finding) {
      return formatted("{} {}", status_names[finding.status], join(finding.ops, " "));
    });
  };
  EXPECT_EQ(night(150, "flip"), "new flip");
  EXPECT_EQ(night(300, "as_strided"), "new as_strided");
  EXPECT_EQ(night(310, "as_strided"), "known as_strided");
  EXPECT_EQ(night(320, "nothing"), "fixed as_strided");
  EXPECT_EQ(night(330, "as_strided"), "regressed as_strided");
}

TEST_F(Known, FindingsDoNotUseUpMaxFindings) {
  const std::string fuzz =
      "skew fuzz --seed 1 --jobs 1 --cases 200 --max-findings 1 --history h --fault "
      "fft-contiguous-strides --out ";
  ASSERT_EQ(shell(fuzz + "1").code, 1);
  for (const auto& [out, flags] : {std::pair("2", ""), {"3", " --profile fft --profile default"}}) {
    EXPECT_EQ(shell(fuzz + out + flags).code, 0);
    const Json summary = json_at(formatted("{}/summary.json", out));
    EXPECT_EQ(summary["cases"], 200);
    EXPECT_EQ(summary["findings"].size(), 1);
  }
}

}  // namespace
}  // namespace skew::tests
