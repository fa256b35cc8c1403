// ONNX Runtime and OpenVINO as targets.
#include <cstdlib>

#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Runtimes : public Program {
 protected:
  void SetUp() override {
    const char* named = std::getenv("SKEW_RUNTIMES_PYTHON");
    if (named == nullptr) {
      GTEST_SKIP() << "SKEW_RUNTIMES_PYTHON does not name a Python with ONNX Runtime and OpenVINO";
    }
    python_ = shell_word(named);
    write_file(scratch_ / "neg.yaml",
               to_yaml(make_case("x: {size: [2], values: [1, 2]}", "y = neg(x)")));
  }

  Scratch::Result skew(const std::string& arguments) const {
    return shell(formatted("skew {} --python {}", arguments, python_));
  }

  // With one of the faults of runtimes/faults.py.
  Json finding_with(const std::string& fault, const std::string& target) const {
    write_file(
        scratch_ / "fault.py",
        formatted("{}\n\n{}()\n", read_file(source_path("tests/fuzz/runtimes/faults.py")), fault));
    const auto result =
        skew(formatted("reduce neg.yaml --target {} --prelude fault.py --out {}", target, fault));
    EXPECT_TRUE(std::filesystem::exists(scratch_ / fault / "repro.py")) << result.errors;
    return json_at(std::filesystem::path(fault) / "finding.json");
  }

  std::string python_;
};

TEST_F(Runtimes, PassWithChangingSizesConstantsAndUnusedInputs) {
  write_file(
      scratch_ / "sound.yaml",
      to_yaml(make_case("u: {size: [2]}, x: {size: [n, 3]}, w: {size: [3, 4], role: constant}",
                        "y = matmul(x, w); z = t(y)",
                        "outputs: [z, x]\ncalls: [{n: 2}, {n: 5}, {n: 1}]")));
  write_file(scratch_ / "lacking.yaml", to_yaml(make_case("x: {size: [2]}", "y = special_i0e(x)")));
  const auto result =
      skew("replay sound.yaml lacking.yaml --target onnxruntime --target openvino --jobs 1");
  EXPECT_THAT(result.out, testing::ContainsRegex("sound.yaml .onnxruntime[^:]*: pass"));
  EXPECT_THAT(result.out, testing::ContainsRegex("sound.yaml .openvino[^:]*: pass"));
  EXPECT_THAT(result.out, HasSubstr("refused\n  DispatchError"));
  EXPECT_THAT(result.out, HasSubstr("refused\n  OpConversionFailure"));
}

TEST_F(Runtimes, ReportNeitherACallBeyondAModelsGuardsNorWhatTheyDecline) {
  write_file(scratch_ / "guards.yaml",
             to_yaml(make_case("x: {size: [n]}, a: {size: [2, 2, 2]}, w: {size: [1, 2, 2, 2]}",
                               "y = neg(x); z = conv2d(a, w)",
                               "outputs: [y, z]\ndims: dynamic\ncalls: [{n: 1}, {n: 2}]")));
  write_file(scratch_ / "custom.yaml",
             to_yaml(make_case("x: {size: [2]}", "y = neg(x); user_kernel(y)", "outputs: [y]")));
  write_file(
      scratch_ / "late.yaml",
      to_yaml(make_case("x: {dtype: bool, size: [1]}, i: {dtype: int64, size: [1], fill: zeros}",
                        "y = scatter_reduce(x, 0, i, x, 'amax')")));
  EXPECT_THAT(skew("replay guards.yaml custom.yaml late.yaml --target onnxruntime --jobs 1").out,
              testing::AllOf(HasSubstr("guards.yaml: pass"), HasSubstr("custom.yaml: refused"),
                             HasSubstr("late.yaml: refused")));
}

TEST_F(Runtimes, BlameTheExporterForAWrongModel) {
  EXPECT_EQ(finding_with("wrong_onnx_model", "onnxruntime")["stage"], "onnx-exporter");
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "wrong_onnx_model/model.onnx"));
}

TEST_F(Runtimes, BlameTheOptimiserByLevelAndPass) {
  EXPECT_EQ(finding_with("wrong_onnxruntime_pass", "onnxruntime")["stage"], "onnxruntime");
  EXPECT_THAT(read_file(scratch_ / "wrong_onnxruntime_pass/report.md"),
              HasSubstr("graph optimiser's extended pass: QuickGeluFusion"));
  EXPECT_THAT(shell(python_ + " wrong_onnxruntime_pass/run_model.py").out,
              HasSubstr("\nactual   array("));
}

TEST_F(Runtimes, BlameAKernelAndLeaveAModelThatRunsWithoutPyTorch) {
  EXPECT_EQ(finding_with("wrong_openvino_kernel", "openvino")["stage"], "openvino-kernels");
  write_file(scratch_ / "wrong_openvino_kernel/torch.py", "raise ImportError");
  EXPECT_THAT(shell(python_ + " wrong_openvino_kernel/run_model.py").out,
              HasSubstr("\nactual   array("));
}

}  // namespace
}  // namespace skew::tests
