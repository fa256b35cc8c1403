#include "graph/ops/traits.h"

#include <algorithm>
#include <array>

#include "base/algorithm.h"
#include "base/text.h"

namespace skew {
namespace {
namespace trait {

// Those without a comment set the member of that name.
enum Flag : uint16_t {
  exact = 1U << 0U,  // Rounding::never
  wide = 1U << 1U,   // Rounding::on_wide_data, or a promotion that fused code may skip.
  accumulates = 1U << 2U,
  cancels = 1U << 3U,
  linear = 1U << 4U,
  interpolates = 1U << 5U,
  discontinuous = 1U << 6U,
  data_dependent = 1U << 7U,
  hidden_mutation = 1U << 8U,
  ignores_first = 1U << 9U,
  takes_numbers = 1U << 10U,
  optional_results = 1U << 11U,
  function = 1U << 12U,    // torch.<name>
  functional = 1U << 13U,  // torch.nn.functional.<name>
  method = 1U << 14U,
  in_place_method = 1U << 15U,  // Only its in-place form is public.
};

// All that is known of an operator. Those that are alike in everything share a row.
struct Row {
  std::string_view names;
  int flags = 0;
  Hazard hazard = Hazard::none;
  std::string_view symbol;
  std::string_view python_function;  // Where it is not called by the operator's name.
};

constexpr auto rows = std::to_array<Row>({
    {"__lshift__ __rshift__", 0, Hazard::shifts},
    {"_batch_norm_impl_index native_batch_norm", hidden_mutation},
    {"_foreach_abs _foreach_add _foreach_addcmul _foreach_clamp_max _foreach_maximum _foreach_mul "
     "_foreach_sub",
     wide},
    {"_foreach_div hinge_embedding_loss linalg_norm linalg_vector_norm norm", discontinuous},
    {"_foreach_lerp _log_softmax affine_grid_generator binary_cross_entropy "
     "binary_cross_entropy_with_logits cross_entropy_loss elu kl_div log_sigmoid native_layer_norm "
     "soft_margin_loss special_airy_ai special_bessel_j0 special_bessel_j1 special_bessel_y0 "
     "special_bessel_y1 special_log_ndtr special_ndtr special_ndtri special_spherical_bessel_j0",
     cancels},
    {"_foreach_neg _upsample_nearest_exact1d _upsample_nearest_exact2d _upsample_nearest_exact3d "
     "alias fft_fftshift fft_ifftshift im2col resolve_neg slice upsample_nearest1d "
     "upsample_nearest2d upsample_nearest3d",
     exact},
    {"_foreach_sign", wide | discontinuous},
    {"_local_scalar_dense _unique equal is_nonzero nonzero_numpy", data_dependent},
    {"_to_copy", wide | linear | discontinuous, Hazard::casts},
    {"_unique2", exact | discontinuous | data_dependent | optional_results, {}, "", "torch.unique"},
    {"_upsample_bicubic2d_aa _upsample_bilinear2d_aa grid_sampler_2d grid_sampler_3d "
     "upsample_bicubic2d upsample_bilinear2d upsample_linear1d upsample_trilinear3d",
     interpolates},
    {"_weight_norm cdist cumulative_trapezoid dropout normal pdist polar polygamma trapezoid "
     "tril_indices triu_indices",
     function},
    {"abs addcmul addr clamp clamp_max clamp_min fmax fmin kron maximum minimum outer",
     wide | function | method},
    {"acos acosh addcdiv asin asinh atan atanh bernoulli cos cosh deg2rad diff dist erfc erfinv "
     "exp exp2 expm1 gcd hypot i0 igamma igammac index_reduce lcm ldexp log log10 log1p log2 "
     "nanmean nanquantile nextafter quantile rad2deg reciprocal renorm rsqrt scatter_reduce "
     "sigmoid sin sinh softmax sqrt square std tan tanh var",
     function | method},
    {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d avg_pool1d avg_pool2d avg_pool3d "
     "bilinear glu one_hot pairwise_distance prelu rms_norm silu softshrink",
     functional},
    {"adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d max_pool1d_with_indices "
     "max_pool2d_with_indices max_pool3d_with_indices",
     exact | discontinuous, Hazard::orders},
    {"adaptive_max_pool2d_backward embedding_dense_backward max_pool2d_with_indices_backward", 0,
     Hazard::trusts_index},
    {"add", wide | linear | takes_numbers | function | method, {}, "+"},
    {"addbmm addmm baddbmm bmm inner mm", wide | accumulates | function | method,
     Hazard::multiplies},
    {"addmv dot index_add mv scatter_add trace vdot", wide | accumulates | function | method},
    {"adjoint amax amin aminmax bitwise_not chunk conj conj_physical detach diag diag_embed "
     "diagflat diagonal diagonal_scatter fliplr flipud gather index_select isnan masked_scatter "
     "movedim narrow narrow_copy permute ravel relu resolve_conj rot90 select split "
     "split_with_sizes squeeze t take take_along_dim tensor_split transpose unbind unflatten "
     "unsqueeze",
     exact | function | method},
    {"alias_copy block_diag column_stack complex diagonal_copy dstack embedding eye hstack imag "
     "ones real select_copy squeeze_copy t_copy transpose_copy unfold_copy unsqueeze_copy "
     "view_as_complex view_as_real vstack zeros",
     exact | function},
    {"all any ceil count_nonzero floor frexp isfinite isinf isneginf isposinf isreal logical_and "
     "logical_not logical_or logical_xor nonzero_static signbit trunc",
     exact | discontinuous | function | method},
    {"angle atan2 float_power frac histc isclose sgn xlogy", discontinuous | function | method},
    {"arange", wide | accumulates | function, Hazard::casts},
    {"argmax argmin max min", exact | discontinuous | function | method, Hazard::picks_extreme},
    {"argsort cummax cummin kthvalue median mode sort topk",
     exact | discontinuous | function | method, Hazard::orders},
    {"argwhere nonzero", exact | discontinuous | data_dependent | function | method},
    {"as_strided as_strided_scatter", exact | function | method, Hazard::reads_storage},
    {"as_strided_copy", 0, Hazard::reads_storage},
    {"bartlett_window celu group_norm hamming_window hann_window selu", cancels | function},
    {"batch_norm instance_norm", cancels | hidden_mutation | function},
    {"bincount", data_dependent | function | method},
    {"bitwise_and", exact | function | method, {}, "&"},
    {"bitwise_left_shift bitwise_right_shift", exact | function | method, Hazard::shifts},
    {"bitwise_or", exact | function | method, {}, "|"},
    {"bitwise_xor", exact | function | method, {}, "^"},
    {"bucketize searchsorted", wide | discontinuous | function, Hazard::searches},
    {"cat stack", exact | linear | function},
    {"channel_shuffle max_pool1d max_pool2d max_pool3d pixel_shuffle pixel_unshuffle",
     exact | functional},
    {"cholesky_inverse cholesky_solve triangular_solve", function | method, Hazard::factorises},
    {"clone flatten flip neg reshape roll select_scatter slice_scatter tile tril triu",
     exact | linear | function | method},
    {"col2im tensordot", wide | accumulates},
    {"constant_pad_nd rsub", wide | linear | function},
    {"contiguous repeat", exact | linear | method},
    {"conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d",
     wide | accumulates | function},
    {"copy", wide | linear | discontinuous | ignores_first | takes_numbers | in_place_method,
     Hazard::casts},
    {"copysign heaviside nan_to_num round sign", wide | discontinuous | function | method},
    {"cosine_embedding_loss multi_margin_loss multilabel_margin_loss triplet_margin_loss",
     cancels | discontinuous},
    {"cosine_similarity gelu hardsigmoid hardswish layer_norm mish softplus", cancels | functional},
    {"cumprod prod", function | method, Hazard::casts},
    {"cumsum sum", wide | accumulates | linear | function | method, Hazard::casts},
    {"digamma erf lerp lgamma log_softmax logaddexp logaddexp2 logcumsumexp logit logsumexp "
     "mvlgamma sinc",
     cancels | function | method},
    {"div", discontinuous | takes_numbers | function | method, Hazard::divides, "/"},
    {"divide", takes_numbers, Hazard::divides},
    {"empty empty_permuted empty_strided resize", 0, Hazard::uninitialised},
    {"empty_like new_empty new_empty_strided", ignores_first, Hazard::uninitialised},
    {"eq", wide | discontinuous | function | method, {}, "=="},
    {"expand expand_as unfold view_as", exact | method},
    {"fill", wide | ignores_first | in_place_method, Hazard::casts},
    {"floor_divide", discontinuous | takes_numbers | function | method, Hazard::divides, "//"},
    {"fmod", discontinuous | function | method, Hazard::divides},
    {"full scalar_tensor", wide | function, Hazard::casts},
    {"full_like", wide | ignores_first | function, Hazard::casts},
    {"ge", wide | discontinuous | function | method, {}, ">="},
    {"geqrf logdet", cancels | discontinuous | function | method, Hazard::factorises},
    {"grid_sampler", interpolates | discontinuous | function},
    {"gt", wide | discontinuous | function | method, {}, ">"},
    {"hardshrink", discontinuous | functional},
    {"hardtanh leaky_relu relu6", wide | functional},
    {"index", exact | data_dependent},
    {"index_copy", exact | function | method, Hazard::scatters},
    {"index_fill masked_fill", wide | function | method, Hazard::casts},
    {"index_put", function | method, Hazard::scatters},
    {"isin", wide | discontinuous | function},
    {"item", exact | data_dependent | method},
    {"le", wide | discontinuous | function | method, {}, "<="},
    {"linalg_cholesky linalg_det linalg_eigvalsh linalg_inv linalg_matrix_exp linalg_matrix_norm "
     "linalg_solve linalg_solve_triangular linalg_svdvals",
     0, Hazard::factorises},
    {"linalg_lu linalg_pinv linalg_qr", discontinuous, Hazard::factorises},
    {"linalg_slogdet", cancels | discontinuous, Hazard::factorises},
    {"linalg_vander", 0, Hazard::casts},
    {"linear", wide | accumulates | functional, Hazard::multiplies},
    {"linspace", cancels | function, Hazard::casts},
    {"logspace", function, Hazard::casts},
    {"lt", wide | discontinuous | function | method, {}, "<"},
    {"masked_select repeat_interleave", exact | data_dependent | function | method},
    {"matmul", wide | accumulates | function | method, Hazard::multiplies, "@"},
    {"max_unpool2d", exact, Hazard::scatters},
    {"mean", linear | function | method},
    {"mul", wide | takes_numbers | function | method, {}, "*"},
    {"multiply subtract true_divide", takes_numbers},
    {"nanmedian", exact | function | method, Hazard::orders},
    {"nansum", wide | accumulates | function | method, Hazard::casts},
    {"ne", wide | discontinuous | function | method, {}, "!="},
    {"new_full", wide | ignores_first | method, Hazard::casts},
    {"new_ones new_zeros", exact | ignores_first | method},
    {"ones_like zeros_like", exact | ignores_first | function},
    {"pad", wide | linear | functional, Hazard::casts},
    {"poisson_nll_loss", cancels | discontinuous | function},
    {"pow", discontinuous | function | method, {}, "**"},
    {"put scatter", wide | accumulates | function | method, Hazard::scatters},
    {"rand_like randn_like", ignores_first | function},
    {"remainder", discontinuous | function | method, Hazard::divides, "%"},
    {"scaled_dot_product_attention", functional, Hazard::unit_stride},
    {"std_mean var_mean", function, Hazard::running_mean},
    {"sub", wide | linear | takes_numbers | function | method, {}, "-"},
    {"threshold", discontinuous | function},
    {"to type_as", wide | linear | discontinuous | method, Hazard::casts},
    {"unique_consecutive", exact | discontinuous | data_dependent | optional_results | function},
    {"unique_dim", exact | discontinuous | data_dependent},
    {"view", exact | method, Hazard::reinterprets},
    {"view_copy", 0, Hazard::reinterprets},
    {"where", wide | function},
    {"zero", exact | ignores_first | in_place_method},
});
static_assert(std::ranges::is_sorted(rows, {}, &Row::names));

struct Entry {
  std::string_view name;
  const Row* row = nullptr;
};

constexpr size_t operator_count = [] {
  size_t count = 0;
  for (const Row& row : rows) {
    count += 1 + std::ranges::count(row.names, ' ');
  }
  return count;
}();

constexpr auto by_name = [] {
  std::array<Entry, operator_count> entries;
  size_t next = 0;
  for (const Row& row : rows) {
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      end = row.names.find(' ', start);
      entries[next++] = {row.names.substr(start, end - start), &row};
    }
  }
  std::ranges::sort(entries, {}, &Entry::name);
  return entries;
}();
static_assert(std::ranges::adjacent_find(by_name, {}, &Entry::name) == by_name.end(),
              "an operator stands in two places");

Row row_of(std::string_view name) {
  const auto found = std::ranges::lower_bound(by_name, name, {}, &Entry::name);
  return found != by_name.end() && found->name == name ? *found->row : Row();
}

std::string python_function_of(std::string_view name, const Row& row) {
  for (const std::string_view module : {"fft_", "linalg_", "special_"}) {
    if (name.starts_with(module)) {
      return formatted("torch.{}.{}", module.substr(0, module.size() - 1),
                       name.substr(module.size()));
    }
  }
  if ((row.flags & (function | functional)) == 0) {
    return std::string(row.python_function);
  }
  return formatted("torch.{}{}", (row.flags & functional) != 0 ? "nn.functional." : "", name);
}

}  // namespace trait
}  // namespace

