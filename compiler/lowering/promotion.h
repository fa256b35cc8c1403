// The dtype in which operands meet.
#pragma once

#include <span>

#include "compiler/faults.h"
#include "compiler/ir/program.h"

namespace skew::compiler {

// The smallest dtype that holds both.
DType promoted(DType left, DType right);

// For tensors and Python numbers. A 0-d tensor counts only if it is of a higher category (bool,
// integer, floating, complex) than the tensors with dimensions, and a number likewise against both.
DType common_dtype(std::span<const Symbolic> operands, Faults faults = {});

// Whether a result of one dtype may be written in place to a tensor of the other.
bool can_cast(DType from, DType to);

}  // namespace skew::compiler
