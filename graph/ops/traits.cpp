#include "graph/ops/traits.h"

#include <array>
#include <utility>

#include "graph/support/text.h"

namespace skew {
namespace {

// Each row gives one trait to the operators that it lists.
struct Row {
  void (*apply)(Traits& traits, std::string_view name);
  std::string_view names;
};

bool has_word(std::string_view words, std::string_view word) {
  for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) {
      return true;
    }
  }
  return false;
}

template <Hazard Kind>
void has_hazard(Traits& traits, std::string_view /*name*/) {
  traits.hazard = Kind;
}

constexpr std::array rows{
    Row{[](Traits& traits, std::string_view) { traits.rounding = Rounding::never; },
        "_unique2 _upsample_nearest_exact2d adaptive_max_pool1d adaptive_max_pool2d adjoint "
        "alias all amax amin aminmax any argmax argmin argsort argwhere as_strided "
        "as_strided_scatter bitwise_and bitwise_left_shift bitwise_not bitwise_or "
        "bitwise_right_shift bitwise_xor block_diag cat ceil channel_shuffle chunk clone complex "
        "conj conj_physical contiguous count_nonzero cummax cummin detach diag diag_embed "
        "diagonal diagonal_scatter dstack embedding expand expand_as eye fft_fftshift "
        "fft_ifftshift flatten flip fliplr flipud floor frexp gather hstack im2col imag index "
        "index_copy index_select isfinite isinf isnan isneginf isposinf isreal item kthvalue "
        "logical_and logical_not logical_or logical_xor masked_scatter masked_select max "
        "max_pool1d max_pool2d max_pool2d_with_indices max_pool3d median min mode movedim "
        "nanmedian narrow narrow_copy neg new_ones new_zeros nonzero ones ones_like permute "
        "pixel_shuffle pixel_unshuffle ravel real relu repeat repeat_interleave reshape "
        "resolve_conj resolve_neg roll rot90 select select_scatter signbit slice slice_scatter "
        "sort split split_with_sizes squeeze stack t take take_along_dim tensor_split tile topk "
        "transpose tril triu trunc unbind unflatten unfold unique_consecutive unique_dim "
        "unsqueeze upsample_nearest1d upsample_nearest2d upsample_nearest3d view view_as "
        "view_as_complex view_as_real vstack zero zeros zeros_like"},
    // Those that convert their operands to a common dtype belong here too: fused code may skip it.
    Row{[](Traits& traits, std::string_view) { traits.rounding = Rounding::on_wide_data; },
        "_to_copy abs add addbmm addcmul addmm addmv addr arange baddbmm bmm bucketize clamp "
        "clamp_max clamp_min constant_pad_nd conv1d conv2d conv3d conv_transpose1d "
        "conv_transpose2d copy copysign cumsum dot eq fill fmax fmin full full_like ge gt "
        "hardtanh heaviside index_add index_fill inner isin kron le leaky_relu linear lt "
        "masked_fill matmul maximum minimum mm mul mv nan_to_num nansum ne new_full outer pad "
        "relu6 round rsub scalar_tensor scatter scatter_add searchsorted sign sub sum tensordot "
        "to trace type_as vdot where"},
    Row{[](Traits& traits, std::string_view) { traits.accumulates = true; },
        "addbmm addmm addmv arange baddbmm bmm conv1d conv2d conv3d conv_transpose1d "
        "conv_transpose2d cumsum dot index_add inner linear matmul mm mv nansum scatter "
        "scatter_add sum tensordot trace vdot"},
    Row{[](Traits& traits, std::string_view) { traits.cancels = true; },
        "_log_softmax batch_norm binary_cross_entropy binary_cross_entropy_with_logits celu "
        "cosine_similarity cross_entropy_loss digamma elu erf gelu group_norm hann_window "
        "hardsigmoid hardswish instance_norm kl_div layer_norm lerp lgamma linalg_slogdet "
        "linspace log_sigmoid log_softmax logaddexp logaddexp2 logcumsumexp logit logsumexp mish "
        "mvlgamma native_layer_norm selu sinc soft_margin_loss softplus special_bessel_j0 "
        "special_bessel_j1 special_log_ndtr special_ndtr special_ndtri "
        "special_spherical_bessel_j0"},
    Row{[](Traits& traits, std::string_view) { traits.linear = true; },
        "_to_copy add cat clone constant_pad_nd contiguous copy cumsum flatten flip mean neg pad "
        "repeat reshape roll rsub select_scatter slice_scatter stack sub sum tile to tril triu "
        "type_as"},
    Row{[](Traits& traits, std::string_view) { traits.interpolates = true; },
        "_upsample_bicubic2d_aa _upsample_bilinear2d_aa grid_sampler grid_sampler_2d "
        "grid_sampler_3d upsample_bicubic2d upsample_bilinear2d upsample_linear1d "
        "upsample_trilinear3d"},
    Row{[](Traits& traits, std::string_view) { traits.discontinuous = true; },
        "_to_copy _unique2 adaptive_max_pool1d adaptive_max_pool2d all angle any argmax argmin "
        "argsort argwhere atan2 bucketize ceil copy copysign count_nonzero cummax cummin div eq "
        "float_power floor floor_divide fmod frac frexp ge grid_sampler gt hardshrink heaviside "
        "hinge_embedding_loss histc isclose isfinite isin isinf isneginf isposinf isreal "
        "kthvalue le linalg_qr linalg_slogdet linalg_vector_norm logical_and logical_not "
        "logical_or logical_xor lt max max_pool2d_with_indices median min mode nan_to_num ne "
        "nonzero pow remainder round searchsorted sgn sign signbit sort threshold to topk trunc "
        "type_as unique_consecutive unique_dim xlogy"},
    Row{[](Traits& traits, std::string_view) { traits.data_dependent = true; },
        "_local_scalar_dense _unique _unique2 argwhere bincount equal index is_nonzero item "
        "masked_select nonzero nonzero_numpy repeat_interleave unique_consecutive unique_dim"},
    Row{[](Traits& traits, std::string_view) { traits.hidden_mutation = true; },
        "_batch_norm_impl_index batch_norm instance_norm native_batch_norm"},
    Row{[](Traits& traits, std::string_view) { traits.ignores_first = true; },
        "copy empty_like fill full_like new_empty new_empty_strided new_full new_ones new_zeros "
        "ones_like rand_like randn_like zero zeros_like"},
    Row{[](Traits& traits, std::string_view) { traits.takes_numbers = true; },
        "add copy div divide floor_divide mul multiply sub subtract true_divide"},
    Row{[](Traits& traits, std::string_view name) {
          traits.optional_results = true;
          traits.python.function =
              name == "unique_consecutive" ? "torch.unique_consecutive" : "torch.unique";
        },
        "_unique2 unique_consecutive"},

    Row{has_hazard<Hazard::uninitialised>,
        "empty empty_like empty_permuted empty_strided new_empty new_empty_strided resize"},
    Row{has_hazard<Hazard::reads_storage>, "as_strided as_strided_copy as_strided_scatter"},
    Row{has_hazard<Hazard::casts>,
        "_to_copy arange copy cumprod cumsum fill full full_like index_fill linspace logspace "
        "masked_fill nansum new_full pad prod scalar_tensor sum to type_as"},
    Row{has_hazard<Hazard::divides>, "div divide floor_divide fmod remainder"},
    Row{has_hazard<Hazard::shifts>, "__lshift__ __rshift__ bitwise_left_shift bitwise_right_shift"},
    Row{has_hazard<Hazard::picks_extreme>, "argmax argmin max min"},
    Row{has_hazard<Hazard::orders>,
        "adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d argsort cummax cummin "
        "kthvalue max_pool1d_with_indices max_pool2d_with_indices max_pool3d_with_indices median "
        "mode nanmedian sort topk"},
    Row{has_hazard<Hazard::unit_stride>, "scaled_dot_product_attention"},
    Row{has_hazard<Hazard::running_mean>, "std_mean var_mean"},
    Row{has_hazard<Hazard::reinterprets>, "view view_copy"},
    Row{has_hazard<Hazard::searches>, "bucketize searchsorted"},
    Row{has_hazard<Hazard::factorises>,
        "linalg_cholesky linalg_det linalg_eigvalsh linalg_inv linalg_matrix_exp linalg_qr "
        "linalg_slogdet linalg_solve linalg_solve_triangular linalg_svdvals"},
    Row{has_hazard<Hazard::trusts_index>,
        "adaptive_max_pool2d_backward embedding_dense_backward max_pool2d_with_indices_backward"},
    Row{has_hazard<Hazard::scatters>, "index_copy index_put put scatter"},

    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.{}", name);
          traits.python.method = true;
        },
        "abs acos acosh add addbmm addcdiv addcmul addmm addmv addr adjoint all amax amin "
        "aminmax angle any argmax argmin argsort argwhere as_strided as_strided_scatter asin "
        "asinh atan atan2 atanh baddbmm bernoulli bincount bitwise_and bitwise_left_shift "
        "bitwise_not bitwise_or bitwise_right_shift bitwise_xor bmm ceil chunk clamp clamp_max "
        "clamp_min clone conj conj_physical copysign cos cosh count_nonzero cummax cummin "
        "cumprod cumsum deg2rad detach diag diag_embed diagonal diagonal_scatter diff digamma "
        "dist div dot eq erf erfc erfinv exp exp2 expm1 flatten flip fliplr flipud float_power "
        "floor floor_divide fmax fmin fmod frac frexp gather gcd ge gt heaviside histc hypot i0 "
        "igamma igammac index_add index_copy index_fill index_put index_reduce index_select "
        "inner isclose isfinite isinf isnan isneginf isposinf isreal kron kthvalue lcm ldexp le "
        "lerp lgamma log log10 log1p log2 log_softmax logaddexp logaddexp2 logcumsumexp "
        "logical_and logical_not logical_or logical_xor logit logsumexp lt masked_fill "
        "masked_scatter masked_select matmul max maximum mean median min minimum mm mode movedim "
        "mul mv mvlgamma nan_to_num nanmean nanmedian nansum narrow narrow_copy ne neg nextafter "
        "nonzero outer permute pow prod quantile rad2deg ravel reciprocal relu remainder renorm "
        "repeat_interleave reshape resolve_conj roll rot90 round rsqrt scatter scatter_add "
        "scatter_reduce select select_scatter sgn sigmoid sign signbit sin sinc sinh "
        "slice_scatter softmax sort split split_with_sizes sqrt square squeeze std sub sum t "
        "take take_along_dim tan tanh tensor_split tile topk trace transpose tril triu trunc "
        "unbind unflatten unsqueeze var vdot xlogy"},
    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.{}", name);
        },
        "arange batch_norm block_diag bucketize cat cdist celu complex constant_pad_nd conv1d "
        "conv2d conv3d conv_transpose1d conv_transpose2d dropout dstack embedding eye full "
        "full_like grid_sampler group_norm hann_window hstack imag instance_norm isin linspace "
        "logspace normal ones ones_like polar polygamma rand_like randn_like real rsub "
        "scalar_tensor searchsorted selu stack std_mean threshold trapezoid tril_indices "
        "triu_indices var_mean view_as_complex view_as_real vstack where zeros zeros_like"},
    Row{[](Traits& traits, std::string_view) { traits.python.method = true; },
        "contiguous copy expand expand_as fill item new_full new_ones new_zeros repeat to "
        "type_as unfold view view_as zero"},
    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.nn.functional.{}", name);
        },
        "adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d avg_pool1d avg_pool2d "
        "avg_pool3d bilinear channel_shuffle cosine_similarity gelu glu hardshrink hardsigmoid "
        "hardswish hardtanh layer_norm leaky_relu linear max_pool1d max_pool2d max_pool3d mish "
        "one_hot pad pairwise_distance pixel_shuffle pixel_unshuffle prelu relu6 rms_norm "
        "scaled_dot_product_attention silu softplus softshrink"},
};

