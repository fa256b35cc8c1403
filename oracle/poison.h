// Makes it show when an eager kernel reads memory that nothing has written.
#pragma once

#include <cstdint>
#include <optional>

namespace skew {

// For a scope, glibc fills the memory that it hands out with one byte. Other allocators, and a
// GPU's, take no notice.
class Poison {
 public:
  static constexpr uint8_t not_a_number = 0xff;  // In every floating dtype.

  explicit Poison(uint8_t fill);
  Poison(const Poison&) = delete;
  Poison& operator=(const Poison&) = delete;
  ~Poison();

  // For a target that runs eager in another process.
  static std::optional<uint8_t> fill();

 private:
  std::optional<uint8_t> outer_;
};

}  // namespace skew
