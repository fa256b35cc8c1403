#include "targets/torch/inductor_options.h"

#include "graph/case/version_range.h"

namespace skew {
namespace {

struct Row {
  std::string_view name;
  Values values;
  std::string_view device;  // Empty for all.
  int chance = 7;
  std::string_view versions = ">=2.10";
};

// Those that keep a case out of the pooled build are rare.
const std::vector<Row>& rows() {
  static const std::vector<Row> table{
      // Graph passes.
      {"freezing", {true}, "", 15},
      {"pattern_matcher", {false}},
      {"joint_graph_constant_folding", {false}},
      {"efficient_conv_bn_eval_fx_passes", {true}},
      {"emulate_precision_casts", {true}},
      // Lowering and layouts.
      {"unroll_reductions_threshold", {1, 32}},
      {"realize_opcount_threshold", {1, 4}},
      {"max_pointwise_cat_inputs", {1}},
      {"force_layout_optimization", {true}},
      {"comprehensive_padding", {false}, "cuda"},
      {"force_shape_pad", {true}, "cuda", 15},
      {"disable_padding_cpu", {false}, "cpu", 15},
      {"padding_stride_threshold", {0, 4}, "", 30},
      // Fusion and memory.
      {"max_fusion_size", {1, 2}},
      {"aggressive_fusion", {true}},
      {"loop_ordering_after_fusion", {false}},
      {"inplace_buffers", {false}},
      {"allow_buffer_reuse", {false}},
      {"memory_planning", {true}},
      {"reorder_for_peak_memory", {false}},
      {"combo_kernels", {true}, "cuda", 35},
      // Code generation.
      {"cpp_wrapper", {true}, "", 2},
      {"cpp.simdlen", {1, 256}, "cpu", 3},
      {"cpp.threads", {2, 3}, "cpu", 20},
      {"cpp.min_chunk_size", {1, 16}, "cpu", 50},
      {"cpp.enable_loop_tail_vec", {false}, "cpu"},
      {"cpp.enable_tiling_heuristics", {false}, "cpu", 15},
      {"triton.prefer_nd_tiling", {true}, "cuda", 35},
      {"triton.tile_reductions", {true}, "cuda", 35},
      {"triton.use_block_ptr", {true}, "cuda"},
      {"triton.persistent_reductions", {false}, "cuda"},
      {"triton.autotune_at_compile_time", {true}, "cuda", 15},
  };
  return table;
}

}  // namespace

std::vector<OptionRange> inductor_options(std::string_view torch_version, std::string_view device) {
  std::vector<OptionRange> options;
  for (const Row& row : rows()) {
    if ((row.device.empty() || row.device == device) &&
        version_in_range(torch_version, row.versions)) {
      options.push_back(
          {formatted("inductor.{}", row.name), row.values, row.chance, row.name == "cpp.threads"});
    }
  }
  return options;
}

}  // namespace skew
