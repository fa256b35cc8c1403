// The one source of a generator's decisions: a seed, or bytes from a coverage-guided fuzzer.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <vector>

namespace skew {

// SplitMix64's step. The standard library's distributions differ between vendors, so none is used.
constexpr uint64_t mix(uint64_t word) {
  word += 0x9e3779b97f4a7c15;
  word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27U)) * 0x94d049bb133111eb;
  return word ^ (word >> 31U);
}

// Zero is the plainest answer to every question, and is all that exhausted bytes give.
class Choices {
 public:
  explicit Choices(uint64_t seed) : state_(mix(seed)) {}
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  size_t below(size_t bound);
  // Both ends are included.
  int64_t between(int64_t lowest, int64_t highest);
  bool percent(int chance);
  std::vector<size_t> permutation(size_t count);

  template <typename Item>
  Item pick(std::initializer_list<Item> items) {
    return items.begin()[below(items.size())];
  }
  template <typename Items>
  const auto& pick_from(const Items& items) {
    return items[below(items.size())];
  }

 private:
  uint64_t state_ = 0;
  std::optional<std::span<const uint8_t>> bytes_;
};

}  // namespace skew
