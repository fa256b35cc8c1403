#include "fuzz/campaign/campaign.h"

#include <csignal>

#include <unistd.h>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/child.h"
#include "base/process/shared.h"
#include "fuzz/campaign/case_source.h"
#include "fuzz/campaign/plan.h"
#include "graph/yaml/case_file.h"
#include "tests/support/standing_in.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

bool has(const Case& test, const char* op) {
  return contains(operator_names(test.graph), op);
}

Campaign small_campaign(const std::filesystem::path& folder, uint64_t cases) {
  return {
      .subject = {{.backend = "interp"}}, .seed = 1, .cases = cases, .jobs = 2, .folder = folder};
}

Campaign tampered_campaign(const std::filesystem::path& folder, uint64_t cases,
                           const TamperedTarget::Tamper& tamper) {
  Campaign campaign = small_campaign(folder, cases);
  campaign.subject = {standing_in([=] { return std::make_unique<TamperedTarget>(tamper); })};
  return campaign;
}

Summary run(const Campaign& campaign) {
  StatusLine status;
  return run_campaign(campaign, status);
}

TEST(Campaign, ACrashIsAFindingAndTheCampaignGoesOn) {
  const Scratch scratch;
  const Summary summary =
      run(tampered_campaign(scratch / "out", 200, [](const Case& test, Observation&) {
        if (has(test, "flip")) {
          std::abort();
        }
      }));
  EXPECT_EQ(summary.cases, 200);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_EQ(summary.findings[0].kind, Verdict::crash);
  EXPECT_THAT(summary.findings[0].ops, ElementsAre("flip"));
  EXPECT_GT(summary.findings[0].count, 1);
  EXPECT_TRUE(
      has(load_case(scratch / "out/findings" / summary.findings[0].id / "case.yaml"), "flip"));
}

TEST(Campaign, AHangIsAFindingAndTheCampaignGoesOn) {
  const Scratch scratch;
  const Case hanging = CaseSource().draw(1, 3).test;
  Campaign campaign = tampered_campaign(scratch / "out", 20, [&](const Case& test, Observation&) {
    if (test == hanging) {
      pause();
    }
  });
  campaign.subject.selection.timeout_seconds = 1;
  const Summary summary = run(campaign);
  EXPECT_EQ(summary.cases, 20);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_EQ(summary.findings[0].kind, Verdict::hang);
}

TEST(Campaign, ACrashOfEagerItselfIsCountedApart) {
  struct Trapping : TamperedTarget {
    Trapping() : TamperedTarget([](const Case&, Observation&) {}) {}
    Observations run_eager(const Case& test) override {
      if (test.title == "case 5 of seed 1") {
        std::raise(SIGFPE);
      }
      return observe_eager(test);
    }
  };
  const Scratch scratch;
  Campaign campaign = small_campaign(scratch / "out", 20);
  campaign.subject = {standing_in([] { return std::make_unique<Trapping>(); })};
  const Summary summary = run(campaign);
  EXPECT_EQ(summary.cases, 20);
  EXPECT_EQ(summary.reference_crashes, 1);
  EXPECT_TRUE(summary.findings.empty());
  EXPECT_EQ(load_case(scratch / "out/reference-crashes/case-5.yaml").title, "case 5 of seed 1");
}

TEST(Campaign, AFailureThatAFreshProcessDoesNotShowIsNotReported) {
  const Scratch scratch;
  Campaign campaign =
      tampered_campaign(scratch / "out", 40, [calls = 0](const Case&, Observation& seen) mutable {
        if (++calls == 30) {
          seen.failure = Failure{.type = Failure::Class::internal};
        }
      });
  campaign.jobs = 1;
  const Summary summary = run(campaign);
  EXPECT_EQ(summary.unconfirmed, 1);
  EXPECT_TRUE(summary.findings.empty());
}

TEST(Campaign, TwoCausesGiveTwoFindings) {
  const Scratch scratch;
  const Summary summary =
      run(tampered_campaign(scratch / "out", 300, [](const Case& test, Observation& seen) {
        if ((has(test, "flip") || has(test, "tril")) && !seen.outputs.empty()) {
          seen.outputs[0].requires_grad = true;
        }
      }));
  EXPECT_THAT(mapped(summary.findings, &Finding::title),
              testing::UnorderedElementsAre("gradient in flip", "gradient in tril"));
}

