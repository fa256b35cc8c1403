#include "graph/run/eager_bugs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/algorithm.h"
#include "graph/case/version_range.h"
#include "graph/run/arguments.h"
#include "graph/torch/settings.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

// The plain kernel raises. The fused one takes the value's length for both, and reads past the key.
bool key_and_value_differ(const Operator& /*op*/, const Values& arguments) {
  const auto length = [&](size_t position) {
    const IntSpan size = arguments[position].as<Tensor>().size();
    return size.size() < 2 ? 0 : size[size.size() - 2];
  };
  return length(1) != length(2);
}

// oneDNN's kernel then writes out of bounds.
bool dilation_skips_the_input(const Operator& op, const Values& arguments) {
  const Value dilation = argument(op, arguments, "dilation");
  if (!dilation.is<Values>() || !arguments[0].is<Tensor>()) {
    return false;
  }
  const IntSpan size = arguments[0].as<Tensor>().size();
  const auto& steps = dilation.as<Values>();
  for (size_t back = 1; back <= std::min(steps.size(), size.size()); ++back) {
    if (steps[steps.size() - back].to_integer() > std::max<int64_t>(size[size.size() - back], 1)) {
      return true;
    }
  }
  return false;
}

// oneDNN gathers the pixels that a stride picks into a buffer, which is too small where there are
// fewer channels than a vector has lanes. See its issue 6035.
bool skips_pixels_of_few_channels(const Operator& op, const Values& arguments) {
  constexpr int64_t most_lanes = 16;
  const Value weight = argument(op, arguments, "weight");
  const Value steps = argument(op, arguments, "stride");
  if (!weight.is<Tensor>() || weight.as<Tensor>().rank() != 4 || !steps.is<Values>()) {
    return false;
  }
  const auto has_channels_last = [](const Tensor& tensor) {
    const IntSpan stride = tensor.stride().last(std::min<size_t>(tensor.stride().size(), 3));
    return stride.size() == 3 && stride[0] < stride[1];
  };
  const IntSpan size = weight.as<Tensor>().size();
  return size[1] < most_lanes && size[2] == 1 && size[3] == 1 &&
         std::ranges::any_of(
             steps.as<Values>(), [](const Value& step) { return step.to_integer() > 1; }) &&
         (has_channels_last(arguments[0].as<Tensor>()) || has_channels_last(weight.as<Tensor>()));
}

bool multiplies_halves(const Operator& op, const Values& arguments) {
  return argument(op, arguments, "reduce") == "prod" && is_half(arguments[0].as<Tensor>().dtype());
}

// Eager copies the wrapped part from its own result, where only what was not cut off is written.
bool wraps_what_it_cut_off(const Operator& op, const Values& arguments) {
  if (argument(op, arguments, "mode") != "circular") {
    return false;
  }
  const IntSpan size = arguments[0].as<Tensor>().size();
  const Ints pads = mapped(arguments[1].as<Values>(), &Value::to_integer);
  for (size_t back = 0; back < std::min(pads.size() / 2, size.size()); ++back) {
    const auto [least, most] = std::minmax(pads[2 * back], pads[(2 * back) + 1]);
    if (least < 0 && most > size[size.size() - 1 - back] + least) {
      return true;
    }
  }
  return false;
}

bool takes_infinity(const Operator& /*op*/, const Values& arguments) {
  return contains(reals_of(arguments[0]), std::numeric_limits<double>::infinity());
}

// Reflecting an infinite position gives NaN, which the backward kernel turns into an address.
bool pads_at_no_position(const Operator& op, const Values& arguments) {
  constexpr double farthest = 1e30;  // Scaled to pixels, it is still finite in float32.
  const bool is_bilinear = argument(op, arguments, "interpolation_mode") == Value(0);
  return is_bilinear && argument(op, arguments, "padding_mode") != Value(0) &&
         !std::ranges::all_of(reals_of(argument(op, arguments, "grid")),
                              [](double position) { return std::abs(position) < farthest; });
}

// Every index is then out of range, but the kernel returns before it looks.
bool indexes_nothing(const Operator& op, const Values& arguments) {
  return arguments[0].as<Tensor>().numel() == 0 &&
         !reals_of(argument(op, arguments, "source")).empty();
}

