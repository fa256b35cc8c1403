// Cases to and from YAML. Reading what was written gives an equal case.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "graph/case/case.h"

namespace skew {

// The latest. A case that needs nothing of it is written in format 1, which more versions can read.
inline constexpr int case_format = 2;

// These throw an InputError that starts with "file:line:column: ".
Case read_case(std::string_view text, const std::string& file_name = "case");
Case load_case(const std::filesystem::path& path);

// Whether it ends in .yaml or .yml, in capitals or not, and is not hidden.
bool is_named_as_case(const std::filesystem::path& path);

std::string to_yaml(const Case& test);

}  // namespace skew
