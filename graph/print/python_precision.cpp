#include "graph/print/python_precision.h"

#include "graph/case/devices.h"
#include "graph/case/precision.h"

namespace skew {

// Through the older switches where there are any: they set the newer `fp32_precision` too, and
// Inductor reads both. python/skew/precision.py knows each switch that is set here.
std::string python_precision(const Case& test) {
  const Precision precision = precision_of(test);
  std::string text;
  const auto set = [&](std::string_view name, const Value& value) {
    text += formatted("torch.backends.{} = {}\n", name, to_text(value));
  };
  if (is_on_gpu(test) || precision.matmul != Float32::highest) {
    text += formatted("torch.set_float32_matmul_precision({})\n",
                      in_quotes(float32_names[precision.matmul]));
  }
  if (is_on_gpu(test)) {
    set("cudnn.allow_tf32", precision.convolution != Float32::highest);
    set("cuda.matmul.allow_fp16_reduced_precision_reduction", precision.half_reductions);
    set("cuda.matmul.allow_bf16_reduced_precision_reduction", precision.half_reductions);
  } else if (precision.convolution != Float32::highest) {
    const char* format = precision.convolution == Float32::high ? "tf32" : "bf16";
    set("mkldnn.conv.fp32_precision", format);
    set("mkldnn.rnn.fp32_precision", format);
  }
  if (precision.half_accumulation) {
    set("cuda.matmul.allow_fp16_accumulation", true);
  }
  if (precision.half_attention) {
    text += "torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)\n";
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace skew