// oneDNN multiplies bfloat16 in pairs. It completes an odd row with the next row's first element
// and a factor of zero, so an infinity or NaN there spoils a result that it has no part in.
bool pairs_with_non_finite(const Operator& op, const Values& arguments) {
  if (op.traits.hazard != Hazard::multiplies) {
    return false;
  }
  const size_t first = op.position_of("beta") ? 1 : 0;  // After the term that is added.
  const auto* left = arguments[first].get<Tensor>();
  return left != nullptr && left->dtype() == DType::bfloat16 && left->rank() > 0 &&
         left->size().back() % 2 == 1 &&
         (holds_non_finite(*left) || holds_non_finite(arguments[first + 1]));
}

// The fused kernel writes rows as if unstrided, whatever strides it gave its result.
bool has_strided_rows(const Operator& /*op*/, const Values& results) {
  const auto& result = results[0].as<Tensor>();
  return result.size().back() > 1 && result.stride().back() != 1;
}

// The backward kernel for channels-last data reads these as if they were contiguous.
bool has_strided_statistics(const Operator& op, const Values& arguments) {
  const auto is_strided = [&](const char* parameter) {
    const Value value = argument(op, arguments, parameter);
    const auto* tensor = value.get<Tensor>();
    return tensor != nullptr && !same_significant_strides(tensor->size(), tensor->stride(),
                                                          contiguous_strides(tensor->size()));
  };
  return std::ranges::any_of(std::array{"weight", "running_mean", "running_var"}, is_strided);
}

// Each dimension of an FFT over several, with its length, in the order given.
std::vector<std::pair<int64_t, int64_t>> transformed_sides(const Operator& op,
                                                           const Values& arguments) {
  const IntSpan size = arguments[0].as<Tensor>().size();
  const auto list = [&](const char* name) {
    const Value value = argument(op, arguments, name);
    return value.is<Values>() ? mapped(value.as<Values>(), &Value::to_integer) : Ints();
  };
  const Ints dims = list("dim");
  const Ints lengths = list("s");
  const int64_t rank = std::ssize(size);
  const int64_t count = !dims.empty()     ? std::ssize(dims)
                        : lengths.empty() ? rank
                                          : std::ssize(lengths);
  std::vector<std::pair<int64_t, int64_t>> sides;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t given = dims.empty() ? i - count : dims[i];
    if (const int64_t dim = given < 0 ? given + rank : given; dim >= 0 && dim < rank) {
      sides.emplace_back(dim, i < std::ssize(lengths) && lengths[i] > 0 ? lengths[i] : size[dim]);
    }
  }
  return sides;
}

// MKL 2026.1 then copies a row of the plane into a buffer that has two vectors for each row.
bool transforms_strided_planes(const Operator& op, const Values& arguments) {
  constexpr int64_t safe_ratio = 4;  // Of the sides. Half of where it begins with AVX-512.
  const auto* x = arguments[0].get<Tensor>();
  const bool starts_real = op.name.starts_with("fft_ihfft");
  if (x == nullptr || !op.position_of("s") || op.name.starts_with("fft_rfft")) {
    return false;
  }
  auto sides = transformed_sides(op, arguments);
  // Padding makes a contiguous copy. The complex copy of real data keeps its order.
  const bool may_pad = argument(op, arguments, "s").is<Values>();
  // These take the last dimension in a step of its own.
  if (!sides.empty() &&
      (starts_real || op.name.starts_with("fft_irfft") || op.name.starts_with("fft_hfft"))) {
    sides.pop_back();
  }
  Ints lengths;
  for (const auto& [dim, length] : sides) {
    if (length <= 1) {
      continue;
    }
    if (x->stride()[dim] == 1 && !starts_real && (!may_pad || dim + 1 == std::ssize(x->size()))) {
      return false;
    }
    lengths.push_back(length);
  }
  return !lengths.empty() &&
         (std::ranges::max(lengths) - 1) / safe_ratio >= std::ranges::min(lengths);
}

