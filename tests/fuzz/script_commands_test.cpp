// The commands on users' scripts, and on regression corpora.
#include "base/algorithm.h"
#include "base/files.h"
#include "base/json.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/tensor_file.h"
#include "targets/blame.h"
#include "targets/script/check_script.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;

class Scripts : public testing::Test {
 protected:
  Scripts() {
    fs::copy(source_path("tests/fuzz/scripts"), scratch_ / "mes scripts à moi");
    fs::rename(scratch_ / "mes scripts à moi/model.py", scratch_ / "model.py");
    fs::copy(source_path("corpus/families/attention-then-fft.yaml"), scratch_ / "fft.yaml");
  }

  Scratch::Result shell(const std::string& command) const { return scratch_.shell(command); }

  Scratch scratch_;
};

TEST_F(Scripts, TheOracleJudgesEachStyleAndBadScriptsGetTheirCause) {
  const fs::path folder = scratch_ / "mes scripts à moi";
  write_file(folder / "fails_from_windows.py",
             "\xef\xbb\xbf# caf\xc3\xa9  \r\n" +
                 join(split(read_file(folder / "fails_decorated_closure.py"), '\n'), "\r\n"));
  write_file(folder / "gpu.py", "import torch\ntorch.compile(abs)(torch.ones(1, device='cuda'))\n");
  write_file(scratch_ / "idle.py", "print('nothing')\n");
  write_file(scratch_ / "early.py", "import torch\nraise ValueError('no data')\n");
  write_file(scratch_ / "lacking.py", "import no_such_package\n");
  const auto result = shell("skew replay mes* idle.py early.py lacking.py --json -- --size 5");
  EXPECT_EQ(result.code, 2);
  std::map<std::string, Json> results;
  for (const Json& entry : Json(Json::parse(result.out)["results"])) {
    results[fs::path(entry["path"].get<std::string>()).stem()] = entry;
  }
  const std::map<std::string, std::string> verdicts{{"fails_after_own_assert", "value"},
                                                    {"fails_backward", "gradient"},
                                                    {"fails_decorated_closure", "value"},
                                                    {"fails_from_windows", "value"},
                                                    {"fails_module_buffer", "mutation"},
                                                    {"gpu", "skipped"},
                                                    {"passes_position", "pass"},
                                                    {"passes_python_state", "pass"},
                                                    {"passes_rounding", "pass"},
                                                    {"undecided_jump", "inconclusive"},
                                                    {"wrong", "skipped"}};
  EXPECT_EQ(results.size(), verdicts.size());
  for (const auto& [name, verdict] : verdicts) {
    EXPECT_EQ(results[name]["verdict"], verdict) << results[name] << result.errors;
  }
  EXPECT_THAT(results["fails_after_own_assert"].dump(), HasSubstr("call 2: 5 of 5 elements"));
  EXPECT_THAT(results["fails_module_buffer"].dump(), HasSubstr("self.total"));
  EXPECT_EQ(results["passes_python_state"]["notes"], Json::array());
  EXPECT_THAT(results["gpu"].dump(), HasSubstr("needs a GPU"));
  EXPECT_THAT(result.errors, HasSubstr("idle.py: the script never calls torch.compile"));
  EXPECT_THAT(result.errors, HasSubstr("ValueError: no data, at line 2"));
  EXPECT_THAT(result.errors, HasSubstr("lacking.py:1: the script needs the package"));
}

// The copies that a GPU needs, tried where there is none.
TEST_F(Scripts, ReplicasGiveTheVerdictsOfForks) {
  const TorchTarget host({.target = "eager"});
  for (const auto& [name, verdict] : {std::pair("fails_module_buffer.py", Verdict::mutation),
                                      {"passes_python_state.py", Verdict::pass}}) {
    const Outcome outcome =
        check_script(host, {fs::path(source_path("tests/fuzz/scripts")) / name}, {.gpu = true})
            .outcome;
    EXPECT_EQ(outcome.verdict, verdict) << name << outcome.cause;
  }
}

