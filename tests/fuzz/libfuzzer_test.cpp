// The instrumented programs, as users run them.
#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/libfuzzer/graph_target.h"
#include "fuzz/libfuzzer/mutator.h"
#include "graph/yaml/case_file.h"
#include "reports/store/summary.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;

class LibFuzzer : public testing::Test {
 protected:
  void SetUp() override {
    if (!fs::exists(fs::path(program_path()).replace_filename("skew_sanitized"))) {
      GTEST_SKIP() << "libFuzzer was not found when skew was configured";
    }
  }

  Scratch::Result shell(const std::string& command) const { return scratch_.shell(command); }
  Scratch::Result fuzz(const std::string& flags) const {
    return shell("skew fuzz --engine libfuzzer --seed 1 " + flags);
  }
  Summary summary_in(const char* folder) const {
    return read_summary(scratch_ / folder).value_or(Summary());
  }
  std::ptrdiff_t files_in(const char* folder) const {
    return std::distance(fs::directory_iterator(scratch_ / folder), {});
  }
  void expect_nothing_from(const std::string& command) const {
    const auto result = shell("mkdir new && " + command + " -seed=1 -timeout=60");
    EXPECT_EQ(result.code, 0) << result.errors;
    EXPECT_GT(files_in("new"), 20) << "coverage guides it";
  }

  Scratch scratch_;
};

TEST_F(LibFuzzer, FindsNothingWithoutAFault) {
  const auto result = fuzz("--sanitize --cases 1000 --jobs 2 --out out");
  EXPECT_EQ(result.code, 0) << result.out;
  const Summary summary = summary_in("out");
  EXPECT_EQ(summary.cases, 1000);
  EXPECT_EQ(summary.unconfirmed + summary.reference_crashes, 0) << result.out;
  EXPECT_GT(summary.operators.size(), 60);
  EXPECT_GT(files_in("out/corpus"), 100);
}

TEST_F(LibFuzzer, TurnsAFaultIntoOneSmallFindingAndGoesOn) {
  EXPECT_EQ(fuzz("--cases 200 --jobs 1 --fault fft-contiguous-strides --out out").code, 1);
  const Summary summary = summary_in("out");
  EXPECT_EQ(summary.cases, 200);
  ASSERT_EQ(summary.findings.size(), 1);
  EXPECT_LE(summary.findings[0].ops.size(), 3);
  EXPECT_GT(summary.findings[0].count, 1);
  EXPECT_EQ(shell("skew replay out --fault fft-contiguous-strides").code, 1);
  EXPECT_EQ(shell("skew replay out --sanitize").code, 0);
  EXPECT_THAT(shell("skew fuzz --cases 1 --fault fft-contiguous-strides --out out").errors,
              HasSubstr("holds a campaign with --engine libfuzzer"));
}

TEST_F(LibFuzzer, ReducesWhatOnlyASanitizerSeesAndCountsEagersCrashesApart) {
  // A script that crashes waits in the corpus too, where every new worker would meet it.
  uint64_t seed = 0;
  while (!contains(operator_names(scripted_case(random_script(seed)).test.graph), "nonzero")) {
    ++seed;
  }
  const Script fatal = random_script(seed);
  fs::create_directories(scratch_ / "out/corpus");
  write_file(scratch_ / "out/corpus/fatal", std::string(fatal.begin(), fatal.end()));

  const auto result = shell("skew_unsafe_campaign out");
  ASSERT_EQ(result.code, 1) << result.errors;
  const Summary summary = summary_in("out");
  EXPECT_THAT(mapped(summary.findings, &Finding::title),
              testing::UnorderedElementsAre(
                  "crash in flip: AddressSanitizer: heap-buffer-overflow in "
                  "skew::tests::read_past_the_end",
                  "crash in as_strided: UndefinedBehaviorSanitizer: signed-integer-overflow in "
                  "skew::tests::overflow"));
  for (const Finding& finding : summary.findings) {
    EXPECT_EQ(finding.ops.size(), 1);
    EXPECT_THAT(read_file(scratch_ / "out/findings" / finding.id / "report.md"),
                AllOf(HasSubstr("unsafe/campaign.cpp"), HasSubstr("case.yaml --sanitize")));
  }
  const fs::path kept = scratch_ / "out/reference-crashes/case-0.yaml";
  EXPECT_EQ(load_case(kept), scripted_case(fatal).test);
  EXPECT_THAT(read_file(kept), HasSubstr("# AddressSanitizer: FPE"));
}

