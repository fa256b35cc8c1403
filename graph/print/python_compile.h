// The Python source that compiles a case's program. The worker and the reproducer both hold it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "graph/case/case.h"

namespace skew {

// How a PyTorch target gets from `program` to a compiled function.
enum class Route : uint8_t {
  backend,    // torch.compile, with a backend's name or `package.module:callable`.
  meta,       // Nothing is compiled; each node also runs on fake tensors.
  aoti,       // Export, compile ahead of time, package and load.
  piecewise,  // torch.compile, with a backend that compiles each piece by itself.
};

Route route_of(std::string_view target);

// Whether the target has Inductor generate and build code.
bool builds_kernels(std::string_view target);

// python_module, and `compile_program(backend=target)`, which returns the compiled function. Under
// `meta` that function has a list `predictions` of (node, result, real, fake) for its latest call,
// where the last two are (dtype, size, stride, offset).
std::string python_compiled_module(const Case& test, std::string_view target);

// Statements that let conda-forge's Inductor vectorise, and do nothing elsewhere. They need
// `ctypes`, `os` and `sys`, and must run before Inductor probes the processor.
std::string_view python_sleef_mend();

}  // namespace skew