TEST(Campaign, BooksItsTimeToWhatAFailureProvedToBe) {
  const Scratch scratch;
  Campaign campaign =
      tampered_campaign(scratch / "out", 300, [](const Case& test, Observation& seen) {
        if (has(test, "flip") && !seen.outputs.empty()) {
          seen.outputs[0].requires_grad = true;
        }
      });
  const auto tasks_of = [](const Summary& summary) {
    std::vector<std::string> tasks;
    for (const auto& [task, seconds] : summary.job_seconds) {
      if (seconds > 0) {
        tasks.push_back(task);
      }
    }
    return tasks;
  };
  campaign.jobs = 1;
  campaign.most_findings = 1;
  EXPECT_THAT(tasks_of(run(campaign)), ElementsAre("checking", "generating", "reducing"));
  campaign.most_findings.reset();
  EXPECT_THAT(tasks_of(run(campaign)),
              ElementsAre("checking", "generating", "reducing", "repeats"));
}

TEST(Campaign, StopsAtItsLimitOfFindings) {
  const Scratch scratch;
  Campaign campaign = small_campaign(scratch / "out", 1000);
  campaign.subject.selection.faults = {"fft-contiguous-strides"};
  campaign.jobs = 1;
  campaign.most_findings = 1;
  const Summary summary = run(campaign);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_TRUE(summary.findings[0].reduced);
  EXPECT_EQ(summary.cases, summary.findings[0].first_case);
  EXPECT_EQ(run(campaign).cases, summary.cases);
}

// With failures, since those steer the lanes too.
TEST(Campaign, ChecksTheSameCasesHoweverItIsDivided) {
  const Scratch scratch;
  const auto failing_campaign = [](const std::filesystem::path& folder, uint64_t cases) {
    return tampered_campaign(folder, cases, [](const Case& test, Observation& seen) {
      if (has(test, "as_strided")) {
        seen = {.failure = Failure{.type = Failure::Class::internal, .message = "planted"}};
      }
    });
  };
  const Summary whole = run(failing_campaign(scratch / "whole", 900));

  Campaign resumed = failing_campaign(scratch / "resumed", 450);
  run(resumed);
  resumed.cases = 900;
  resumed.jobs = 3;
  resumed.seed.reset();
  EXPECT_EQ(run(resumed).operators, whole.operators);
  EXPECT_EQ(run(resumed).cases, 900);

  Counts sharded;
  for (size_t index = 0; index < 3; ++index) {
    Campaign shard = failing_campaign(scratch / std::to_string(index), 900);
    shard.shard = {index, 3};
    for (const auto& [name, count] : run(shard).operators) {
      sharded[name] += count;
    }
  }
  EXPECT_EQ(sharded, whole.operators);
}

TEST(Campaign, AResumedRunFinishesAReductionThatWasCutShort) {
  const Scratch scratch;
  Campaign campaign = small_campaign(scratch / "out", 100);
  campaign.subject.selection.faults = {"fft-contiguous-strides"};
  const Finding whole = run(campaign).findings.at(0);
  Finding partial = whole;
  partial.id = "partly-reduced";
  partial.reduced = false;
  partial.ops.emplace_back("neg");
  std::filesystem::rename(scratch / "out/findings" / whole.id,
                          scratch / "out/findings" / partial.id);
  write_finding(scratch / "out/findings" / partial.id, partial);
  const Summary summary = run(campaign);
  EXPECT_EQ(summary.cases, 100);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_EQ(summary.findings[0].id, whole.id);
  EXPECT_EQ(summary.findings[0].count, whole.count);
  EXPECT_THAT(entries_of(scratch / "out/findings"),
              ElementsAre(scratch / "out/findings" / whole.id));
}

