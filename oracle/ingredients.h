// What is unusual in a case. The fewer of these a failure needs, the more people it hurts.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "graph/run/audit.h"

namespace skew {

enum class Ingredient : uint8_t {
  as_strided,
  non_finite,
  empty,
  rare_dtype,
  option,
  unbacked,
  aliased_inputs,
};
inline constexpr auto ingredient_names =
    names_of<Ingredient>("ingredient", "as_strided", "non_finite", "empty", "rare_dtype", "option",
                         "unbacked", "aliased_inputs");
using Ingredients = std::set<Ingredient>;

bool is_rare(DType dtype);

Ingredients ingredients_of(const Case& test, const Call& call, const Audit& audit);

// Those of all calls, by name and sorted. It runs the case on this process's LibTorch.
std::vector<std::string> ingredients_of(const Case& test);

}  // namespace skew
