// What `pass` means for a script. Each file in verdicts/ is named for the verdict that it must get.
#include "targets/script/check_script.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;

class ScriptVerdicts : public Program {
 protected:
  // The results for the scripts whose names match, by name.
  std::map<std::string, Json> replay(std::string_view pattern, int code) const {
    const auto result = shell(formatted("OMP_NUM_THREADS=2 skew replay --json --jobs 1 {}/{}.py",
                                        shell_word(source_path("tests/fuzz/verdicts")), pattern));
    EXPECT_EQ(result.code, code) << result.errors;
    std::map<std::string, Json> results;
    const Json replay = Json::parse(result.out);
    for (const Json& entry : replay["results"]) {
      const std::string name = fs::path(entry["path"].get<std::string>()).stem();
      EXPECT_EQ(entry["verdict"], name.substr(0, name.find('-'))) << entry.dump(1);
      results[name] = entry;
    }
    return results;
  }
};

TEST_F(ScriptVerdicts, AWrongResultOfAnyKindIsAFinding) {
  auto results = replay("[vm]*", 1);
  EXPECT_EQ(results.size(), 13);
  EXPECT_THAT(results["value-of-a-string"]["detail"], HasSubstr("compiled: 'dog'"));
  EXPECT_THAT(results["mutation-of-a-list"]["detail"], HasSubstr("log[0]"));
  EXPECT_THAT(results["value-in-a-late-call"]["detail"], HasSubstr("call 12:"));
  EXPECT_THAT(results["value-by-its-own-check"]["detail"], HasSubstr("AssertionError, at line 19"));
}

TEST_F(ScriptVerdicts, AWrongGradientIsAFinding) {
  EXPECT_EQ(replay("gradient-*", 1).size(), 4);
}

TEST_F(ScriptVerdicts, AHealthyScriptPassesWithNothingUnchecked) {
  auto results = replay("pass-*", 0);
  EXPECT_EQ(results.size(), 8);
  for (const auto& [name, result] : results) {
    EXPECT_EQ(result["unchecked"], Json::array()) << name;
  }
  EXPECT_THAT(results["pass-though-its-own-check-minds-rounding"]["notes"].dump(),
              HasSubstr("differ only by rounding"));
}

TEST_F(ScriptVerdicts, WhatIsNotComparedIsNamed) {
  auto results = replay("inconclusive-*", 4);
  const std::map<std::string, std::string> causes{
      {"after-a-typo", "oness"},
      {"in-another-process", "in another process"},
      {"of-an-edited-export", "has edited it"},
      {"when-a-global-changes-after-export", "since the export"},
      {"under-vmap", "torch.func transform"},
      {"where-it-asks-whether-it-is-compiled", "is_compiling()"},
      {"with-a-skipped-test", "not today"},
      {"with-an-opaque-result", "Generator"},
      {"with-other-random-numbers", "random numbers"}};
  EXPECT_EQ(results.size(), causes.size());
  for (const auto& [name, cause] : causes) {
    EXPECT_THAT(results["inconclusive-" + name]["unchecked"].dump(), HasSubstr(cause));
  }
}

TEST_F(ScriptVerdicts, AnExportMustTakeTheSizesThatItWasGivenByNameButNotThoseThatItChose) {
  const auto script = [](std::string_view dim) {
    return formatted(
        "import torch\nfrom torch.export import Dim, export\n"
        "program = export(torch.nn.ReLU(), (torch.ones(4),), dynamic_shapes=[[{}]])\n"
        "def fussy(x): return torch._check(x.shape[0] != 5) or x.clamp(min=0)\n"
        "program.run_decompositions({{torch.ops.aten.relu.default: fussy}})"
        ".module()(torch.ones(5))\n",
        dim);
  };
  write_file(scratch_ / "automatic.py", script("Dim.AUTO"));
  write_file(scratch_ / "named.py", script("Dim('n', min=2, max=9)"));
  const Json results =
      Json::parse(shell("skew replay automatic.py named.py --json").out)["results"];
  EXPECT_EQ(results[0]["verdict"], "refused") << results[0];
  EXPECT_EQ(results[1]["verdict"], "spurious-error") << results[1];
}

TEST_F(ScriptVerdicts, NothingPassesWithCompilationSwitchedOff) {
  write_file(scratch_ / "sound.py",
             "import torch\ntorch.compile(lambda x: x + 1, backend='eager')(torch.ones(3))\n");
  EXPECT_EQ(shell("TORCHDYNAMO_DISABLE=1 skew replay sound.py").code, 4);
}

TEST_F(ScriptVerdicts, InductorsOwnRandomNumbersAreExplainedAndItsBugsBehindThemFound) {
  const std::string script =
      "def jitter(x): return torch.relu(x + torch.rand_like(x))\n"
      "def seeded(f): return torch.manual_seed(1) and f(torch.ones(4))\n"
      "assert torch.equal(seeded(jitter), seeded(torch.compile(jitter)))\n";
  write_file(scratch_ / "sound.py", "import torch\n" + script);
  write_file(
      scratch_ / "wrong.py",
      "import torch._inductor.config\ntorch._inductor.config.cpp.inject_relu_bug_TESTING_ONLY = "
      "'accuracy'\n" +
          script);
  const Json results = Json::parse(shell("skew replay sound.py wrong.py --json").out)["results"];
  EXPECT_EQ(results[0]["verdict"], "pass") << results[0];
  EXPECT_THAT(results[0]["notes"].dump(), HasSubstr("draws other random numbers"));
  EXPECT_EQ(results[1]["verdict"], "value") << results[1];
}

TEST_F(ScriptVerdicts, AScriptDoesNotInheritTheConfigOfACase) {
  write_file(scratch_ / "config.py",
             "import torch\nassert not torch._dynamo.config.capture_scalar_outputs\n"
             "torch.compile(lambda x: x + 1, backend='eager')(torch.ones(3))\n");
  TorchTarget host({.target = "eager"});
  ASSERT_EQ(check(host, make_case("x: {size: [2]}", "y = neg(x)")).verdict, Verdict::pass);
  EXPECT_EQ(check_script(host, {scratch_ / "config.py"}, {}).outcome.verdict, Verdict::pass);
}

}  // namespace
}  // namespace skew::tests
