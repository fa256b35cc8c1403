// JSON as skew writes it: keys in the order given, and no failure on text that is not UTF-8.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace skew {

using Json = nlohmann::ordered_json;

inline std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline std::string to_document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace skew
