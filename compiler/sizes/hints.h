// Example values for unbacked symbols, on which kernels can be tried out at compile time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/faults.h"
#include "compiler/sizes/size_context.h"

namespace skew::compiler {

// A value for each symbol, such that all the conditions hold; a backed symbol keeps its own. The
// search is bounded, and gives nothing if it has found none.
std::optional<std::vector<int64_t>> example_values(const SizeContext& sizes,
                                                   std::span<const Condition> conditions,
                                                   Faults faults = {});

}  // namespace skew::compiler
