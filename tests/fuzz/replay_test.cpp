// Exit code 0 of `skew replay` means that what was asked was checked.
#include "base/algorithm.h"
#include "fuzz/commands/replay_files.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;

constexpr const char* sound =
    "format: 1\ninputs: {x: {size: [2]}}\ngraph: y = neg(x)\noutputs: y\n";
constexpr const char* raising =
    "format: 1\ninputs: {x: {size: [2, 3]}}\ngraph: y = mm(x, x)\noutputs: y\n";
constexpr const char* with_autograd =
    "format: 1\ninputs: {x: {size: [2], requires_grad: true}}\ngraph: y = neg(x)\noutputs: y\n";

class Replaying : public Program {
 protected:
  void put(const fs::path& name, const std::string& text) const {
    fs::create_directories((scratch_ / name).parent_path());
    write_file(scratch_ / name, text);
  }
  Scratch::Result replay(const std::string& arguments) const {
    return shell("skew replay --backend interp " + arguments);
  }
  std::vector<std::string> found_in(const fs::path& folder) const {
    return mapped(files_at(scratch_ / folder).files, [&](const ReplayFile& file) {
      return file.path.lexically_relative(scratch_ / folder).string();
    });
  }
};

TEST_F(Replaying, AnUndecidedFileGivesFourInEveryFormOfOutput) {
  put("d/sound.yaml", sound);
  put("d/refused.yaml", with_autograd);
  const auto text = replay("d --junit r.xml");
  EXPECT_EQ(text.code, 4);
  EXPECT_THAT(text.out, HasSubstr("1 passed, 0 failed, 1 refused; 1 could not be checked"));
  EXPECT_THAT(read_file(scratch_ / "r.xml"), HasSubstr(R"(failures="0" errors="1" skipped="0")"));
  const Json results = Json::parse(replay("d --json").out)["results"];
  EXPECT_THAT(results[0]["unchecked"].dump(), HasSubstr("no autograd"));
  EXPECT_EQ(results[1]["unchecked"], Json::array());
}

TEST_F(Replaying, OnlyTheCasesOwnWordExcusesIt) {
  put("said.yaml", std::string(with_autograd) + "expect: [{target: builtin, verdict: refused}]");
  put("other.yaml", std::string(with_autograd) + "expect: [{target: builtin, verdict: value}]");
  EXPECT_EQ(replay("said.yaml").code, 0);
  EXPECT_EQ(replay("other.yaml").code, 4);
}

TEST_F(Replaying, FailuresAndErrorsComeFirst) {
  put("refused.yaml", with_autograd);
  put("fixed.yaml", std::string(sound) + "expect: [{target: builtin, verdict: value}]");
  EXPECT_EQ(replay("refused.yaml fixed.yaml").code, 1);
  EXPECT_EQ(replay("refused.yaml missing.yaml").code, 2);
}

TEST_F(Replaying, ACaseForAnotherDeviceIsExcusedOnlyBesideOneThatWasChecked) {
  put("mixed/cpu.yaml", sound);
  put("mixed/gpu.yaml", std::string(sound) + "device: cuda");
  put("gpu/gpu.yaml", std::string(sound) + "device: cuda");
  EXPECT_EQ(replay("mixed").code, 0);
  EXPECT_EQ(replay("mixed/*.yaml").code, 4);
  EXPECT_EQ(replay("mixed gpu").code, 4);
}

TEST_F(Replaying, AFolderOfScriptsThatCompileNothingIsNotChecked) {
  put("d/idle.py", "import torch\nunused = torch.compile(torch.neg)\n");
  EXPECT_EQ(shell("skew replay d").code, 4);
}

TEST_F(Replaying, ACaseThatRaisesOnBothSidesPassesOnlyIfThatIsItsPoint) {
  put("typo.yaml", raising);
  const auto typo = replay("typo.yaml");
  EXPECT_EQ(typo.code, 4);
  EXPECT_THAT(typo.out, testing::ContainsRegex("inconclusive.*cannot be multiplied"));
  put("point.yaml", std::string(raising) + "expect: [{target: inductor, verdict: missing-error}]");
  const auto point = replay("point.yaml --json");
  EXPECT_EQ(point.code, 0);
  const Json result = Json::parse(point.out)["results"][0];
  EXPECT_EQ(result["unchecked"], Json::array());
  EXPECT_THAT(result["notes"].dump(), HasSubstr("cannot be multiplied"));
  put("fixed.yaml", std::string(raising) + "expect: [{target: builtin, verdict: missing-error}]");
  EXPECT_THAT(replay("fixed.yaml").out, HasSubstr("fixed: pass"));
}

TEST_F(Replaying, AVariableThatTurnsCompilingOffIsNamed) {
  put("a.yaml", sound);
  for (const std::string setting : {"TORCHDYNAMO_DISABLE=1", "TORCH_COMPILE_DISABLE=1"}) {
    const auto result = shell(setting + " skew replay a.yaml --target eager");
    EXPECT_EQ(result.code, 4);
    EXPECT_THAT(result.out, HasSubstr(setting));
  }
}

TEST_F(Replaying, FollowsEachLinkOnce) {
  put("d/own.yaml", sound);
  put("elsewhere/linked.yaml", sound);
  shell(
      "ln -s ../elsewhere d/a; ln -s ../elsewhere d/b; ln -s ../d elsewhere/back; ln -s own.yaml "
      "d/again.yaml");
  EXPECT_THAT(found_in("d"), ElementsAre("a/linked.yaml", "own.yaml"));
}

TEST_F(Replaying, ReportsWhatItCannotEnterAndChecksTheRest) {
  put("d/own.yaml", sound);
  shell("ln -s nowhere d/broken; ln -s loop d/loop; mkfifo d/pipe.yaml");
  const auto result = replay("d --json");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("d/broken: this link leads nowhere"));
  EXPECT_EQ(Json::parse(result.out)["errors"].size(), 3);
  EXPECT_EQ(Json::parse(result.out)["results"].size(), 1);
}

TEST_F(Replaying, FindsScriptsHoweverTheyReachTheCompiler) {
  put("d/listed.py", "from torch import nn, compile\n");
  put("d/optimized.py", "from torch._dynamo import optimize\n");
  put("d/lib/fast.py", "import torch\nrun = torch.compile(abs)\n");
  put("d/indirect.py", "from lib import fast\nfast.run(1)\n");
  put("d/eager.py", "import torch\nimport setup\n");
  put("d/setup.py", "import eager\n");
  EXPECT_THAT(found_in("d"),
              ElementsAre("indirect.py", "lib/fast.py", "listed.py", "optimized.py"));
}

}  // namespace
}  // namespace skew::tests