TEST_F(Scripts, ImportKeepsSymbolsParametersLargeTensorsAndTheBackend) {
  const auto result = shell("skew import model.py --out new/case.yaml");
  ASSERT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(result.out, HasSubstr("It fails as the script does: value"));
  const std::string text = read_file(scratch_ / "new/case.yaml");
  EXPECT_THAT(text, HasSubstr("[size(x0, 0) * 2, 4]"));
  EXPECT_THAT(text, HasSubstr("arg_gain + 1"));
  const Case test = load_case(scratch_ / "new/case.yaml");
  EXPECT_EQ(test.calls.size(), 2);
  EXPECT_EQ(test.inputs.at(1).role, Role::parameter);
  EXPECT_EQ(test.inputs.at(1).spec.data.values.size(), 320);
  EXPECT_EQ(fs::file_size(scratch_ / "new/case.tensors"), 320 * sizeof(float));
  EXPECT_THAT(read_file(scratch_ / "new/backend_of_model.py"),
              testing::AllOf(HasSubstr("BROKEN = "), testing::Not(HasSubstr("Net"))));
}

// Only the launch is Triton's, so a stand-in for it will do.
TEST_F(Scripts, ImportTakesATritonLaunchForAUserKernel) {
  write_file(scratch_ / "kernel.py", R"(import sys, types, torch
class JITFunction:
    def __init__(self, fn): self.fn = fn
    def run(self, target, count): target.fill_(2)
sys.modules["triton.runtime.jit"] = types.SimpleNamespace(JITFunction=JITFunction)
@JITFunction
def mark(): pass
def marked(x):
    buffer = torch.zeros(2 * x.shape[0])
    mark.run(buffer, x.shape[0])
    return buffer + x.sum()
torch.compile(marked, dynamic=True, backend="eager")(torch.ones(3))
)");
  ASSERT_EQ(shell("skew import kernel.py --out case.yaml").code, 0);
  EXPECT_THAT(read_file(scratch_ / "case.yaml"),
              testing::ContainsRegex(R"(t0 = zeros\(\[2 \* size\(x0, 0\)\]\).*
  user_kernel\(t0, value=2.0\))"));
  EXPECT_THAT(read_file(scratch_ / "case.yaml"), testing::Not(HasSubstr("detach")));
}

TEST_F(Scripts, ReduceGivesAFindingWhosePytestFails) {
  const auto result = shell("skew reduce mes*/fails_decorated_closure.py --out found");
  ASSERT_EQ(result.code, 0) << result.errors;
  EXPECT_EQ(Json::parse(read_file(scratch_ / "found/finding.json"))["ops"], Json({"cos"}));
  EXPECT_THAT(shell("skew show found --as pytest").errors, HasSubstr("only if you name it"));
  const auto test = shell(
      formatted("skew show found --as pytest --target backend_of_fails_decorated_closure:backend "
                ">found/test_it.py && {} found/test_it.py",
                shell_word(SKEW_PYTHON)));
  EXPECT_EQ(test.code, 1);
  EXPECT_THAT(test.errors, HasSubstr("FAILED (failures=1)"));
}

TEST_F(Scripts, ImportNamesTheConstructThatACaseCannotHold) {
  write_file(scratch_ / "function.py", R"(import torch
class Clipped(torch.autograd.Function):
    forward = staticmethod(lambda _, x: x * 2)
    backward = staticmethod(lambda _, grad: grad.clamp(-1, 1))
def backend(graph, _):
    assert not list(graph.children()), "no rule for subgraphs"
    return graph.forward
torch.compile(lambda x: Clipped.apply(x), backend=backend)(torch.ones(2, requires_grad=True))
)");
  const auto result = shell("skew import function.py --out case.yaml");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("the autograd function Clipped (function.py:8)"));
  EXPECT_FALSE(fs::exists(scratch_ / "case.yaml"));
}