constexpr std::array<std::pair<std::string_view, std::string_view>, 17> python_symbols{{
    {"add", "+"},
    {"sub", "-"},
    {"mul", "*"},
    {"div", "/"},
    {"floor_divide", "//"},
    {"remainder", "%"},
    {"pow", "**"},
    {"matmul", "@"},
    {"bitwise_and", "&"},
    {"bitwise_or", "|"},
    {"bitwise_xor", "^"},
    {"eq", "=="},
    {"ne", "!="},
    {"lt", "<"},
    {"le", "<="},
    {"gt", ">"},
    {"ge", ">="},
}};

}  // namespace

Traits traits_of(std::string_view name) {
  const bool in_place = name.ends_with('_') && !name.ends_with("__");
  if (in_place) {
    name.remove_suffix(1);
  }
  Traits traits;
  for (const Row& row : rows) {
    if (has_word(row.names, name)) {
      row.apply(traits, name);
    }
  }
  for (const auto& [op, symbol] : python_symbols) {
    if (op == name) {
      traits.python.symbol = symbol;
    }
  }
  for (const std::string_view module : {"fft_", "linalg_", "special_"}) {
    if (name.starts_with(module)) {
      traits.python.function =
          formatted("torch.{}.{}", module.substr(0, module.size() - 1), name.substr(module.size()));
    }
  }
  if (in_place) {
    traits.python = {.method = traits.python.method};
  } else if (name == "copy" || name == "fill" || name == "zero") {
    traits.python = {};  // Only their in-place forms are public.
  }
  return traits;
}

}  // namespace skew
