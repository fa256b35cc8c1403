// `--option NAME=VALUE`.
#pragma once

#include <string>

#include "graph/case/case.h"

namespace skew {

// The value is a truth value or a number if it reads as one, and else text, which may be in double
// quotes. Throws an InputError if it is malformed, or a bad one of skew's own.
void add_option(const std::string& assignment, Options& options);

}  // namespace skew
