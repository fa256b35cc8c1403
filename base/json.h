// JSON as skew writes it: keys in the order given, and no failure on text that is not UTF-8.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace skew {

using Json = nlohmann::ordered_json;

inline std::string to_line(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

inline std::string to_document(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

// Each stored file says which version of its format it has.
inline void require_format(const Json& json, int format) {
  if (json.at("format") != format) {
    throw InputError(
        formatted("this skew reads format {}, not {}", format, json.at("format").dump()));
  }
}

template <typename Member>
void read_if_there(const Json& json, const char* key, Member& member) {
  if (json.contains(key)) {
    json.at(key).get_to(member);
  }
}

}  // namespace skew
