#include "targets/torch/inductor_options.h"

#include "base/algorithm.h"
#include "base/text.h"

namespace skew {
namespace {

using Occasion = OptionRange::Occasion;

struct Row {
  std::string_view name;
  Values values;
  std::string_view device;  // Empty for all.
  int chance = 7;
  Occasion occasion = Occasion::none;
  Options companions;
};

std::vector<Row> graph_rows() {
  return {
      // Graph passes.
      {"pattern_matcher", {false}},
      {"joint_graph_constant_folding", {false}},
      {"efficient_conv_bn_eval_fx_passes", {true}},
      {"emulate_precision_casts", {true}},
      {"permute_fusion", {true}, "cpu", 2},
      {"reorder_for_locality", {false}, "cpu", 2},
      // Lowering and layouts.
      {"conv_1x1_as_mm", {true}, "cpu", 2},
      {"force_pointwise_cat", {true}, "cpu", 2},
      {"constant_and_index_propagation", {false}, "cpu", 2},
      {"pad_dynamic_shapes",
       {true},
       "cpu",
       2,
       Occasion::none,
       {{"inductor.disable_padding_cpu", false}}},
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
      {"expand_dimension_for_pointwise_nodes", {true}, "cpu", 2},
      {"pick_loop_orders", {false}, "cpu", 2},
      {"inplace_buffers", {false}},
      {"allow_buffer_reuse", {false}},
      {"memory_planning", {true}},
      {"reorder_for_peak_memory", {false}},
      {"combo_kernels", {true}, "cuda", 35, Occasion::reductions},
  };
}

// For inference.
std::vector<Row> model_rows() {
  const Options frozen{{freezing_option, true}};
  return {
      {"freezing", {true}, "", 85, Occasion::weights},
      {"enable_linear_binary_folding", {true}, "cpu", 25, Occasion::weights, frozen},
      {"cpp.enable_concat_linear", {true}, "cpu", 20, Occasion::weights, frozen},
      {"cpp.weight_prepack", {false}, "cpu", 10, Occasion::weights, frozen},
      {"max_autotune_gemm",
       {true},
       "cpu",
       25,
       Occasion::weights,
       {{freezing_option, true}, {"inductor.max_autotune_gemm_backends", std::string("CPP")}}},
  };
}

// Those that keep a case out of the pooled build are rare.
std::vector<Row> code_rows() {
  return {
      {"cpp_wrapper", {true}, "", 2},
      {"cpp.simdlen", {1, 256}, "cpu", 3},
      {"cpp.threads", {2, 3}, "cpu", 20, Occasion::huge_sizes},
      {"cpp.min_chunk_size", {1, 16}, "cpu", 50},
      {"cpp.dynamic_threads", {true}, "cpu", 2},
      {"compute_all_bounds", {true}, "cpu", 2},
      {"cpp.enable_loop_tail_vec", {false}, "cpu"},
      {"cpp.enable_tiling_heuristics", {false}, "cpu", 15},
      {"triton.prefer_nd_tiling", {true}, "cuda", 20},
      {"triton.tile_reductions",
       {true},
       "cuda",
       25,
       Occasion::reductions,
       {{"inductor.triton.prefer_nd_tiling", true}}},
      {"triton.use_block_ptr", {true}, "cuda"},
      {"triton.persistent_reductions", {false}, "cuda"},
      // It makes up inputs. Only with large ones does a read beyond them leave the GPU's memory.
      {"triton.autotune_at_compile_time",
       {true},
       "cuda",
       15,
       Occasion::unbacked_sizes,
       {{"inductor.unbacked_symint_fallback", 1 << 20}}},
      // What the modes reduce-overhead and max-autotune turn on. The library's kernel would mostly
      // win, and each further template costs a compilation.
      {"triton.cudagraphs", {true}, "cuda", 0, Occasion::repeats},
      {"max_autotune_gemm",
       {true},
       "cuda",
       0,
       Occasion::products,
       {{"inductor.max_autotune_gemm_backends", std::string("TRITON")},
        {"inductor.test_configs.max_mm_configs", 1}}},
  };
}

}  // namespace

std::vector<OptionRange> inductor_options(std::string_view device) {
  std::vector<OptionRange> options;
  std::vector<Row> rows = graph_rows();
  append(rows, model_rows());
  append(rows, code_rows());
  for (const Row& row : rows) {
    if (row.device.empty() || row.device == device) {
      options.push_back({formatted("inductor.{}", row.name), row.values, row.chance, row.occasion,
                         row.companions});
    }
  }
  if (device == "cuda") {
    const auto words = [](std::initializer_list<std::string> all) {
      return Values(all.begin(), all.end());
    };
    options.push_back({user_kernel_option, words({"rows", "tuned", "library"}), 75});
    options.push_back(
        {attention_option, words({"flash", "efficient", "cudnn", "math"}), 0, Occasion::attention});
  }
  return options;
}

}  // namespace skew
