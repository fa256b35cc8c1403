// Changing a case file that a person may have written, without losing what they wrote.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// The text with another `expect` section, which keeps its comments; all else stays as it is.
// Nothing if the file is laid out so that this cannot be done line by line.
std::optional<std::string> with_expectations(std::string_view text,
                                             const std::vector<Expectation>& expectations);

// All that may be a comment in it, a line each.
std::string comments_in(std::string_view text);

}  // namespace skew
