// Matrix products, which LibTorch computes.
#include <algorithm>
#include <array>

#include "compiler/lowering/rules/rules.h"
#include "compiler/lowering/rules/view_layouts.h"

namespace skew::compiler {
namespace {

// The kernels are fastest on rows that fill whole vectors.
constexpr int64_t row_alignment = 8;

Sizes batch_of(const Sizes& size) {
  return {size.begin(), size.end() - std::min<std::ptrdiff_t>(std::ssize(size), 2)};
}

Sizes product_size(SizeContext& sizes, const Sizes& left, const Sizes& right) {
  supported_if(!left.empty() && !right.empty(), "an operand of rank 0");
  Sizes size = broadcast_sizes(sizes, batch_of(left), batch_of(right));
  if (left.size() > 1) {
    size.push_back(left[left.size() - 2]);
  }
  if (right.size() > 1) {
    size.push_back(right.back());
  }
  return size;
}

// LibTorch lets them through where one is empty, and the result may then have either dtype.
void decline_mixed_dtypes(const Site& site) {
  for (const Symbolic& argument : site.arguments) {
    const auto* operand = argument.get<View>();
    supported_if(operand == nullptr || operand->dtype == site.self().dtype,
                 "operands of two dtypes");
  }
}

// Columns of zeros make the right operand's rows aligned, and the result's with them.
Symbolics padded_product(const Site& site, const Sizes& size, const Size& padding) {
  const Symbolic wide =
      site.apply("constant_pad_nd", {site.arguments[1], {Symbolics{{Size(0)}, {padding}}}});
  Sizes wide_size = size;
  wide_size.back() = Site::as_tensor(wide).layout.size.back();
  const Prediction prediction{site.self().dtype, contiguous_layout(site.sizes, wide_size)};
  const View product = Site::as_tensor(site.emit.call_library(
      site.op, {site.arguments[0], wide}, "matmul", [&] { return std::vector{prediction}; })[0]);
  const View wanted =
      site.emit.alias(product, narrowed(product.layout, size.size() - 1, 0, size.back()));
  return {{site.emit.relayout(wanted, contiguous_layout(site.sizes, size))}};
}

Symbolics matmul(const Site& site) {
  decline_mixed_dtypes(site);
  const View& right = Site::as_tensor(site.arguments[1]);
  supported_if(!site.self().conj || !right.conj || site.self().rank() + right.rank() > 2,
               "a product of two conjugated vectors, which is itself lazily conjugated");
  const Sizes size = product_size(site.sizes, site.self().layout.size, right.layout.size);
  if (site.emit.settings().pad_matmuls && right.rank() > 1 && is_floating(right.dtype) &&
      !is_empty(site.sizes, size)) {
    const Size padding = modulo(-size.back(), row_alignment);
    if (!site.sizes.is_unbacked(padding) && site.sizes.lt(0, padding)) {
      return padded_product(site, size, padding);
    }
  }
  return site.call_library("matmul", contiguous_layout(site.sizes, size));
}

// Where the bias is added apart, the sum can fuse with what follows. In half precision that would
// round twice.
bool splits_off_bias(const Site& site, std::string_view bias) {
  const DType dtype = site.self().dtype;
  return site.emit.settings().decompose && is_floating(dtype) && !is_half(dtype) &&
         (!site.has(bias) || site.tensor(bias).dtype == dtype);
}

Symbolics plus_bias(const Site& site, const Symbolic& product, const View& bias) {
  const View& x = Site::as_tensor(product);
  const Sizes& size = x.layout.size;
  supported_if(
      bias.dtype == x.dtype &&
          same_sizes(site.sizes, broadcast_sizes(site.sizes, size, bias.layout.size), size),
      "a bias of another dtype, or one that is larger than the product");
  return {{site.emit.compute(x.dtype, x.layout,
                             [&](const Element& at) { return at.load(x) + at.load(bias); })}};
}

Symbolics addmm(const Site& site) {
  decline_mixed_dtypes(site);
  const auto is_one = [&](std::string_view factor) {
    return site[factor].get<Size>() != nullptr && site.size(factor) == 1;
  };
  if (splits_off_bias(site, "self") && is_one("alpha") && is_one("beta")) {
    return plus_bias(site, site.apply("mm", {site["mat1"], site["mat2"]}), site.self());
  }
  const Sizes size =
      product_size(site.sizes, site.tensor("mat1").layout.size, site.tensor("mat2").layout.size);
  return site.call_library("matmul", contiguous_layout(site.sizes, size));
}

Symbolics linear(const Site& site) {
  decline_mixed_dtypes(site);
  Sizes size = site.self().layout.size;
  const View& weight = site.tensor("weight");
  supported_if(
      !size.empty() && weight.rank() == 2 && (!site.has("bias") || site.tensor("bias").rank() == 1),
      "operands of unusual ranks");
  if (splits_off_bias(site, "bias") && size.size() > 1) {
    const Symbolic product = site.apply("matmul", {site.arguments[0], site.apply("t", {{weight}})});
    return site.has("bias") ? plus_bias(site, product, site.tensor("bias")) : Symbolics{product};
  }
  size.back() = weight.layout.size[0];
  return site.call_library("matmul", contiguous_layout(site.sizes, std::move(size)));
}

constexpr auto matmuls_table = std::to_array<Rule>({
    {"matmul mm bmm", matmul, Treatment::library},
    {"addmm", addmm, Treatment::library},
    {"linear", linear, Treatment::library},
});

}  // namespace

std::span<const Rule> matmul_rules() {
  return matmuls_table;
}

}  // namespace skew::compiler
