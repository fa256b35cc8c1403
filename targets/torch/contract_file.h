// A contract as a backend's team writes it. docs/backends.md has the keys.
#pragma once

#include <string>
#include <string_view>

#include "targets/torch/rows.h"

namespace skew {

// What the text leaves out stays as in the row. Throws an InputError.
TorchRow with_contract(TorchRow row, std::string_view text, const std::string& file_name);

// For one of those in contracts/.
TorchRow with_shipped_contract(TorchRow row, std::string_view file_name);

}  // namespace skew