TEST(Campaign, KeepsTheCaseThatItWasReducingWhenItWasKilled) {
  const Scratch scratch;
  const Shared<pid_t> victim;
  const Campaign campaign =
      tampered_campaign(scratch / "out", 200, [&](const Case& test, Observation& seen) {
        if (!has(test, "flip") || seen.outputs.empty()) {
          return;
        }
        seen.outputs[0].requires_grad = true;
        if (victim.get() != 0 && !entries_of(scratch / "out/unreduced").empty()) {
          kill(victim.get(), SIGKILL);
        }
      });
  Child doomed([&](Channel&) {
    victim.set(getpid());
    run(campaign);
  });
  doomed.channel().receive();
  EXPECT_TRUE(doomed.end().was_killed());
  victim.set(0);
  EXPECT_TRUE(has(load_case(entries_of(scratch / "out/unreduced").at(0)), "flip"));

  const Summary summary = run(campaign);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_THAT(summary.findings[0].ops, ElementsAre("flip"));
  EXPECT_FALSE(exists(scratch / "out/unreduced"));
}

TEST(Campaign, SaysHowOftenAFlakyFindingRepeats) {
  const Scratch scratch;
  const Shared<int> runs;
  Campaign campaign =
      tampered_campaign(scratch / "out", 300, [&](const Case& test, Observation& seen) {
        if (has(test, "flip") && test.calls.size() == 1) {
          runs.set(runs.get() + 1);
          if (runs.get() % 2 == 1) {
            seen = {.failure = Failure{.type = Failure::Class::internal}};
          }
        }
      });
  campaign.jobs = 1;
  const Finding finding = run(campaign).findings.at(0);
  EXPECT_EQ(std::pair(finding.repeats, finding.attempts), std::pair(5, 10));
  EXPECT_THAT(finding.ops, ElementsAre("flip"));
}

TEST(Campaign, ReplacesAWorkerThatHoldsTooMuchAndStopsAtItsDiskLimit) {
  const Scratch scratch;
  const Shared<pid_t> worker;
  const Shared<int> workers;
  Campaign campaign = tampered_campaign(scratch / "out", 30, [&](const Case& test, Observation&) {
    if (test.title.starts_with("case 0 ")) {
      sleep(2);  // Until its memory is first measured.
    }
    if (worker.get() != getpid()) {
      worker.set(getpid());
      workers.set(workers.get() + 1);
    }
  });
  campaign.jobs = 1;
  campaign.most_memory = 1U << 20U;
  const Summary summary = run(campaign);
  EXPECT_GT(workers.get(), 1);
  EXPECT_EQ(summary.cases, 30);
  EXPECT_EQ(summary.unconfirmed, 0);

  campaign.cases.reset();
  campaign.most_disk = 1000;
  EXPECT_EQ(run(campaign).cases, 30);
}

TEST(Campaign, RefusesAFolderThatIsInUseOrHasOtherSettings) {
  const Scratch scratch;
  Campaign campaign = small_campaign(scratch / "out", 1);
  {
    StatusLine status;
    const FolderLock holder(campaign.folder);
    EXPECT_THAT(input_error_of([&] { run_plan({campaign, {{campaign.subject}}}, status); }),
                HasSubstr("another campaign is running"));
  }
  run(campaign);
  campaign.seed = 2;
  EXPECT_THAT(input_error_of([&] { run(campaign); }), HasSubstr("holds a campaign with --seed 1"));
  campaign.seed = 1;
  campaign.profile = "fft";
  EXPECT_THAT(input_error_of([&] { run(campaign); }), HasSubstr("a campaign without --profile"));
  campaign.profile = "default";
  campaign.corpus = source_path("corpus/families");
  EXPECT_THAT(input_error_of([&] { run(campaign); }), HasSubstr("a campaign without --corpus"));
}

TEST(Campaign, ACorpusHoldsTheCasesThatReplayWouldCheck) {
  const Scratch scratch;
  Campaign campaign = small_campaign(scratch / "out", 5);
  campaign.corpus = scratch / "corpus";
  std::filesystem::create_directory(campaign.corpus);
  write_file(campaign.corpus / "._FFT.YAML", "not a case");
  EXPECT_THAT(input_error_of([&] { run(campaign); }), HasSubstr("there is no case file"));
  std::filesystem::copy(source_path("corpus/families/attention-then-fft.yaml"),
                        campaign.corpus / "FFT.YAML");
  EXPECT_EQ(run(campaign).cases, 5);
}

}  // namespace
}  // namespace skew::tests