TEST_F(Scripts, BisectNamesTheStageAndTheLoweringThatInductorGetsWrong) {
  write_file(scratch_ / "relu.py", R"(import torch
torch._inductor.config.cpp.inject_relu_bug_TESTING_ONLY = "compile_error"
torch.compile(lambda x: torch.relu(x))(torch.randn(3))
)");
  const auto result = shell("skew bisect relu.py");
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(result.out, HasSubstr("First failing stage: inductor\n"));
  EXPECT_THAT(result.out, HasSubstr("It passes without the lowering: relu\n"));
  EXPECT_THAT(result.out, HasSubstr("inductor.cpp.inject_relu_bug_TESTING_ONLY at its default"));
}

TEST_F(Scripts, BisectNamesTheBuiltInCompilersOption) {
  const auto result = shell("skew bisect fft.yaml --fault fft-contiguous-strides --json");
  EXPECT_EQ(result.code, 0) << result.errors;
  EXPECT_THAT(Json::parse(result.out)["cures"].dump(), HasSubstr("builtin.predict_layouts=False"));
  EXPECT_EQ(shell("skew bisect fft.yaml").code, 1);
}

TEST_F(Scripts, ACorpusSaysWhatRegressedWasFixedOrStillFails) {
  const std::string fault = " --fault fft-contiguous-strides";
  ASSERT_EQ(shell("skew add fft.yaml --to corpus --name known" + fault).code, 0);
  ASSERT_EQ(shell("skew add fft.yaml --to corpus --name mended").code, 0);
  const auto faulty = shell("skew replay corpus --jobs 2 --junit out.xml" + fault);
  EXPECT_EQ(faulty.code, 1);
  EXPECT_THAT(faulty.out,
              testing::StartsWith("corpus/known.yaml: still failing: layout-assert, as expected\n"
                                  "corpus/mended.yaml: regressed: layout-assert\n"));
  EXPECT_THAT(read_file(scratch_ / "out.xml"), HasSubstr("<failure message=\"regressed: "));
  EXPECT_THAT(shell("skew replay corpus").out, HasSubstr("corpus/known.yaml: fixed: pass"));
  write_file(scratch_ / "known.yaml", to_yaml(make_case("x: {size: [2]}", "y = neg(x)")));
  EXPECT_THAT(shell("skew add known.yaml --to corpus").errors, HasSubstr("holds another case"));
}

TEST(TensorFiles, RoundTripAndStayInTheCasesFolder) {
  const Scratch scratch;
  Case test = make_case("x: {dtype: int16, size: [300]}", "y = neg(x)");
  test.inputs[0].spec.data = {.fill = Fill::values, .values = Values(300, Value(-7))};
  save_case(scratch / "a b.yaml", test);
  EXPECT_EQ(load_case(scratch / "a b.yaml"), test);
  const auto error_with = [&](std::string_view values) {
    write_file(scratch / "bad.yaml",
               formatted("format: 1\ninputs: {{x: {{size: [], values: {{{}}}}}}}\n", values));
    return input_error_of([&] { load_case(scratch / "bad.yaml"); });
  };
  EXPECT_THAT(error_with("file: ../a b.tensors, count: 1"), HasSubstr("case's own folder"));
  EXPECT_THAT(error_with("file: a b.yaml, count: 1"), HasSubstr("case's own folder"));
  EXPECT_THAT(error_with("file: a b.tensors, at: 598, count: 1"), HasSubstr("does not hold"));
  EXPECT_THAT(error_with("file: gone.tensors, count: 1"), HasSubstr("belongs beside the case"));
}

TEST(Bisection, FindsTheFewestSwitchesThatCure) {
  using Names = std::vector<std::string>;
  const Names all{"a", "b", "c", "d", "e"};
  EXPECT_THAT(smallest_cure(all, [](const Names& off) { return contains(off, "d"); }),
              ElementsAre("d"));
  EXPECT_THAT(
      smallest_cure(all, [](const Names& off) { return contains(off, "a") && contains(off, "e"); }),
      ElementsAre("a", "e"));
  EXPECT_THAT(smallest_cure(all, [](const Names& off) { return off == Names{"b"}; }),
              ElementsAre("b"));
  EXPECT_THAT(smallest_cure(all, [](const Names&) { return false; }), ElementsAre());
}

}  // namespace
}  // namespace skew::tests
