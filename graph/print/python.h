// A case as Python source that needs only `torch`, written as a person would write it.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// Definitions only: `program`, a function of the graph's arguments; and `CALLS`, a list with a pair
// for each call: a function that makes fresh arguments, and whether grad mode is on.
std::string python_module(const Case& test);

// The parts of it.
std::string python_text(const Expr& expr);
std::string python_statement(const Node& node);
std::string python_inputs(const Case& test);

// The tensors that are passed to `program`, then the numbers.
std::vector<std::string> python_arguments(const Case& test);

}  // namespace skew
