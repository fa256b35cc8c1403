// Functions that become instructions in a kernel, and no calls.
#pragma once

#include <string_view>
#include <vector>

#include <llvm-c/Types.h>

#include "compiler/ir/opcode.h"

namespace skew::compiler {

// `types` are those that the intrinsic is overloaded on; by default, the first argument's.
LLVMValueRef call_intrinsic(LLVMBuilderRef builder, std::string_view name,
                            std::vector<LLVMValueRef> arguments,
                            std::vector<LLVMTypeRef> types = {});

// For what `is_approximated` admits.
LLVMValueRef write_approximation(LLVMBuilderRef builder, Opcode opcode, LLVMValueRef x);

}  // namespace skew::compiler
