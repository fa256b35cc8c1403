// What a guided campaign has reached of the compiler, and what it never has.
#pragma once

#include <string>

#include "reports/store/coverage.h"

namespace skew {

// One line.
std::string coverage_text(const std::string& name, const CompilerCoverage& coverage);
// A section of the page.
std::string coverage_html(const std::string& name, const CompilerCoverage& coverage);

}  // namespace skew
