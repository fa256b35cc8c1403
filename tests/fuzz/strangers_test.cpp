// What a stranger's case file or finding cannot make the commands do, and what the user's own flags
// can.
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Strangers : public Program {
 protected:
  void write_case(const std::string& name, std::string_view graph, std::string_view more = "") {
    write_file(scratch_ / name,
               formatted("format: 1\ninputs: {{x: {{size: [1], fill: ones}}}}\ngraph: |\n  {}\n"
                         "  y = sin(x)\noutputs: [y]\n{}\n",
                         graph, more));
  }
  bool exists(const std::string& name) const { return std::filesystem::exists(scratch_ / name); }
};

TEST_F(Strangers, EveryCommandRefusesAnOptionThatNamesAProgram) {
  write_case("case.yaml", "", "options: {inductor.cpp.cxx: ./any-program}");
  for (const char* command :
       {"replay case.yaml", "show case.yaml --as python", "reduce case.yaml --out reduced",
        "bisect case.yaml --target inductor", "add case.yaml --to corpus",
        "gen --corpus case.yaml --out made", "fuzz --cases 1 --corpus case.yaml --out run"}) {
    const auto result = shell(formatted("skew {}", command));
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_THAT(result.out + result.errors,
                HasSubstr("a case file cannot set the option inductor.cpp.cxx"))
        << command;
  }
}

TEST_F(Strangers, AMessageDoesNotBecomeCppOrOutput) {
  write_case("assert.yaml", R"case(_assert_async(x, "\" undeclared \""))case");
  const auto compiled = shell("skew replay assert.yaml --target inductor");
  EXPECT_EQ(compiled.code, 0) << compiled.out << compiled.errors;
  write_case("print.yaml", formatted("_print({})", in_quotes(std::string(10'000, 'x'))));
  EXPECT_TRUE(Json::accept(shell("skew replay print.yaml --json").out));
}

TEST_F(Strangers, OnlyTheUserNamesABackendToImport) {
  write_file(scratch_ / "planted.py", "open('imported', 'w').close()\n");
  write_case("case.yaml", "", "expect: [{target: 'planted:backend', verdict: value}]");
  EXPECT_THAT(shell("skew show case.yaml --as pytest").out,
              testing::AllOf(HasSubstr("inductor"), testing::Not(HasSubstr("planted"))));

  shell(
      "skew fuzz --cases 500 --seed 1 --jobs 1 --fault fft-contiguous-strides --max-findings 1 "
      "--out run; mv run/findings/* found");
  Json finding = json_at("found/finding.json");
  finding["target"] = "planted:backend";
  write_file(scratch_ / "found/finding.json", finding.dump());
  for (const char* command :
       {"bisect found", "reduce found --out again", "add found --to corpus"}) {
    const auto result = shell(formatted("skew {}", command));
    EXPECT_EQ(result.code, 2) << command;
    EXPECT_THAT(result.errors, HasSubstr("--target planted:backend")) << command;
  }
  EXPECT_FALSE(exists("imported"));
}

TEST_F(Strangers, TheCommandLineSetsAnyOption) {
  write_case("case.yaml", "");
  EXPECT_THAT(shell("skew show case.yaml --as python --option 'inductor.cpp.cxx=/my/g++ 14'").out,
              HasSubstr(R"({"cpp.cxx": "/my/g++ 14"})"));
  EXPECT_EQ(shell("skew gen --count 1 --out made --option builtin.fuse=false --option "
                  "inductor.cpp.cxx=g++ && grep -q 'builtin.fuse: false' made/*.yaml && "
                  "! grep -q cxx made/*.yaml")
                .code,
            0);
  for (const char* bad : {"fuse", "builtin.fuze=true", "precision.matmul=low"}) {
    EXPECT_EQ(shell(formatted("skew replay case.yaml --option {}", bad)).code, 2) << bad;
  }
}

TEST_F(Strangers, AScriptsOwnCompilerMovesToTheCommandLine) {
  write_file(scratch_ / "report.py", R"(import torch
torch.compile(lambda x: x.sin(), options={"cpp.cxx": "/no/such/compiler"})(torch.ones(4))
)");
  const auto reduced = shell("skew reduce report.py --out found");
  ASSERT_EQ(reduced.code, 0) << reduced.errors;
  const std::string replay = json_at("found/finding.json")["replay"];
  EXPECT_THAT(replay, HasSubstr("--option inductor.cpp.cxx=/no/such/compiler"));
  EXPECT_THAT(read_file(scratch_ / "found/repro.py"), HasSubstr("/no/such/compiler"));
  EXPECT_EQ(shell("cd found && " + replay).code, 1);
}

}  // namespace
}  // namespace skew::tests