Traits traits_of(std::string_view name) {
  const bool in_place = name.ends_with('_') && !name.ends_with("__");
  name.remove_suffix(in_place ? 1 : 0);
  const trait::Row row = trait::row_of(name);
  const auto has = [&](trait::Flag flag) { return (row.flags & flag) != 0; };
  const Rounding inexact = has(trait::wide) ? Rounding::on_wide_data : Rounding::always;
  return {.rounding = has(trait::exact) ? Rounding::never : inexact,
          .hazard = row.hazard,
          .discontinuous = has(trait::discontinuous),
          .accumulates = has(trait::accumulates),
          .cancels = has(trait::cancels),
          .linear = has(trait::linear),
          .interpolates = has(trait::interpolates),
          .data_dependent = has(trait::data_dependent),
          .hidden_mutation = has(trait::hidden_mutation),
          .ignores_first = has(trait::ignores_first),
          .takes_numbers = has(trait::takes_numbers),
          .optional_results = has(trait::optional_results),
          .python = in_place
                        ? PythonNames{.method = has(trait::method) || has(trait::in_place_method)}
                        : PythonNames{trait::python_function_of(name, row), has(trait::method),
                                      std::string(row.symbol)}};
}

std::vector<std::string_view> names_with_traits() {
  return mapped(trait::by_name, &trait::Entry::name);
}

}  // namespace skew
