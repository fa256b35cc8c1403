// What a campaign generates, as users can read and edit it. docs/generator.md is its manual.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "graph/case/language.h"

namespace skew {

// Each case draws which of these it may use.
enum class Feature : uint8_t {
  exact_data,       // Small integers and quarters, which many operators keep exact.
  non_finite,       // NaN and infinity are welcome.
  extreme_numbers,  // Python numbers at a dtype's limits.
  constants,        // Operands that the graph makes itself, and neutral numbers.
  other_floats,     // The usual floating dtype is not float32.
  mixed_dtypes,     // Operands of other dtypes than the usual one.
  complex_numbers,  // Complex operands wherever an operator may take them.
  empty_sizes,      // A size may be 0.
  low_ranks,        // Most inputs have one dimension or none.
  unit_sizes,       // Many sizes are 1, which compilers treat apart.
  equal_sizes,      // Most sizes are the same, so that confusing two dimensions gives no error.
  vector_sizes,     // Most sizes fill a vector at least once.
  large_sizes,      // For tiles and threads.
  odd_layouts,      // Permuted, channels-last, padded, expanded, overlapping and offset inputs.
  marked_dims,      // Static, dynamic and unbacked marks, on single dimensions or the whole case.
  changing_sizes,   // From call to call, as the next three.
  changing_layouts,
  changing_dtypes,
  scalar_arguments,
  invalid,     // One operator may get one thing wrong, and raise.
  parameters,  // Inputs that are parameters or globals.
  no_grad,
  gradients,
  options,  // Of the compiler.
  // A profile without these gives the cases that it gave before there were any.
  huge_sizes,
  control,
  state,
  training,
  caches,
  gpu,  // What users turn on there.
};
inline constexpr auto feature_names = names_of<Feature>(
    "feature", "exact_data", "non_finite", "extreme_numbers", "constants", "other_floats",
    "mixed_dtypes", "complex_numbers", "empty_sizes", "low_ranks", "unit_sizes", "equal_sizes",
    "vector_sizes", "large_sizes", "odd_layouts", "marked_dims", "changing_sizes",
    "changing_layouts", "changing_dtypes", "scalar_arguments", "invalid", "parameters", "no_grad",
    "gradients", "options", "huge_sizes", "control", "state", "training", "caches", "gpu");
inline constexpr size_t feature_count = feature_names.names.size();

constexpr Language language_for(Feature feature) {
  if (feature < Feature::control) {
    return Language::flat;
  }
  return feature == Feature::control ? Language::control : Language::python;
}

struct Profile {
  std::string name;
  std::string about;
  int64_t most_steps = 1;  // A step adds an operator or a motif, and what prepares it.
  std::map<std::string, double> groups;       // Weights. A group that is missing has none.
  std::map<std::string, double> operators;    // Factors on their weights; 0 rules one out.
  std::array<int, feature_count> features{};  // The percentage of cases that has each.
  std::map<std::string, double> shares;       // The percentage that come from each shipped profile.

  bool always_has(Feature feature) const { return features[static_cast<size_t>(feature)] == 100; }
  // What a target must take for all its cases to be what it says.
  Language language() const;
  // Equal for profiles that give the same cases.
  uint64_t fingerprint() const;
};

// The name of a shipped profile, or the path of a file. Throws an InputError.
Profile load_profile(const std::string& name_or_path);
// What the text leaves out is as in the default profile, but for its shares.
Profile read_profile(std::string_view text, const std::string& file_name);

std::vector<std::string> profile_names();
// A shipped profile's YAML. Throws an InputError.
std::string_view profile_text(std::string_view name);

}  // namespace skew
