// Messages between processes that hold tensors' bytes as they are: CBOR, escaped to make one line.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "oracle/observation.h"

namespace skew {

// Without a line end.
std::string packed(const nlohmann::json& message);
nlohmann::json unpacked(std::string_view line);

// Predictions are left out.
nlohmann::json to_message(const Observations& calls);
Observations observations_in(const nlohmann::json& message);

}  // namespace skew
