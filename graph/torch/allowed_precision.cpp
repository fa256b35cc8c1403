#include "graph/torch/allowed_precision.h"

#include <array>

#include <ATen/Context.h>

namespace skew {
namespace {

// The twin of graph/print/python_precision.cpp.
void allow(const Precision& precision) {
  constexpr std::array levels{at::Float32Precision::IEEE, at::Float32Precision::TF32,
                              at::Float32Precision::BF16};
  at::Context& context = at::globalContext();
  context.setFloat32MatmulPrecision(std::string(float32_names[precision.matmul]));
  for (const at::Float32Op op : {at::Float32Op::CONV, at::Float32Op::RNN}) {
    context.setFloat32Precision(at::Float32Backend::MKLDNN, op,
                                levels.at(static_cast<size_t>(precision.convolution)));
  }
  context.setAllowTF32CuDNN(precision.convolution != Float32::highest);
  context.setAllowFP16ReductionCuBLAS(precision.half_reductions);
  context.setAllowBF16ReductionCuBLAS(precision.half_reductions);
  context.setAllowFP16AccumulationCuBLAS(precision.half_accumulation);
  context.setAllowFP16BF16ReductionMathSDP(precision.half_attention);
}

}  // namespace

AllowedPrecision::AllowedPrecision(const Precision& precision) {
  allow(precision);
}

AllowedPrecision::~AllowedPrecision() {
  allow({});
}

}  // namespace skew
