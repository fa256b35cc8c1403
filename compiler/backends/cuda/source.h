// The loop IR of a GPU thread, as CUDA C++.
#pragma once

#include <string>
#include <vector>

#include "compiler/backends/cuda/thread_builder.h"

namespace skew::compiler::cuda {

// One function, named by the macro KERNEL. Its text does not depend on how a program numbers its
// buffers and symbols, so equal kernels of different programs are built once.
struct Source {
  std::string text;
  // Its parameters, in this order.
  std::vector<BufferId> buffers;
  std::vector<Symbol> symbols;
  bool checks_indices = false;  // It takes an int, and sets that to 1 if an index is out of range.
};

Source source_of(const ThreadKernel& thread);

}  // namespace skew::compiler::cuda
