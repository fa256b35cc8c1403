// How a parser's target reports a broken property.
#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace skew {

inline void require(bool holds, std::string_view property, std::string_view evidence) {
  if (!holds) {
    std::cerr << "skew: this does not hold: " << property << '\n' << evidence << '\n';
    std::abort();
  }
}

}  // namespace skew
