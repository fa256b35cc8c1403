#include "graph/case/inductor_switches.h"

#include <array>
#include <string_view>

#include "base/text.h"

namespace skew {
namespace {

struct Group {
  std::string_view prefix;
  std::string_view names;
};

// From torch/_inductor/config.py. Left out are the switches that write traces, dumps or logs, that
// use a remote cache or set a time limit, and those for hardware and clusters that skew does not
// drive.
constexpr auto groups = std::to_array<Group>({
    {"",
     "_debug_cpu_to_tpu_pallas _fuse_ddp_bucket_size _fuse_ddp_communication _micro_pipeline_tp "
     "_raise_error_for_testing _realize_acc_reads_threshold_default "
     "_realize_opcount_threshold_default _use_fp64_for_unbacked_floats aggressive_fusion "
     "align_random_eager alignment_asserts allow_buffer_reuse "
     "always_complex_memory_overlap_TESTING_ONLY always_keep_tensor_constants annotate_training "
     "apply_gumbel_max_trick assert_indirect_indexing assume_32bit_indexing assume_aligned_inputs "
     "assume_unaligned_fallback_output autotune_cudagraph_benchmarking autotune_fallback_to_aten "
     "autotune_in_subproc autotune_local_cache autotune_multi_device "
     "autotune_num_choices_displayed b2b_gemm_pass batch_fusion batch_invariant "
     "benchmark_combo_kernel benchmark_epilogue_fusion benchmark_fusion benchmark_harness "
     "benchmark_kernel bundle_triton_into_fx_graph_cache bw_outputs_user_visible "
     "cache_sdpa_constraint can_inplace_pad_graph_input check_stack_no_cycles_TESTING_ONLY "
     "combo_kernel_allow_mixed_sizes combo_kernel_autotune_grouping "
     "combo_kernel_compile_time_autotune combo_kernel_foreach_dynamic_shapes "
     "combo_kernel_max_distance combo_kernel_max_num_args combo_kernel_max_num_nodes "
     "combo_kernel_peak_memory_increase_gb combo_kernel_peak_memory_pct_threshold "
     "combo_kernel_per_subkernel_blocks combo_kernels combo_kernels_autotune "
     "combo_kernels_pointwise_only comment_origin comprehensive_padding compute_all_bounds "
     "constant_and_index_propagation conv_1x1_as_mm coordinate_descent_check_all_directions "
     "coordinate_descent_search_radius coordinate_descent_tuning cpp_cache_precompile_headers "
     "cpp_wrapper cpp_wrapper_build_separate cpu_gpu_bw cutedsl_enable_autotuning dce debug "
     "debug_fusion debug_index_asserts debug_ir_traceback decompose_mem_bound_mm "
     "decompose_shard_dim_alltoall dedup_reduce_scatters delay_realize_cheap_outputs "
     "deterministic developer_warnings disable_cpp_codegen disable_padding_cpu disable_progress "
     "do_not_emit_runtime_assertions dynamic_scale_rblock efficient_conv_bn_eval_fx_passes "
     "emulate_divison_rounding emulate_precision_casts emulate_precision_casts_on_saved_tensors "
     "enable_auto_functionalized_v2 enable_autograd_for_aot "
     "enable_caching_generated_triton_templates enable_linear_binary_folding epilogue_fusion "
     "epilogue_fusion_first epilogue_fusion_user_defined_triton_kernel "
     "epilogue_fusion_with_atomic_add expand_dimension_for_pointwise_nodes fallback_by_default "
     "fallback_embedding_bag_byte_unpack fallback_random force_disable_caches "
     "force_disable_cudagraph_TESTING_ONLY force_fuse_int_mm_with_mul force_layout_optimization "
     "force_pointwise_cat force_same_precision force_shape_pad freezing "
     "freezing_discard_parameters fx_graph_cache fx_wrapper generate_intermediate_hooks "
     "graph_partition group_fusion implicit_fallbacks incremental_autotune "
     "inductor_default_autotune_rep inductor_default_autotune_warmup inplace_buffers "
     "inplace_padding inter_node_bw intra_node_bw is_nightly_or_source is_predispatch "
     "joint_graph_constant_folding keep_addmm_fused_for_half_dtypes keep_output_stride "
     "keep_static_cubin_raw kernel_name_max_ops layout_optimization "
     "loop_index_inversion_in_fusion loop_ordering_after_fusion loop_reindexing_after_fusion "
     "max_autotune max_autotune_allow_flexible_layouts max_autotune_gemm max_autotune_pointwise "
     "max_autotune_prune_choices_based_on_shared_mem max_autotune_report_choices_stats "
     "max_complex_pointwise_cat_inputs max_epilogue_benchmarked_choices "
     "max_fusion_buffer_group_pairwise_attempts max_fusion_size max_fusion_unique_io_buffers "
     "max_pointwise_cat_inputs memory_planning min_num_split min_overlap_ratio nan_asserts "
     "nvgemm_max_profiling_configs nvgemm_supplement_configs nvgemm_swap_ab online_softmax "
     "optimize_scatter_upon_const_tensor pad_channels_last pad_dynamic_shapes pad_outputs "
     "padding_alignment_bytes padding_stride_threshold pallas_take_first_jax_device_only "
     "partitioned_scatter_enabled partitioned_scatter_force partitioned_scatter_max_partitions "
     "partitioned_scatter_min_contention_ratio partitioned_scatter_min_index_size "
     "partitioned_scatter_min_partitions partitioned_scatter_non_model_floor_bytes "
     "pattern_matcher permute_fusion pick_loop_orders pipeline_max_autotune_gemm "
     "profile_bandwidth profile_bandwidth_with_do_bench_using_profiling "
     "profiler_mark_wrapper_call prologue_fusion quiesce_async_compile_pool "
     "realize_acc_reads_size_threshold realize_acc_reads_threshold "
     "realize_cpu_acc_reads_threshold realize_cpu_opcount_threshold realize_opcount_threshold "
     "realize_opusers_threshold realize_reads_threshold reorder_for_compute_comm_overlap "
     "reorder_for_locality reorder_for_locality_in_training reorder_for_peak_memory "
     "reorder_prefetch_limit run_jit_post_compile_hook runtime_estimations_mms_benchmark "
     "runtime_triton_nan_asserts scalar_asserts score_fusion_memory_threshold "
     "search_autotune_cache selective_decompose shape_padding size_asserts "
     "size_threshold_for_succ_based_strategy small_memory_access_threshold split_cat_fx_passes "
     "split_reductions static_launch_user_defined_triton_kernels static_weight_shapes "
     "strict_output_strides strict_signed_zero strict_static_cuda_launcher "
     "strict_static_triton_launcher triton_disable_device_detection unbacked_symint_fallback "
     "unroll_reductions_threshold unsafe_ignore_unsupported_triton_autotune_args "
     "unsafe_skip_cache_dynamic_shape_guards use_dce use_experimental_benchmarker use_fast_math "
     "use_fast_triton_launcher use_joint_graph_passes use_launch_metadata_schema use_mixed_mm "
     "use_post_grad_passes use_pre_grad_passes use_static_cuda_launcher "
     "use_static_triton_launcher use_torch_profiler_benchmarker verbose_progress warn_mix_layout "
     "worker_suppress_logging wrap_inductor_compiled_regions "
     "write_are_deterministic_algorithms_enabled"},
    {"aot_inductor.",
     "allow_stack_allocation autotune_per_kernel_alloc check_lowerbound debug_compile "
     "debug_symbols dynamic_linkage embed_kernel_binary emit_multi_arch_kernel "
     "enable_frame_pointer enable_line_tables enable_lto force_mmap_weights link_libtorch package "
     "package_constants_in_so package_cpp_only precompile_headers "
     "raise_error_on_ignored_optimization use_consts_asm_build use_minimal_arrayref_interface "
     "use_runtime_constant_folding weight_use_caching_allocator"},
    {"aot_inductor_mode.", "compile_standalone"},
    {"auto_chunker.", "amplify_ratio_threshold enable num_chunk output_size_threshold"},
    {"autoheuristic_use.", "mixed_mm pad_mm"},
    {"cpp.",
     "dynamic_threads enable_concat_linear enable_floating_point_contract_flag "
     "enable_grouped_gemm_template enable_kernel_context_guard enable_kernel_profile "
     "enable_loop_tail_vec enable_tiling_heuristics enable_unsafe_math_opt_flag "
     "fallback_scatter_reduce_sum force_inline_kernel gemm_max_k_slices "
     "max_horizontal_fusion_size min_chunk_size no_redundant_loops simdlen threads "
     "use_constexpr_for_int_array use_decompose_tanh use_small_dequant_buffer "
     "use_two_step_variance_threshold vec_isa_ok weight_prepack"},
    {"cuda.",
     "enable_caching_codegen enable_cuda_lto enable_debug_info enable_ptxas_info use_fast_math"},
    {"eager_numerics.", "disable_ftz division_rounding use_pytorch_libdevice"},
    {"test_configs.",
     "assume_bucketing_reduces_latency bisect_keep_custom_backend_for_inductor "
     "bisect_pre_grad_graph force_custom_op_decomposition force_extern_kernel_in_multi_template "
     "force_filter_reduction_configs force_no_impl_grouping "
     "graphsafe_rng_func_ignores_fallback_random max_flex_configs max_mm_configs "
     "runtime_triton_dtype_assert runtime_triton_shape_assert static_cpp_dtype_assert "
     "use_libtorch"},
    {"triton.",
     "autotune_at_compile_time autotune_cublasLt autotune_pointwise autotune_with_sample_inputs "
     "coalesce_tiling_analysis codegen_upcast_to_fp32 cooperative_reductions "
     "cudagraph_dynamic_shape_warn_limit cudagraph_min_partition_size cudagraph_or_error "
     "cudagraph_partition_memory_budget cudagraph_skip_dynamic_graphs "
     "cudagraph_support_input_mutation cudagraph_trees cudagraph_trees_history_recording "
     "cudagraph_unexpected_rerecord_limit cudagraphs debug_sync_graph debug_sync_kernel "
     "decompose_k_threshold decompose_sort_ops dense_indexing "
     "disallow_failing_autotune_kernels_TESTING_ONLY divisible_by_16 dynamic_disable_pipelining "
     "emit_pointer_range_32 enable_epilogue_subtiling enable_host_side_tma enable_pdl "
     "enable_persistent_tma_matmul enable_template_autows enable_template_tma_store "
     "enable_tma_load_for_template_epilogue fast_path_cudagraph_asserts "
     "force_cooperative_reductions force_cudagraph_sync force_cudagraphs_warmup max_tiles "
     "min_split_scan_rblock mix_order_reduction mix_order_reduction_allow_multi_stages "
     "mix_order_reduction_autotune_split_size mix_order_reduction_initial_xblock "
     "mix_order_reduction_max_reads mix_order_reduction_non_strict_mode "
     "mix_order_reduction_split_size multi_kernel native_matmul nested_reduction "
     "num_decompose_k_splits persistent_reductions prefer_nd_tiling "
     "reorder_for_reducing_graph_partitions skip_cudagraph_warmup skip_l1_cache "
     "slow_path_cudagraph_asserts spill_threshold store_cubin tile_reductions "
     "tiling_prevents_pointwise_fusion tiling_prevents_reduction_fusion "
     "transpose_discontiguous_tensor_descriptor unique_kernel_names unique_user_kernel_names "
     "use_block_ptr use_tensor_descriptor use_two_step_variance_min_numel "
     "use_two_step_variance_threshold"},
});

}  // namespace

const std::vector<std::string>& inductor_switches() {
  static const std::vector<std::string> switches = [] {
    std::vector<std::string> all;
    for (const Group& group : groups) {
      for (const std::string_view name : split(group.names, ' ')) {
        all.push_back(formatted("{}{}", group.prefix, name));
      }
    }
    return all;
  }();
  return switches;
}

}  // namespace skew
