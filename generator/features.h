// What a case exercises, for a campaign's statistics.
#pragma once

#include <string>
#include <vector>

#include "generator/generator.h"

namespace skew {

// Some of "sdpa", "fft", "as_strided", "unbacked", "mutation", "aliased_inputs", "pieces" and
// "real_data".
std::vector<std::string> features_of(const Generated& generated);

}  // namespace skew