// Its fused kernel is for the first dimension and the last.
bool lacks_lengths(const Operator& op, const Values& arguments) {
  const Value direction = argument(op, arguments, "v");
  if (!direction.is<Tensor>()) {
    return false;
  }
  const IntSpan size = direction.as<Tensor>().size();
  const int64_t dim = argument(op, arguments, "dim").to_integer();
  const bool is_fused = !size.empty() && (dim == 0 || dim == std::ssize(size) - 1);
  return is_fused && (contains(size, 0) || arguments[1].as<Tensor>().numel() != size[dim]);
}

constexpr std::string_view unfixed;

constexpr auto known_bugs = std::to_array<EagerBug>({
    {"attention_lengths", unfixed, Devices::all, Spoils::call, "scaled_dot_product_attention",
     key_and_value_differ, "attention whose key and value differ in length"},
    {"attention_stride", unfixed, Devices::all, Spoils::result, "scaled_dot_product_attention",
     has_strided_rows, "attention whose result has a last stride other than 1"},
    {"batch_norm_strides", unfixed, Devices::cpu, Spoils::gradient, "batch_norm",
     has_strided_statistics, "the gradient of batch_norm with a strided weight or statistic"},
    {"bfloat16_pairs", unfixed, Devices::cpu, Spoils::call, "*", pairs_with_non_finite,
     "a bfloat16 matrix product of odd inner length that is not finite, where eager mixes rows"},
    {"circular_pad", unfixed, Devices::all, Spoils::call, "pad", wraps_what_it_cut_off,
     "circular padding by more than a negative pad leaves"},
    {"conv_dilation", unfixed, Devices::cpu, Spoils::call, "conv*", dilation_skips_the_input,
     "a convolution whose dilation is longer than its input"},
    {"conv_strided_pixels", unfixed, Devices::cpu, Spoils::gradient, "conv*",
     skips_pixels_of_few_channels,
     "the gradient of a strided 1x1 convolution of a few channels that come last"},
    {"fft_strided_planes", unfixed, Devices::cpu, Spoils::call, "fft_*", transforms_strided_planes,
     "an FFT over a narrow plane with no contiguous side, on which eager may crash"},
    {"gelu_infinity", unfixed, Devices::cpu, Spoils::call, "gelu*", takes_infinity,
     "gelu of infinity, which is NaN in some of eager's kernels"},
    {"grid_position", unfixed, Devices::cpu, Spoils::call, "grid_sampler*", pads_at_no_position,
     "border or reflection padding at a position that is not finite, on which eager may crash"},
    {"index_add_empty", unfixed, Devices::all, Spoils::call, "index_add*", indexes_nothing,
     "an index into an empty tensor, where eager checks none"},
    {"index_reduce_half", unfixed, Devices::cpu, Spoils::call, "index_reduce*", multiplies_halves,
     "a product by index in a half type, on which eager may crash"},
    {"weight_norm_sizes", unfixed, Devices::all, Spoils::call, "_weight_norm*", lacks_lengths,
     "a weight norm of nothing, or without one length for each slice, where eager checks neither"},
});

bool fits_pattern(std::string_view name, std::string_view pattern) {
  return pattern.ends_with('*') ? name.starts_with(pattern.substr(0, pattern.size() - 1))
                                : name == pattern;
}

}  // namespace

bool EagerBug::holds_for(std::string_view version, std::string_view device) const {
  return (devices == Devices::all || device == "cpu") && version_in_range(version, versions);
}

std::span<const EagerBug> eager_bugs() {
  return known_bugs;
}

const EagerBug* eager_bug_in(Spoils part, const Operator& op, const Values& values,
                             std::span<const EagerBug> bugs) {
  for (const EagerBug& bug : bugs) {
    if (bug.spoils == part && fits_pattern(op.name, bug.operators) && bug.shows(op, values) &&
        bug.holds_for(libtorch_version(), "cpu")) {
      return &bug;
    }
  }
  return nullptr;
}

const char* eager_bug_on_gpu(const Node& node) {
  const bool keeps_all = node.op->name == "aminmax" && node.argument("dim").is_none() &&
                         node.argument("keepdim") != Expr(false);
  return keeps_all ? "aminmax over all dimensions, for which eager on a GPU ignores keepdim"
                   : nullptr;
}

}  // namespace skew
