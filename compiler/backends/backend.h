// What a back end makes of a piece's kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "compiler/ir/loops.h"

namespace skew::compiler {

struct Memory {
  std::byte* data = nullptr;
  int64_t bytes = 0;
};

class Code {
 public:
  Code() = default;
  Code(const Code&) = delete;
  Code& operator=(const Code&) = delete;
  virtual ~Code() = default;

  // `buffers` and `symbols` are indexed as the program numbers them. Returns false if an index
  // check failed.
  virtual bool run(size_t kernel, std::span<const Memory> buffers,
                   std::span<const int64_t> symbols) const = 0;
};

// Each back end declares a kernel's block sizes in one scope, and calls this to reject a clash.
void check_names(const Kernel& kernel);

// Tests every load and store, and throws an AccessError for one that is out of bounds.
std::unique_ptr<Code> interpret(std::span<const Kernel* const> kernels);

// Interprets the kernel once, and counts its instructions and its misses in a small cache. Unlike a
// clock, this gives the same answer every time, which lets a campaign repeat.
int64_t simulated_cost(const Kernel& kernel, std::span<const Memory> buffers,
                       std::span<const int64_t> symbols);

bool has_llvm();

// Only in any order can a floating reduction be vectorised, and only from LLVM 18 on.
enum class Reductions : uint8_t { in_order, in_any_order };

// Optimised machine code for this processor, through LLVM's ORC JIT. A kernel on much memory runs
// on LibTorch's threads.
std::unique_ptr<Code> compile_natively(std::span<const Kernel* const> kernels,
                                       Reductions reductions);

}  // namespace skew::compiler
