// The operators that the compiler knows, a row each. A rule works out its results' dtypes and
// layouts by itself, and throws Unsupported for any argument that it does not cover or that eager
// rejects.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "compiler/lowering/site.h"

namespace skew::compiler {

enum class Treatment : uint8_t { loops, decomposed, view, library };
inline constexpr auto treatment_names =
    names_of<Treatment>("treatment", "loops", "decomposed", "view", "library");

struct Rule {
  std::string_view overloads;  // Full names, separated by spaces.
  Symbolics (*lower)(const Site& site);
  Treatment treatment = Treatment::loops;
};

// Null if there is none.
const Rule* rule_for(const Operator& op);
// The operators that have one, but for in-place twins.
std::vector<const Operator*> ruled_operators();

// Computes an in-place operator's twin, and assigns the result.
const Rule& in_place_rule();

std::span<const Rule> pointwise_rules();
std::span<const Rule> activation_rules();
std::span<const Rule> selection_rules();
std::span<const Rule> reduction_rules();
std::span<const Rule> view_rules();
std::span<const Rule> copy_rules();
std::span<const Rule> indexing_rules();
std::span<const Rule> write_rules();
std::span<const Rule> decomposition_rules();
std::span<const Rule> matmul_rules();
std::span<const Rule> library_rules();
std::span<const Rule> attention_rules();
std::span<const Rule> fft_rules();

}  // namespace skew::compiler
