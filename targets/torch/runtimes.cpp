#include "targets/torch/runtimes.h"

#include "base/algorithm.h"
#include "graph/case/options.h"
#include "graph/print/python_package.h"
#include "targets/blame.h"
#include "targets/torch/contract_file.h"

namespace skew {
namespace {

// Those that `disabled_optimizers` takes, and that can act on what the exporter makes.
constexpr std::string_view onnxruntime_passes =
    "AttentionFusion BiasGeluFusion BiasSoftmaxFusion CastChainElimination CastElimination "
    "CommonSubexpressionElimination ConstantFolding ConstantSharing ConvActivationFusion "
    "ConvAddActivationFusion ConvAddFusion ConvBNFusion ConvMulFusion DivMulFusion "
    "EliminateDropout EliminateIdentity EliminateSlice EmbedLayerNormFusion ExpandElimination "
    "FastGeluFusion FuseFp16InitializerToFp32NodeTransformer FuseReluClip GatherSliceToSplitFusion "
    "GatherToSliceFusion GeluFusionL1 GeluFusionL2 GemmActivationFusion GemmSumFusion "
    "GemmTransposeFusion LayerNormFusionL1 LayerNormFusionL2 MatMulActivationFusion "
    "MatMulAddFusion MatMulScaleFusion MatMul_BatchNormalization_Fusion MatmulTransposeFusion "
    "NchwcTransformer NhwcTransformer NoopElimination NotWhereFusion Pad_Fusion "
    "PreShapeNodeElimination QuickGeluFusion ReshapeFusion SimplifiedLayerNormFusion "
    "SkipLayerNormFusion SliceConcatToSpaceToDepthFusion SwiGluFusion TransposeOptimizer "
    "UnsqueezeElimination";

bool passes_with(const Trial& trial, const std::string& option, Value value) {
  return is_cured(trial.check({{std::string(runtime_prefix) + option, std::move(value)}}));
}

std::optional<Cure> cure_in_onnx_exporter(const Trial& trial) {
  return passes_with(trial, "optimize", false)
             ? std::optional(Cure{"exporter's optimiser", {"onnxscript"}, true})
             : std::nullopt;
}

// By level, and then by pass.
std::optional<Cure> cure_in_onnxruntime(const Trial& trial) {
  if (!passes_with(trial, "level", std::string("DISABLE_ALL"))) {
    return cure_in_onnx_exporter(trial);
  }
  const auto fails_at = [&](const char* level) {
    return !passes_with(trial, "level", std::string(level));
  };
  const char* higher = fails_at("ENABLE_EXTENDED") ? "extended" : "layout";
  const std::string level = fails_at("ENABLE_BASIC") ? "basic" : higher;
  const std::vector<std::string> culprits = smallest_cure(
      mapped(split(onnxruntime_passes, ' '), [](auto name) { return std::string(name); }),
      [&](const auto& off) { return passes_with(trial, "without", join(off, ",")); });
  if (culprits.empty()) {
    return Cure{"level of the graph optimiser", {level}, true};
  }
  return Cure{formatted("graph optimiser's {} pass", level), culprits,
              contains(culprits, "ConstantFolding")};
}

std::optional<Cure> cure_in_openvino(const Trial& trial) {
  if (passes_with(trial, "snippets", false)) {
    return Cure{"graph optimiser's pass", {"Snippets"}, true};
  }
  return passes_with(trial, "fuse", false)
             ? std::optional(Cure{"graph optimiser's passes", {"fusions"}, true})
             : std::nullopt;
}

// From the witness, which runs the converted model with reference code, to the whole runtime.
struct Runtime {
  std::string name;
  std::string converter;  // The stage that the witness blames.
  std::string witness;
  std::vector<std::string> packages;
  Options unoptimised;
  std::optional<Cure> (*find_cure)(const Trial&);
  std::optional<Cure> (*find_cure_if_unoptimised)(const Trial&);
};

std::vector<TorchRow> rows_of(const Runtime& runtime) {
  const auto row_for = [&](const std::string& name, const std::string& loader) {
    TorchRow row = through_export({.name = name}, loader);
    row.adapter = python_file(formatted("adapters/on_{}.py", runtime.name));
    row.packages = runtime.packages;
    return with_shipped_contract(std::move(row), runtime.name + ".yaml");
  };
  TorchRow witness = row_for(runtime.witness, "on_" + runtime.witness);
  witness.stage = runtime.converter;
  witness.is_witness = true;

  TorchRow kernels = row_for(runtime.name + "_kernels", "on_" + runtime.name);
  kernels.stage = runtime.name + "-kernels";
  kernels.earlier_stages.push_back(witness.name);
  kernels.saver = "save_for_" + runtime.name;
  kernels.model_script = python_file(formatted("printed/{}_model.py", runtime.name));

  TorchRow whole = kernels;
  whole.name = whole.stage = runtime.name;
  whole.earlier_stages.push_back(kernels.name);
  whole.find_cure = runtime.find_cure;
  kernels.find_cure = runtime.find_cure_if_unoptimised;
  kernels.options = runtime.unoptimised;
  return {whole, kernels, witness};
}

}  // namespace

std::vector<TorchRow> runtime_rows() {
  std::vector<TorchRow> rows{through_export({.name = "export"}, "as_exported")};
  rows.front().earlier_stages.clear();
  rows.front().contract.lacks_operators = false;
  rows.front().contract.promises = {
      .strides = false, .aliasing = false, .gradients = false, .errors = false};
  append(rows, rows_of({.name = "onnxruntime",
                        .converter = "onnx-exporter",
                        .witness = "onnx_reference",
                        .packages = {"onnxruntime", "onnx", "onnxscript"},
                        .unoptimised = {{"runtime.level", std::string("DISABLE_ALL")}},
                        .find_cure = cure_in_onnxruntime,
                        .find_cure_if_unoptimised = cure_in_onnx_exporter}));
  append(rows, rows_of({.name = "openvino",
                        .converter = "openvino-frontend",
                        .witness = "openvino_reference",
                        .packages = {"openvino"},
                        .unoptimised = {{"runtime.fuse", false}, {"runtime.snippets", false}},
                        .find_cure = cure_in_openvino,
                        .find_cure_if_unoptimised = nullptr}));
  return rows;
}

}  // namespace skew
