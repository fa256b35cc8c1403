#include "graph/ops/traits.h"

#include <array>
#include <utility>

#include "graph/support/algorithm.h"
#include "graph/support/text.h"

namespace skew {
namespace {

// Each row gives one trait to the operators that it lists.
struct Row {
  void (*apply)(Traits& traits, std::string_view name);
  std::string_view names;
};

template <Hazard Kind>
void has_hazard(Traits& traits, std::string_view /*name*/) {
  traits.hazard = Kind;
}

constexpr std::array rows{
    Row{[](Traits& traits, std::string_view) { traits.rounding = Rounding::never; },
        "_unique2 alias all amax amin aminmax any argmax argmin argsort argwhere as_strided "
        "bitwise_and bitwise_left_shift bitwise_not bitwise_or bitwise_right_shift bitwise_xor "
        "cat ceil chunk clone complex conj conj_physical contiguous count_nonzero detach diag "
        "diagonal embedding expand expand_as flatten flip fliplr flipud floor gather imag index "
        "index_select isfinite isinf isnan item logical_and logical_not logical_or logical_xor "
        "masked_select max min movedim narrow neg new_ones new_zeros nonzero ones ones_like "
        "permute real relu repeat repeat_interleave reshape resolve_conj resolve_neg roll select "
        "slice sort split split_with_sizes squeeze stack t take topk transpose tril triu trunc "
        "unbind unflatten unfold unique_consecutive unique_dim unsqueeze view view_as_complex "
        "view_as_real zero zeros zeros_like"},
    // Those that convert their operands to a common dtype belong here too: fused code may skip it.
    Row{[](Traits& traits, std::string_view) { traits.rounding = Rounding::on_wide_data; },
        "_to_copy abs add addcmul addmm arange bmm clamp clamp_max clamp_min constant_pad_nd "
        "conv1d conv2d copy copysign cumsum dot eq fill fmax fmin full full_like ge gt hardtanh "
        "le leaky_relu linear lt masked_fill matmul maximum minimum mm mul mv nansum ne new_full "
        "outer relu6 round rsub sign sub sum to trace where"},
    Row{[](Traits& traits, std::string_view) { traits.accumulates = true; },
        "addmm arange bmm conv1d conv2d cumsum dot linear matmul mm mv nansum sum trace"},
    Row{[](Traits& traits, std::string_view) { traits.cancels = true; },
        "_log_softmax celu elu erf gelu hardsigmoid hardswish layer_norm lerp log_softmax "
        "logaddexp logsumexp mish native_layer_norm selu softplus"},
    Row{[](Traits& traits, std::string_view) { traits.discontinuous = true; },
        "_to_copy _unique2 all angle any argmax argmin argsort argwhere atan2 ceil copysign "
        "count_nonzero div eq floor floor_divide fmod frac ge gt hardshrink isfinite isinf le "
        "logical_and logical_not logical_or logical_xor lt ne nonzero pow remainder round sgn "
        "sign signbit sort threshold to topk trunc unique_consecutive unique_dim xlogy"},
    Row{[](Traits& traits, std::string_view) { traits.data_dependent = true; },
        "_local_scalar_dense _unique _unique2 argwhere bincount equal index is_nonzero item "
        "masked_select nonzero nonzero_numpy repeat_interleave unique_consecutive unique_dim"},
    Row{[](Traits& traits, std::string_view) { traits.hidden_mutation = true; },
        "_batch_norm_impl_index batch_norm instance_norm native_batch_norm"},
    Row{[](Traits& traits, std::string_view) { traits.ignores_first = true; },
        "copy empty_like fill full_like new_empty new_empty_strided new_full new_ones new_zeros "
        "ones_like zero zeros_like"},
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
        "_to_copy arange copy cumsum fill full full_like masked_fill new_full prod sum to "
        "type_as"},
    Row{has_hazard<Hazard::divides>, "div divide floor_divide fmod remainder"},
    Row{has_hazard<Hazard::shifts>, "__lshift__ __rshift__ bitwise_left_shift bitwise_right_shift"},
    Row{has_hazard<Hazard::picks_extreme>, "argmax argmin max min"},
    Row{has_hazard<Hazard::orders>, "argsort kthvalue median mode nanmedian sort topk"},
    Row{has_hazard<Hazard::unit_stride>, "scaled_dot_product_attention"},
    Row{has_hazard<Hazard::running_mean>, "std_mean var_mean"},
    Row{has_hazard<Hazard::scatters>, "index_copy index_put put scatter"},

    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.{}", name);
          traits.python.method = true;
        },
        "abs acos acosh add addcdiv addcmul addmm all amax amin any argmax argmin as_strided "
        "asin asinh atan atan2 atanh bitwise_and bitwise_left_shift bitwise_not bitwise_or "
        "bitwise_right_shift bitwise_xor bmm ceil chunk clamp clamp_max clamp_min clone conj "
        "copysign cos cosh count_nonzero cumsum detach diagonal div dot eq erf erfc exp exp2 "
        "expm1 flatten flip fliplr flipud floor floor_divide fmax fmin fmod frac gather ge gt "
        "hypot index_select isfinite isinf isnan le lerp log log10 log1p log2 log_softmax "
        "logaddexp logical_and logical_not logical_or logical_xor logsumexp lt masked_fill "
        "masked_select matmul max maximum mean min minimum mm movedim mul mv nansum narrow ne "
        "neg nonzero outer permute pow prod reciprocal relu remainder reshape roll round rsqrt "
        "select sigmoid sign sin sinh softmax sort split sqrt square squeeze std sub sum t take "
        "tan tanh topk trace transpose tril triu trunc unbind unflatten unsqueeze var xlogy"},
    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.{}", name);
        },
        "arange cat celu complex constant_pad_nd conv1d conv2d full full_like imag ones "
        "ones_like real rsub selu stack threshold var_mean view_as_complex view_as_real where "
        "zeros zeros_like"},
    Row{[](Traits& traits, std::string_view) { traits.python.method = true; },
        "contiguous copy expand fill item new_full new_ones new_zeros repeat to unfold view zero"},
    Row{[](Traits& traits, std::string_view name) {
          traits.python.function = formatted("torch.nn.functional.{}", name);
        },
        "gelu glu hardshrink hardsigmoid hardswish hardtanh layer_norm leaky_relu linear mish "
        "relu6 scaled_dot_product_attention silu softplus softshrink"},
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
    if (contains(split(row.names, ' '), name)) {
      row.apply(traits, name);
    }
  }
  for (const auto& [op, symbol] : python_symbols) {
    if (op == name) {
      traits.python.symbol = symbol;
    }
  }
  if (constexpr std::string_view fft = "fft_"; name.starts_with(fft)) {
    traits.python.function = formatted("torch.fft.{}", name.substr(fft.size()));
  }
  if (in_place) {
    traits.python = {.method = traits.python.method};
  } else if (name == "copy" || name == "fill" || name == "zero") {
    traits.python = {};  // Only their in-place forms are public.
  }
  return traits;
}

}  // namespace skew
