#include "graph/case/precision.h"

#include <array>
#include <variant>

#include "base/algorithm.h"
#include "graph/case/devices.h"

namespace skew {
namespace {

constexpr std::string_view prefix = "precision.";
constexpr std::string_view tf32_option = "cuda.tf32";

struct Row {
  std::string_view name;
  std::variant<Float32 Precision::*, bool Precision::*, std::optional<DType> Precision::*> member;
};

constexpr auto rows = std::to_array<Row>({
    {"precision.matmul", &Precision::matmul},
    {"precision.convolution", &Precision::convolution},
    {"precision.half_reductions", &Precision::half_reductions},
    {"precision.half_accumulation", &Precision::half_accumulation},
    {"precision.half_attention", &Precision::half_attention},
    {overall_precision_option, &Precision::all},
});

void assign(bool& setting, const std::string& name, const Value& value) {
  if (!value.is<bool>()) {
    throw InputError(formatted("the option {} must be true or false", name));
  }
  setting = value.as<bool>();
}

void assign(Float32& setting, const std::string& name, const Value& value) {
  const std::optional<Float32> level =
      value.is<std::string>() ? float32_names.find(value.as<std::string>()) : std::nullopt;
  if (!level) {
    throw InputError(formatted("the option {} must be highest, high or medium", name));
  }
  setting = *level;
}

void assign(std::optional<DType>& setting, const std::string& name, const Value& value) {
  setting = value.is<std::string>() ? find_dtype(value.as<std::string>()) : std::nullopt;
  if (!setting || !is_floating(*setting)) {
    throw InputError(formatted("the option {} must be a floating dtype", name));
  }
}

enum class Product : uint8_t { none, matrix, convolution, attention };

// By the words of its name, which also tell its fused, private and backward forms.
Product product_in(const Operator& op) {
  static const std::vector<std::string_view> matrices = split(
      "addbmm addmm addmv baddbmm bilinear bmm cdist corrcoef cov dot einsum euclidean inner "
      "linear matmul mm mv pinv pinverse tensordot trilinear vdot vecdot",
      ' ');
  static const std::vector<std::string_view> convolutions =
      split("conv conv1d conv2d conv3d convolution gru lstm rnn", ' ');
  const std::vector<std::string_view> words = split(op.name, '_');
  const auto has_any = [&](const std::vector<std::string_view>& known) {
    return std::ranges::find_first_of(words, known) != words.end();
  };
  if (contains(words, "attention") || contains(words, "transformer")) {
    return Product::attention;
  }
  if (has_any(convolutions)) {
    return Product::convolution;
  }
  const bool is_made_of_products =
      op.name.starts_with("affine_grid") ||
      (contains(words, "matrix") && (contains(words, "power") || contains(words, "exp")));
  return has_any(matrices) || is_made_of_products ? Product::matrix : Product::none;
}

}  // namespace

bool is_precision_option(std::string_view name) {
  return name.starts_with(prefix) || name == tf32_option;
}

void apply_precision_option(const std::string& name, const Value& value, Precision& precision) {
  if (name == tf32_option) {
    bool allowed = false;
    assign(allowed, name, value);
    precision.matmul = precision.convolution = allowed ? Float32::high : Float32::highest;
    return;
  }
  const auto* row = std::ranges::find(rows, name, &Row::name);
  if (row == rows.end()) {
    throw InputError(unknown_name(
        "option", name, mapped(rows, [](const Row& known) { return std::string(known.name); })));
  }
  std::visit([&](auto member) { assign(precision.*member, name, value); }, row->member);
}

Precision precision_of(const Case& test) {
  Precision precision;
  // In the options' order, `cuda.tf32` comes before those that refine it.
  for (const auto& [name, value] : test.options) {
    if (name.starts_with(prefix) || (name == tf32_option && is_on_gpu(test))) {
      apply_precision_option(name, value, precision);
    }
  }
  if (is_on_gpu(test)) {  // It goes no lower than TF32.
    precision.matmul = std::min(precision.matmul, Float32::high);
    precision.convolution = std::min(precision.convolution, Float32::high);
  } else {
    precision.half_reductions = precision.half_accumulation = false;
  }
  return precision;
}

std::optional<DType> coarse_dtype(const Precision& precision, const Operator& op, DType operand) {
  if (precision.all && !is_integral(operand) &&
      significand_bits(*precision.all) < significand_bits(operand)) {
    return precision.all;
  }
  const Product product = precision == Precision() ? Product::none : product_in(op);
  if (product == Product::none) {
    return std::nullopt;
  }
  if (is_half(operand)) {
    if (precision.half_accumulation && operand == DType::float16) {
      return DType::bfloat16;  // Each step of a long sum rounds, which costs a few more bits.
    }
    const bool allowed =
        precision.half_reductions || (precision.half_attention && product == Product::attention);
    return allowed ? std::optional(operand) : std::nullopt;
  }
  // A convolution may be computed as a matrix product.
  const Float32 level = product == Product::convolution
                            ? std::max(precision.matmul, precision.convolution)
                            : precision.matmul;
  if (real_dtype(operand) != DType::float32 || level == Float32::highest) {
    return std::nullopt;
  }
  return level == Float32::high ? DType::float16 : DType::bfloat16;
}

std::optional<DType> coarse_dtype(const Precision& precision, const Node& node, DType operand) {
  const bool is_cast = is_half(node.modes.autocast) && is_floating(operand) &&
                       operand != DType::float64 &&
                       (product_in(*node.op) != Product::none || node.op->name == "prelu");
  return is_cast ? node.modes.autocast : coarse_dtype(precision, *node.op, operand);
}

DType coarsest_dtype(const Case& test, DType dtype) {
  const Precision precision = precision_of(test);
  DType coarsest = dtype;
  for (const Node& node : test.graph.nodes) {
    const std::optional<DType> coarse = coarse_dtype(precision, node, dtype);
    if (coarse && significand_bits(*coarse) < significand_bits(coarsest)) {
      coarsest = *coarse;
    }
  }
  return coarsest;
}

}  // namespace skew