TEST_F(LibFuzzer, KeepsItsCorpusBetweenRunsAndMinimizesIt) {
  ASSERT_EQ(fuzz("--cases 150 --jobs 1").code, 0);
  const std::ptrdiff_t before = files_in("skew-out/corpus");
  ASSERT_EQ(fuzz("--cases 1 --jobs 1 --corpus skew-out/corpus --out second").code, 0);
  EXPECT_THAT(read_file(scratch_ / "second/libfuzzer-0.log"),
              HasSubstr(formatted("seed corpus: files: {} ", before)));

  const std::string edges =
      "skew_fuzz_graph -runs=0 skew-out/corpus 2>&1 | grep -o 'DONE *cov: [0-9]*'";
  const std::string reached = shell(edges).out;
  EXPECT_THAT(reached, HasSubstr("cov: "));
  write_file(scratch_ / "skew-out/corpus/notes", "");
  ASSERT_EQ(shell("skew minimize skew-out/2*").code, 0);
  EXPECT_LT(files_in("skew-out/corpus"), before);
  EXPECT_TRUE(fs::exists(scratch_ / "skew-out/corpus/notes"));
  EXPECT_EQ(shell(edges).out, reached);
  EXPECT_THAT(shell("skew minimize .").errors, HasSubstr("no file here is from libFuzzer"));
}

TEST_F(LibFuzzer, TheGraphTargetAloneLeavesACrashThatBecomesAFinding) {
  const auto result = shell("skew_fuzz_graph --fault=fft-contiguous-strides -seed=1 -runs=2000");
  EXPECT_NE(result.code, 0);
  EXPECT_THAT(result.errors, HasSubstr("skew: layout-assert on interp"));
  EXPECT_EQ(shell("skew_fuzz_graph crash-*").code, 0);
  EXPECT_EQ(shell("skew gen --from crash-* --out cases && "
                  "skew reduce cases/*.yaml --fault fft-contiguous-strides --out found")
                .code,
            0);
  EXPECT_THAT(shell("skew_fuzz_graph --fault=none").errors, HasSubstr("unknown fault"));
}

TEST_F(LibFuzzer, TheGraphTargetAloneFindsNothing) {
  expect_nothing_from("skew_fuzz_graph new -runs=300");
}

TEST_F(LibFuzzer, TheCaseParserTargetFindsNothing) {
  expect_nothing_from(formatted(
      "skew_fuzz_case_parser new {0}/corpus -dict={0}/fuzz/libfuzzer/case_parser.dict -runs=5000",
      shell_word(source_path())));
}

TEST_F(LibFuzzer, TheSizeParserTargetFindsNothing) {
  expect_nothing_from(
      formatted("skew_fuzz_size_parser new -dict={}/fuzz/libfuzzer/size_parser.dict -runs=50000",
                shell_word(source_path())));
}

TEST(Engines, SayWhatIsMissingOrDoesNotFit) {
  const Scratch scratch;
  fs::copy_file(program_path(), scratch / "alone");
  for (const auto& [command, message] : {
           std::pair{"./alone fuzz --engine libfuzzer", "clang with compiler-rt"},
           {"skew fuzz --engine libfuzzer --target meta", "is for the built-in compiler"},
           {"skew fuzz --engine coverage", "which builtin does not use; try --engine libfuzzer"},
           {"skew fuzz --engine afl", "unknown engine 'afl'"},
           {"skew fuzz --engine libfuzzer --profile fft", "takes no --profile"},
           {"skew fuzz --max-findings 0", "at least 1"},
       }) {
    const auto result = scratch.shell(std::string(command) + " --cases 1");
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

TEST(Scorecard, ScoresAFault) {
  const Scratch scratch;
  const auto result = scratch.shell(
      formatted("{} {} --skew {} --engines random --faults fft-contiguous-strides --seeds 1 2",
                shell_word(SKEW_PYTHON), shell_word(source_path("bench/scorecard.py")),
                shell_word(program_path())));
  EXPECT_THAT(result.out,
              testing::ContainsRegex(
                  R"(`fft-contiguous-strides` \| 2 of 2 \| [0-9. /]+ \| [1-3] \| 2 of 2 \| 1 of )"))
      << result.errors;
}

TEST(Scorecard, FailsForAFaultThatIsNotFound) {
  const Scratch scratch;
  // It drops the fault from the arguments: fuzz --engine random --fault NAME ...
  write_file(scratch / "blind",
             "#!/bin/sh\n[ $1 = fuzz ] || exec skew \"$@\"\nshift 5\nexec skew fuzz \"$@\"\n");
  const auto result = scratch.shell(
      formatted("chmod +x blind && {} {} --skew blind --engines random --faults nan-in-max --seeds "
                "1 --limit 1",
                shell_word(SKEW_PYTHON), shell_word(source_path("bench/scorecard.py"))));
  EXPECT_EQ(result.code, 1) << result.errors;
  EXPECT_THAT(result.out, HasSubstr("nan-in-max with seed 1 is not found within 1 CPU-seconds"));
}

}  // namespace
}  // namespace skew::tests
