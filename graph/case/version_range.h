// The PyTorch versions that an expectation holds for.
#pragma once

#include <string_view>

namespace skew {

// `range` is a comma-separated list of bounds such as ">=2.10, <2.12"; a bare version means "==".
// A bound compares only the parts that it names, so "<=2.11" admits 2.11.1. An empty range admits
// all. Throws an InputError for a malformed one.
bool version_in_range(std::string_view version, std::string_view range);

}  // namespace skew
