// Targets and cases that the tests of the PyTorch targets share.
#pragma once

#include <cstdlib>
#include <string>

#include "graph/yaml/case_file.h"
#include "targets/torch/torch_target.h"
#include "tests/support/support.h"

namespace skew::torch_tests {

inline TorchSettings settings_for(const std::string& target) {
  setenv("PYTHONPATH", tests::source_path("tests/targets/torch").c_str(), 1);
  return {.target = target, .python = SKEW_PYTHON};
}

// All share one worker, which takes seconds to start. A backend promises all that PyTorch does.
inline TorchTarget target_named(const std::string& name) {
  static const TorchTarget first(settings_for("eager"));
  TorchRow row = torch_row(name);
  row.contract.promises = row.contract.is_assumed ? Promises() : row.contract.promises;
  return {first, row, Scrutiny::full};
}

// `lines` may use x, a 4 x 16 matrix of small integers, and n, a tensor that holds 3.
inline Case case_of(std::initializer_list<std::string_view> lines,
                    const std::string& outputs = "y") {
  return read_case(formatted(R"(format: 1
calls: [{{}}]
inputs:
  x: {{dtype: float32, size: [4, 16], fill: integers}}
  n: {{dtype: int64, size: [], values: [3]}}
graph: |
  {}
outputs: [{}]
)",
                             join(lines, "\n  "), outputs));
}

// PyTorch 2.10 predicts contiguous strides for this FFT.
inline Case transposed_fft() {
  return read_case(R"(format: 1
calls: [{}]
inputs:
  x: {dtype: float32, size: [12, 4, 4], fill: normal}
graph: |
  t = transpose(x, 0, 1)
  f = fft_fft(t)
  y = abs(f)
outputs: [y]
)");
}

// A backend of wrong_backends.py, a case that shows its fault, and the verdict.
struct Fault {
  const char* backend;
  Verdict verdict;

  std::string target() const { return formatted("wrong_backends:{}", backend); }
  Case test() const {
    switch (verdict) {
      case Verdict::mutation:
        return case_of({"y = neg(x)", "add_(x, 1)"});
      case Verdict::gradient: {
        Case test = case_of({"y = neg(x)"});
        test.inputs[0].spec.requires_grad = true;
        test.calls[0].backward = true;
        return test;
      }
      case Verdict::alias:
        return case_of({"y = neg(x)", "v = t(y)"}, "y, v");
      case Verdict::missing_error:
        return case_of({"k = sum(n)", "u = item(k)", "check(u < 2)", "y = neg(x)"});
      default:
        return case_of({"y = neg(x)"});
    }
  }
};

inline constexpr std::array faults{
    Fault{"wrong_value", Verdict::value},      Fault{"wrong_gradient", Verdict::gradient},
    Fault{"wrong_shape", Verdict::shape},      Fault{"wrong_dtype", Verdict::dtype},
    Fault{"wrong_stride", Verdict::stride},    Fault{"wrong_alias", Verdict::alias},
    Fault{"lost_mutation", Verdict::mutation}, Fault{"dropped_check", Verdict::missing_error},
    Fault{"raises", Verdict::spurious_error},  Fault{"crash", Verdict::crash},
};

}  // namespace skew::torch_tests
