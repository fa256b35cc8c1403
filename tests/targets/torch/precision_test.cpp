// A case's precision in the Python worker, and a script's in its case.
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "graph/print/python.h"
#include "oracle/oracle.h"
#include "targets/script/import.h"
#include "tests/targets/torch/fixtures.h"

namespace skew::torch_tests {
namespace {

Options imported_with(std::string_view settings) {
  const ScratchFolder folder;
  write_file(folder.path() / "report.py",
             formatted("import torch\n{}\n"
                       "torch.compile(lambda x: x @ x, backend='eager')(torch.ones(2, 2))\n",
                       settings));
  return trace_script(target_named("eager"), {folder.path() / "report.py"}).test.options;
}

TEST(TorchPrecision, HoldsForItsOwnCaseAlone) {
  const Case usual = case_of({"y = neg(x)"});
  Case medium = usual;
  medium.options["precision.matmul"] = "medium";
  TorchTarget target = target_named("wrong_backends:tells_precision");
  target.prepare(std::array{medium, usual});
  EXPECT_EQ(check(target, medium).verdict, Verdict::pass);
  EXPECT_EQ(check(target, usual).verdict, Verdict::value);
  EXPECT_EQ(check(target, medium).verdict, Verdict::pass);
  EXPECT_EQ(imported_with(""), Options());
}

TEST(TorchPrecision, ImportKeepsWhatActsOnTheScriptsDevice) {
  EXPECT_EQ(imported_with("torch.set_float32_matmul_precision('medium')"),
            (Options{{"precision.matmul", "medium"}}));
  EXPECT_EQ(imported_with("torch.backends.fp32_precision = 'tf32'"),
            (Options{{"precision.matmul", "high"}, {"precision.convolution", "high"}}));
  EXPECT_EQ(imported_with("torch.backends.mkldnn.conv.fp32_precision = 'bf16'\n"
                          "torch.backends.cuda.matmul.allow_tf32 = True"),
            (Options{{"precision.convolution", "medium"}}));
}

TEST(TorchPrecision, AProgramOnAGpuSetsWhatDiffersFromPyTorchsDefaults) {
  Case test = case_of({"y = neg(x)"});
  test.device = "cuda";
  test.options["precision.convolution"] = "high";
  EXPECT_THAT(python_script(test).text(),
              testing::HasSubstr("torch.set_float32_matmul_precision(\"highest\")\n"
                                 "torch.backends.cudnn.allow_tf32 = True\n"
                                 "torch.backends.cuda.matmul.allow_fp16_reduced_precision_reduction"
                                 " = False\n"));
}

}  // namespace
}  // namespace skew::torch_tests
