// How coarsely a case lets both of its sides round inside matrix products and convolutions: its
// options `precision.*`. By default that is not at all, whatever PyTorch's own defaults are.
#pragma once

#include <cstdint>
#include <optional>

#include "graph/case/case.h"

namespace skew {

// As in torch.set_float32_matmul_precision: float32 operands stay whole, or may be cut to TF32, or
// to bfloat16.
enum class Float32 : uint8_t { highest, high, medium };
inline constexpr auto float32_names = names_of<Float32>("precision", "highest", "high", "medium");

struct Precision {
  Float32 matmul = Float32::highest;
  Float32 convolution = Float32::highest;  // Recurrent layers too.
  bool half_reductions = false;            // cuBLAS may add partial sums in float16 or bfloat16.
  bool half_accumulation = false;          // cuBLAS may add all of a float16 product in float16.
  bool half_attention = false;             // Unfused attention may stay in float16 or bfloat16.
  std::optional<DType> all;  // To whose significand the compiled side may round in any operator.

  bool operator==(const Precision&) const = default;
};

inline constexpr const char* overall_precision_option = "precision.all";

// `precision.NAME`, or `cuda.tf32`.
bool is_precision_option(std::string_view name);

// Throws an InputError for an unknown name or a bad value.
void apply_precision_option(const std::string& name, const Value& value, Precision& precision);

// What acts on the case's device.
Precision precision_of(const Case& test);

// The dtype to whose significand the operator may round an operand of this one, if the precision
// allows it more than the usual. TF32 has that of float16.
std::optional<DType> coarse_dtype(const Precision& precision, const Operator& op, DType operand);

// The same, or the dtype of the autocast that the node runs under.
std::optional<DType> coarse_dtype(const Precision& precision, const Node& node, DType operand);

// The coarsest of those, or else `dtype` itself, among the case's operators.
DType coarsest_dtype(const Case& test, DType dtype);

}  // namespace skew
