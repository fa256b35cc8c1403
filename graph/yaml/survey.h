// A quick count of a long YAML text. yaml-cpp needs seconds to reach the limit on items, and may
// hold a whole [...] or {...} in memory before it reports the first of them.
#pragma once

#include <string_view>

#include "graph/yaml/tally.h"

namespace skew {

// Throws a SyntaxError if the text, whose lines end in line feeds, passes a limit. It only counts:
// what the text means, and whether it is YAML at all, is for yaml-cpp to say.
void survey(std::string_view source, const YamlLimits& limits);

}  // namespace skew
