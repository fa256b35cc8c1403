// From the loop IR to LLVM's.
#pragma once

#include <set>
#include <string>

#include <llvm-c/Types.h>

#include "compiler/backends/backend.h"

namespace skew::compiler {

// It does one of `shares` equal parts of the work, and returns 0 if an index check failed.
using KernelFunction = int64_t (*)(const Memory* buffers, const int64_t* symbols, int64_t share,
                                   int64_t shares);

// Those that are loaded from or stored to.
std::set<int64_t> buffers_of(const std::vector<Statement>& body);

// The outermost loop around the kernel's stores, whose steps are shared out. Without one there must
// be only one share.
const Loop* shared_loop(const Kernel& kernel);

// Adds a function of that type to the module.
void add_kernel(LLVMModuleRef module, const Kernel& kernel, const std::string& name,
                Reductions reductions);

}  // namespace skew::compiler
