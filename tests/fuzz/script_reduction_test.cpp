// From a failing script to its place and a smaller script. Each file in reductions/ plants its bug.
#include "tests/support/program.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;
using testing::Not;

class ScriptReduction : public Program {
 protected:
  Json reduce(const std::string& name, const std::string& flags = "") const {
    fs::copy(source_path("tests/fuzz/reductions/" + name), scratch_ / name);
    const auto result = shell(formatted("skew reduce {} --out found {}", name, flags));
    EXPECT_EQ(result.code, 0) << result.out << result.errors;
    return Json::parse(read_file(scratch_ / "found/finding.json"));
  }

  // The signal comes while the script waits, after its three calls.
  Scratch::Result interrupt(const std::string& arguments) const {
    write_file(scratch_ / "long.py", R"(import pathlib, time, torch
double = torch.compile(lambda x: x * 2, backend="eager")
for _ in range(3):
    double(torch.ones(2))
pathlib.Path("waiting").touch()
time.sleep(1000)
)");
    return shell(formatted(
        "skew {} & while [ ! -e waiting ]; do sleep 0.1; done; sleep 0.5; kill -TERM $!; wait $!",
        arguments));
  }
};

TEST_F(ScriptReduction, AModelComesDownToTheFirstUseOfItsWrongOperator) {
  const Json finding = reduce("wrong_backend.py");
  EXPECT_EQ(finding["ops"], Json({"erf"}));
  EXPECT_EQ(finding["source"], "wrong_backend.py:17");
  EXPECT_EQ(finding["module"], "1.gate");
  EXPECT_EQ(finding["direction"], "forward");
}

TEST_F(ScriptReduction, AModelIsCutOnPyTorch210Too) {
  const char* python = std::getenv("SKEW_OTHER_PYTHON");
  if (python == nullptr) {
    GTEST_SKIP() << "SKEW_OTHER_PYTHON does not name a Python with PyTorch 2.10";
  }
  const Json finding = reduce("wrong_backend.py", "--python " + shell_word(python));
  EXPECT_EQ(finding["source"], "wrong_backend.py:17");
  EXPECT_EQ(finding["module"], "1.gate");
}

TEST_F(ScriptReduction, StepsThatAreWrongOnlyTogetherStayTogether) {
  const Json finding = reduce("wrong_together.py");
  EXPECT_EQ(finding["ops"], Json({"exp", "cos"}));
  EXPECT_EQ(finding["source"], "wrong_together.py:15");
}

TEST_F(ScriptReduction, APatchedLoweringComesAlongAndRunsOnlyIfItIsNamed) {
  const Json finding = reduce("wrong_lowering.py");
  EXPECT_EQ(finding["ops"], Json({"relu"}));
  EXPECT_EQ(finding["source"], "wrong_lowering.py:10");
  EXPECT_EQ(finding["module"], "3");
  EXPECT_EQ(finding["direction"], "backward");
  EXPECT_EQ(finding["cures"].dump(), R"([{"kind":"lowering","names":["where"]}])");
  EXPECT_THAT(read_file(scratch_ / "found/prelude_of_wrong_lowering.py"), Not(HasSubstr("Tanh")));
  for (const char* command : {"skew bisect found", "skew replay found --target inductor"}) {
    const auto result = shell(command);
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_THAT(result.errors, HasSubstr("only if you name it: --prelude"));
  }
  EXPECT_EQ(shell("cd found && " + finding["replay"].get<std::string>()).code, 1);
}

TEST_F(ScriptReduction, FlexibleAttentionBecomesACase) {
  const Json finding = reduce("wrong_flex.py");
  EXPECT_EQ(finding["ops"], Json({"flex_attention"}));
  EXPECT_EQ(finding["source"], "wrong_flex.py:16");
}

TEST_F(ScriptReduction, WhatFitsNoCaseIsReducedAsSourceAndHarmsNoFile) {
  fs::create_directories(scratch_ / "work");
  write_file(scratch_ / "work/thesis.txt", "the only copy");
  const Json finding = reduce("wrong_subgraph.py");
  EXPECT_EQ(read_file(scratch_ / "work/thesis.txt"), "the only copy");
  EXPECT_EQ(finding["source"], "wrong_subgraph.py:12");
  EXPECT_EQ(read_file(scratch_ / "found/original.py"), read_file(scratch_ / "wrong_subgraph.py"));
  const std::string script = read_file(scratch_ / "found/script.py");
  EXPECT_THAT(script, testing::AllOf(HasSubstr("checkpoint("), Not(HasSubstr("relu")),
                                     Not(HasSubstr("shutil")), Not(HasSubstr("for size"))));
  EXPECT_EQ(shell("skew replay found").code, 1);
  // It has no check of its own, so its reproducer brings one, which passes once the bug is gone.
  const std::string python = shell_word(SKEW_PYTHON);
  EXPECT_EQ(shell(python + " found/repro.py").code, 1);
  EXPECT_EQ(
      shell(formatted("sed 's/y + wrong/y/' found/repro.py >mended.py && {} mended.py", python))
          .code,
      0);
}

TEST_F(ScriptReduction, AnInterruptedReplaySaysHowFarItCame) {
  const auto result = interrupt("replay long.py --json");
  EXPECT_EQ(result.code, 4) << result.errors;
  EXPECT_THAT(result.out, HasSubstr("interrupted after 3 calls"));
}

TEST_F(ScriptReduction, AnInterruptedReductionSaysHowFarItCame) {
  const auto result = interrupt("reduce long.py --out found");
  EXPECT_EQ(result.code, 4);
  EXPECT_THAT(result.errors, HasSubstr("interrupted: 3 calls checked"));
}

}  // namespace
}  // namespace skew::tests
