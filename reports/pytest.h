// A case as a test that can be pasted into a PyTorch-style suite.
#pragma once

#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// A unittest class with one method, which holds all that it needs but its imports. It compares
// values and errors; and aliasing, strides or `requires_grad` if one of `failures` is about those.
std::string pytest_text(const Case& test, std::string_view name, const std::string& target,
                        const std::vector<Verdict>& failures);

}  // namespace skew
