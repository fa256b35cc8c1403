// Tables that give each value of an enumeration the name that users read and type.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text.h"

namespace skew {

// The names stand in the order of the enumerators, which count from zero.
template <typename Enum, size_t Count>
struct Names {
  std::string_view what;
  std::array<std::string_view, Count> names;

  constexpr std::string_view operator[](Enum value) const {
    return names[static_cast<size_t>(value)];
  }

  constexpr std::optional<Enum> find(std::string_view name) const {
    for (size_t i = 0; i < Count; ++i) {
      if (names[i] == name) {
        return static_cast<Enum>(i);
      }
    }
    return std::nullopt;
  }

  // Throws an InputError that suggests the nearest name.
  Enum parse(std::string_view name) const {
    if (const std::optional<Enum> value = find(name)) {
      return *value;
    }
    throw InputError(unknown_name(what, name, all()));
  }

  std::vector<std::string> all() const { return {names.begin(), names.end()}; }
};

template <typename Enum, typename... Name>
constexpr Names<Enum, sizeof...(Name)> names_of(std::string_view what, Name... names) {
  return {what, {names...}};
}

}  // namespace skew
