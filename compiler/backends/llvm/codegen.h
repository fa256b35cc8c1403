// From the loop IR to LLVM IR.
#pragma once

#include <cstdint>
#include <string>

#include <llvm-c/Types.h>

#include "compiler/backends/backend.h"

namespace skew::compiler {

// Returns 1, or 0 if an index check failed.
using KernelFunction = int64_t (*)(const Memory* buffers, const int64_t* symbols);

// Adds a function of that type to the module.
void add_kernel(LLVMModuleRef module, const Kernel& kernel, const std::string& name);

}  // namespace skew::compiler
