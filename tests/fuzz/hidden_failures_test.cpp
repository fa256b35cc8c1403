// Nothing that was not compared may end as exit code 0, or as an expectation.
#include "graph/yaml/case_file.h"
#include "oracle/oracle.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class HiddenFailures : public Program {
 protected:
  void write_script(const std::string& body) const {
    write_file(scratch_ / "script.py", "import torch\n" + body);
  }
};

TEST_F(HiddenFailures, OtherStridesInOneCallDoNotHideWrongValuesInTheNext) {
  TamperedTarget target([](const Case& /*test*/, Observation& seen) {
    Snapshot& output = seen.outputs[0];
    if (output.size[0] == 2) {
      output.stride = {1, 2};
    } else {
      write_floating(DType::float32, output.bytes.data(), 1000);
    }
  });
  const Outcome outcome =
      check(target, make_case("x: {size: [n, 3]}", "y = neg(x)", "calls: [{n: 2}, {n: 4}]"));
  EXPECT_EQ(outcome.verdict, Verdict::value);
  EXPECT_EQ(outcome.call, 1);
}

TEST_F(HiddenFailures, OtherStridesDoNotHideThatAScriptDied) {
  write_script(
      "def odd(graph, _): return lambda x: [graph(x)[0].t().contiguous().t()]\n"
      "torch.compile(lambda x: -x, backend=odd)(torch.ones(2, 3))\ntorch.oness(3)\n");
  const auto result = shell("skew replay script.py");
  EXPECT_EQ(result.code, 4) << result.out;
  EXPECT_THAT(result.out,
              testing::AllOf(HasSubstr("oness"), HasSubstr("0 passed, 0 failed, 1 stride")));
}

TEST_F(HiddenFailures, ATraceSaysWhichFunctionsItLeftOut) {
  write_script(
      "torch.compile(lambda x: -x)(torch.ones(3))\ntorch.compile(lambda x: x // "
      "2)(torch.ones(3))\n");
  const auto result = shell("skew replay script.py --target builtin");
  EXPECT_EQ(result.code, 4) << result.out;
  EXPECT_THAT(result.out, HasSubstr("what line 3 compiles"));
}

TEST_F(HiddenFailures, ACaseThatOnlyRaisesIsNoPassForAnyCommand) {
  write_file(scratch_ / "a.yaml", to_yaml(make_case("x: {size: [2]}", "y = view(x, [3])")));
  for (const char* command :
       {"add a.yaml --to corpus", "reduce a.yaml --out out", "bisect a.yaml"}) {
    EXPECT_EQ(shell(formatted("skew {}", command)).code, 4) << command;
  }
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "corpus/a.yaml"));
}

TEST_F(HiddenFailures, AddRecordsNothingWithCompilationSwitchedOff) {
  const std::string text = to_yaml(
      make_case("x: {size: [2]}", "y = neg(x)", "expect: [{target: eager, verdict: value}]"));
  write_file(scratch_ / "a.yaml", text);
  EXPECT_EQ(shell("TORCHDYNAMO_DISABLE=1 skew add a.yaml --to . --target eager").code, 4);
  EXPECT_EQ(read_file(scratch_ / "a.yaml"), text);
}

TEST_F(HiddenFailures, AddKeepsWhatIsExpectedOfOtherVersions) {
  write_file(scratch_ / "a.yaml",
             to_yaml(make_case("x: {size: [2]}", "y = neg(x)",
                               "expect: [{target: builtin, torch: '>=99', verdict: crash}, "
                               "{target: builtin, verdict: value}]")));
  ASSERT_EQ(shell("skew add a.yaml --to .").code, 0);
  EXPECT_EQ(shell("skew replay a.yaml").code, 0);
  EXPECT_THAT(read_file(scratch_ / "a.yaml"),
              testing::AllOf(HasSubstr("crash"), HasSubstr("value")));
}

TEST_F(HiddenFailures, AHistorysUnreadableCaseMakesNothingKnown) {
  const std::string fuzz =
      "skew fuzz --seed 1 --jobs 1 --cases 100 --fault fft-contiguous-strides --history h --out ";
  ASSERT_EQ(shell(fuzz + "first").code, 1);
  shell("for file in h/findings/*/case.yaml; do echo '[' >$file; done");
  EXPECT_EQ(shell(fuzz + "second").code, 1);
}

TEST_F(HiddenFailures, APrintedCaseComparesWhatItIsKnownToGetWrong) {
  write_file(scratch_ / "a.yaml",
             to_yaml(make_case("x: {size: [2]}", "y = dropout(x, 0.5, True)",
                               "expect: [{target: inductor, verdict: alias}]")));
  EXPECT_THAT(shell("skew show a.yaml --as python").out,
              testing::AllOf(HasSubstr("data_ptr() == x."), HasSubstr("fallback_random")));
}

}  // namespace
}  // namespace skew::tests
