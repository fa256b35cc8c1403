// ATen's operators, read from the dispatcher's schemas and called boxed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "graph/ops/operator.h"

namespace skew {

std::vector<Operator> aten_overloads(std::string_view name);
std::vector<std::string> aten_operator_names();

}  // namespace skew
