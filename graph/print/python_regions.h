// The part of python.h that prints a graph's lines, with its regions as blocks and inner functions.
#pragma once

#include <string>

#include "graph/print/python.h"

namespace skew {

// The body of `program`, indented so many levels.
std::string python_body(const Case& test, Boundaries boundaries, size_t levels, bool returns_list);

// `torch.autocast`'s arguments.
std::string autocast_arguments(const Case& test, DType dtype);

}  // namespace skew
