// The entries of Inductor's config that a case file may set to a truth value or a number.
#pragma once

#include <string>
#include <vector>

namespace skew {

// Those of PyTorch 2.10 and 2.14, without their prefix `inductor.`.
const std::vector<std::string>& inductor_switches();

}  // namespace skew
