// The layouts of Fourier transforms.
//
// With MKL or cuFFT, a transform's result has its batch dimensions outermost, in the order of the
// operand's strides, and the transformed ones innermost. Without them, the result is contiguous.
#include <algorithm>
#include <array>
#include <numeric>

#include "base/algorithm.h"
#include "compiler/lowering/rules/rules.h"
#include "graph/torch/settings.h"

namespace skew::compiler {
namespace {

enum class Transform : uint8_t { complex_to_complex, real_to_complex, complex_to_real };

// Outermost first; ties keep their order, as they do when std::sort gets so few.
void sort_by_stride(SizeContext& sizes, const Layout& layout, std::span<size_t> dims) {
  for (size_t i = 1; i < dims.size(); ++i) {
    for (size_t j = i; j > 0 && sizes.lt(layout.stride[dims[j - 1]], layout.stride[dims[j]]); --j) {
      std::swap(dims[j - 1], dims[j]);
    }
  }
}

// One call of the kernel. The last `fixed` of `dims` keep their place; the others are sorted.
Layout kernel_layout(SizeContext& sizes, const Layout& operand, Order dims, size_t fixed,
                     Sizes size) {
  Order order(operand.rank());
  std::iota(order.begin(), order.end(), 0);
  // Not a stable partition, as in LibTorch: it decides the order of batch dimensions whose strides
  // tie.
  const auto signal =
      std::partition(order.begin(), order.end(), [&](size_t dim) { return !contains(dims, dim); });
  sort_by_stride(sizes, operand, {order.begin(), signal});
  sort_by_stride(sizes, operand, std::span(dims).first(dims.size() - fixed));
  std::ranges::copy(dims, signal);
  std::ranges::reverse(order);
  return dense_layout(sizes, std::move(size), order);
}

struct Signal {
  Order dims;
  Sizes lengths;  // Of the real signal, for a transform that returns one.
};

Signal signal_of(const Site& site, Transform transform) {
  const Layout& own = site.self().layout;
  const std::string_view lengths = site.op.position_of("n") ? "n" : "s";
  Signal signal{.lengths = site.has(lengths) ? site.size_list(lengths) : Sizes()};
  if (site.has("dim")) {
    signal.dims = site.dims("dim", own.rank());
  } else {
    supported_if(signal.lengths.size() <= own.rank(), "more lengths than dimensions");
    signal.dims.resize(site.has(lengths) ? signal.lengths.size() : own.rank());
    std::iota(signal.dims.begin(), signal.dims.end(), own.rank() - signal.dims.size());
  }
  supported_if(
      !signal.dims.empty() && (!site.has(lengths) || signal.lengths.size() == signal.dims.size()),
      "no dimension, or another number of lengths");
  signal.lengths.resize(signal.dims.size(), -1);
  for (size_t i = 0; i < signal.dims.size(); ++i) {
    if (site.sizes.eq(signal.lengths[i], -1)) {
      const Size& length = own.size[signal.dims[i]];
      const bool halved = transform == Transform::complex_to_real && i + 1 == signal.dims.size();
      signal.lengths[i] = halved ? (length - 1) * 2 : length;
    }
    site.sizes.require(less(0, signal.lengths[i]), "a transform has no points");
  }
  return signal;
}

// Eager cuts an operand that is too long, and pads a copy of one that is too short. Padding, like
// the transform itself, gets a clone of an operand that is lazily conjugated.
Layout fitted(SizeContext& sizes, Layout layout, bool conj, const Order& dims,
              const Sizes& lengths) {
  Sizes size = layout.size;
  bool padded = false;
  for (size_t i = 0; i < dims.size(); ++i) {
    size[dims[i]] = lengths[i];
    padded = padded || sizes.lt(layout.size[dims[i]], lengths[i]);
    layout.size[dims[i]] = sizes.min(layout.size[dims[i]], lengths[i]);
  }
  if (!padded) {
    return layout;
  }
  return dense_layout(sizes, std::move(size),
                      suggested_order(sizes, conj ? preserved_layout(sizes, layout) : layout));
}

// cuFFT transforms up to three dimensions at once, those with the smallest strides first.
constexpr size_t most_cufft_dims = 3;

Layout cufft_complex_layout(SizeContext& sizes, Layout layout, Order dims) {
  while (!dims.empty()) {
    sort_by_stride(sizes, layout, dims);
    const size_t left = dims.size() - std::min(dims.size(), most_cufft_dims);
    const std::span now = std::span(dims).subspan(left);
    layout = kernel_layout(sizes, layout, {now.begin(), now.end()}, now.size(), layout.size);
    dims.resize(left);
  }
  return layout;
}

// Its real transforms take their dimensions as given, in one call or with the last one apart.
Layout cufft_layout(SizeContext& sizes, Transform transform, Layout operand, const Order& dims,
                    Sizes size) {
  if (transform == Transform::complex_to_complex) {
    return cufft_complex_layout(sizes, std::move(operand), dims);
  }
  const bool at_once =
      dims.size() <= most_cufft_dims && (dims.size() == 1 || dims[0] != 0 || dims[1] != 1);
  const Order last = at_once ? dims : Order{dims.back()};
  const Order others(dims.begin(), dims.end() - std::ssize(last));
  if (transform == Transform::complex_to_real) {
    // It overwrites its operand, so that is a copy.
    operand = at_once ? contiguous_layout(sizes, operand.size)
                      : cufft_complex_layout(sizes, std::move(operand), others);
    return kernel_layout(sizes, operand, last, last.size(), std::move(size));
  }
  // Real numbers must be aligned as complex ones are, and are copied if they are not.
  if (!sizes.eq(modulo(operand.offset, 2), 0)) {
    Order order = row_major(operand.rank());
    std::ranges::stable_partition(order, [&](size_t dim) { return dim == dims.back(); });
    operand = dense_layout(sizes, operand.size, order);
  }
  return cufft_complex_layout(
      sizes, kernel_layout(sizes, operand, last, last.size(), std::move(size)), others);
}

Layout result_layout(const Site& site, Transform transform, bool one_sided,
                     bool conjugates_operand) {
  SizeContext& sizes = site.sizes;
  const View& x = site.self();
  const Signal signal = signal_of(site, transform);
  const size_t last = signal.dims.back();
  const Size half = floor_divide(signal.lengths.back(), 2) + 1;
  Sizes lengths = signal.lengths;
  lengths.back() = transform == Transform::complex_to_real ? half : lengths.back();

  const bool converted = transform != Transform::real_to_complex && !is_complex(x.dtype);
  Layout operand = fitted(sizes, converted ? preserved_layout(sizes, x.layout) : x.layout, x.conj,
                          signal.dims, lengths);
  if (x.conj != conjugates_operand) {
    operand = preserved_layout(sizes, operand);
  }
  Sizes size = operand.size;
  size[last] = one_sided ? half : signal.lengths.back();
  const bool on_gpu = site.emit.settings().uses_gpu();
  if (!(on_gpu || libtorch_has_mkl()) || site.emit.has_fault(Fault::fft_contiguous_strides)) {
    return contiguous_layout(sizes, std::move(size));
  }
  if (on_gpu) {
    return cufft_layout(sizes, transform, std::move(operand), signal.dims, std::move(size));
  }
  if (transform != Transform::complex_to_real) {
    return kernel_layout(sizes, operand, signal.dims,
                         transform == Transform::real_to_complex ? 1 : 0, std::move(size));
  }
  if (signal.dims.size() > 1) {
    operand = kernel_layout(sizes, operand, {signal.dims.begin(), signal.dims.end() - 1}, 0,
                            operand.size);
  }
  return kernel_layout(sizes, operand, {last}, 1, std::move(size));
}

Symbolics transform(const Site& site) {
  const View& x = site.self();
  supported_if(!is_integral(x.dtype) && !is_half(x.dtype) && !is_empty(site.sizes, x.layout.size),
               "integers, half precision, or nothing");
  const std::string_view name = std::string_view(site.op.name).substr(4);
  const bool one_sided = name.starts_with("rfft") || name == "ihfft";
  Transform kind = Transform::complex_to_complex;
  if (name.starts_with("irfft") || name == "hfft") {
    kind = Transform::complex_to_real;
  } else if (one_sided || (!is_complex(x.dtype) && (name == "fft" || name == "ifft"))) {
    kind = Transform::real_to_complex;
  }
  // An inverse transform of real numbers is the forward one, lazily conjugated.
  const Prediction result{
      kind == Transform::complex_to_real ? real_dtype(x.dtype) : complex_dtype(x.dtype),
      result_layout(site, kind, one_sided, name == "hfft"),
      kind == Transform::real_to_complex && name.starts_with('i')};
  return site.emit.call_library(site.op, site.arguments, "FFT",
                                [&] { return std::vector{result}; });
}

constexpr auto ffts_table = std::to_array<Rule>({
    {"fft_fft fft_ifft fft_rfft fft_irfft fft_hfft fft_ihfft fft_fft2 fft_ifft2 fft_rfft2 "
     "fft_irfft2 "
     "fft_fftn fft_ifftn fft_rfftn fft_irfftn",
     transform, Treatment::library},
});

}  // namespace

std::span<const Rule> fft_rules() {
  return ffts_table;
}

}  // namespace skew::compiler
