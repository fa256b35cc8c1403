// The versions that results are stamped with.
#pragma once

#include <map>
#include <string>

#include "oracle/target.h"

namespace skew {

std::string skew_version();

std::map<std::string, std::string> versions_of(const TargetFacts& facts);

}  // namespace skew
