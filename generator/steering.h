// What one lane of a campaign remembers of its earlier cases.
//
// An encounter is an operator meeting another's result, a layout or a dtype. Lanes cannot talk to
// each other, so they share out the encounters by hash, and each tries those of its own that it has
// not tried yet.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace skew {

class Steering {
 public:
  using Encounter = uint16_t;

  Steering(size_t lane, size_t lanes) : lane_(lane), lane_count_(lanes) {}

  // The encounter with this hash, if it is this lane's to try.
  std::optional<Encounter> wanted(uint64_t hash) const;
  // How often, in percent, a drawn operator is kept. One that was only in failing cases of late
  // would mostly show a known finding again.
  int trust_in(const std::string& op) const;

  void learn(std::span<const Encounter> tried, std::span<const std::string> operators, bool failed);

  // One line of text. `restore` throws an InputError for any other.
  std::string to_text() const;
  void restore(std::string_view text);

 private:
  // A lane has about a third as many encounters, so few share a place.
  static constexpr size_t places = 2048;

  size_t lane_;
  size_t lane_count_;
  std::bitset<places> tried_;
  std::map<std::string, int> failures_;  // By operator, since it was last in a case that passed.
};

}  // namespace skew
