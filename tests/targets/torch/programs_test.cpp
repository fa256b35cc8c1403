// Programs on PyTorch: a fault of each kind from bench/planted is caught, and has a reproducer that
// fails with it and passes without.
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class TorchPrograms : public Program {
 protected:
  void expect_caught(std::string_view fault, std::string_view target, const Case& test,
                     std::string_view verdict) const {
    write_file(scratch_ / "case.yaml", to_yaml(test));
    const auto result =
        shell(formatted("skew reduce case.yaml --target {} --prelude {}/{}.py --out found", target,
                        shell_word(source_path("bench/planted")), fault));
    ASSERT_EQ(result.code, 0) << result.out << result.errors;
    const Json finding = Json::parse(read_file(scratch_ / "found/finding.json"));
    EXPECT_EQ(finding["kind"], verdict);
    EXPECT_EQ(
        shell(formatted("cp found/case.yaml a.yaml && skew replay a.yaml --target {}", target))
            .code,
        0);
  }
};

TEST_F(TorchPrograms, ADroppedGuardShowsOnceTheStateChanges) {
  expect_caught("state_training_guard", "eager",
                make_case("x: {size: [2], fill: ones, kept: true}",
                          "branch(k); a = neg(x); otherwise([a]); y = end([x]); add_(x, 1)",
                          "calls: [{k: true}, {k: false}]\nhomes: {k: training, x: buffer}\n"
                          "outputs: [y]"),
                "value");
}

TEST_F(TorchPrograms, ALostEffectShowsInItsHome) {
  expect_caught("state_lost_append", "eager",
                make_case("x: {size: [1], fill: ones}", "j = assign(k, k + 1); y = neg(x)",
                          "calls: [{k: 1}]\nhomes: {k: list}"),
                "value");
}

TEST_F(TorchPrograms, AnOptimizerThatForgetsShowsInTheSecondRound) {
  expect_caught("training_stuck_optimizer", "eager",
                make_case("x: {size: [1], fill: ones, requires_grad: true}", "y = mul(x, x)",
                          "calls: [{with: {backward: true, optimizer: sgd, rounds: 2}}]"),
                "gradient");
}

TEST_F(TorchPrograms, ALoadedProgramIsHeldToTheModule) {
  expect_caught("caches_loaded_buffer", "eager",
                make_case("x: {size: [1], values: [0.3]}", "y = mul(x, x)",
                          "calls: [{with: {export: true}}]\nhomes: {x: buffer}"),
                "value");
}

TEST_F(TorchPrograms, AResultThatALaterRunOverwritesIsAFinding) {
  write_file(scratch_ / "lending.py", R"(import torch
def backend(graph, inputs):
    kept = torch.empty(2)
    return lambda *given: [kept.copy_(graph(*given)[0])]
)");
  const auto code_for = [&](std::string_view calls) {
    write_file(scratch_ / "a.yaml", to_yaml(make_case("x: {size: [2]}", "y = neg(x)", calls)));
    return shell("skew replay a.yaml --target lending:backend").code;
  };
  EXPECT_EQ(code_for(""), 0);
  EXPECT_EQ(code_for("calls: [{with: {again: true}}]"), 1);
}

TEST_F(TorchPrograms, WhatUsersTurnOnForAGpuMeansTheSameInPython) {
  const auto result = shell("skew fuzz --target eager --profile gpu --cases 30 --seed 1 --out run");
  EXPECT_EQ(result.code, 0) << result.out << result.errors;
  const Json features = Json::parse(read_file(scratch_ / "run/summary.json"))["features"];
  for (const char* feature : {"flex_attention", "float8", "kept_results"}) {
    EXPECT_GT(features.value(feature, 0), 0) << feature;
  }
}

TEST_F(TorchPrograms, ABackwardPassOutsideAutocastIsCompiledAsOne) {
  write_file(scratch_ / "exact.yaml",
             to_yaml(make_case("x: {size: [1, 17], requires_grad: true, fill: zeros}, "
                               "w: {size: [17, 2], fill: arange}",
                               "autocast(float32); p = mm(x, w); y = end([p])",
                               "calls: [{with: {autocast: bfloat16, backward: true}}]")));
  EXPECT_THAT(shell("skew replay exact.yaml --target aot_eager").out, HasSubstr(": pass"));
}

TEST_F(TorchPrograms, ALoadedProgramsOwnRandomNumbersAreNoFinding) {
  write_file(scratch_ / "draws.yaml", to_yaml(make_case("x: {size: [4]}", "y = randn_like(x)",
                                                        "calls: [{with: {export: true}}]")));
  EXPECT_THAT(shell("skew replay draws.yaml --target inductor").out, HasSubstr(": inconclusive"));
}

TEST_F(TorchPrograms, ATwinMeetsTheCacheThatAnotherProcessLeft) {
  write_file(scratch_ / "twin.yaml",
             to_yaml(make_case("x: {size: [2, 3], fill: arange}", "y = cumsum(x, 0); z = mul(x, y)",
                               "calls: [{}, {x: {stride: [1, 2]}, with: {after: restart}}]")));
  const std::string flags =
      formatted("--target inductor --prelude {}",
                shell_word(source_path("bench/planted/caches_input_strides.py")));
  EXPECT_THAT(shell("skew replay twin.yaml " + flags).out, HasSubstr("layout-assert"));
  EXPECT_EQ(shell("skew replay twin.yaml --target inductor").code, 0);
  write_file(scratch_ / "repro.py",
             read_file(source_path("bench/planted/caches_input_strides.py")) +
                 shell("skew show twin.yaml --as python").out);
  const ScratchFolder cache({});  // Inductor takes no folder with a space in its name.
  EXPECT_THAT(shell("TORCHINDUCTOR_VEC_ISA_OK=0 TORCHINDUCTOR_CACHE_DIR=" +
                    shell_word(cache.path().string()) + " " SKEW_PYTHON " repro.py")
                  .errors,
              HasSubstr("expected size"));
}

TEST_F(TorchPrograms, ACampaignStartsFromPiecesOfAScriptsModel) {
  write_file(scratch_ / "model.py",
             "import torch\nfrom torch import nn\n"
             "model = nn.Sequential(nn.Linear(300, 200), nn.Softshrink(), nn.Linear(200, 100))\n"
             "torch.compile(model)(torch.randn(50, 300))\n");
  ASSERT_EQ(shell("skew gen --corpus model.py --count 40 --out cases").code, 0);
  EXPECT_GT(std::stoi(shell("grep -l softshrink cases/* | wc -l").out), 10);
}

TEST_F(TorchPrograms, AProfileThatTheTargetCannotTakeIsAnError) {
  const auto result = shell("skew fuzz --profile state --cases 1");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("builtin cannot take the programs of the profile state"));
}

}  // namespace
}  // namespace skew::tests
