// The one source of a generator's decisions: a seed, or bytes from a coverage-guided fuzzer.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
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

using Bytes = std::span<const uint8_t>;

// Any bytes are a script: a row of records, each a length in one byte and then that many bytes.
// The first record answers the questions about a case as a whole, and each further one those of a
// single step. So a change to one step leaves the answers of the others where they were.
std::vector<Bytes> records_of(Bytes script);

// A record begins with a seed, on which all its answers depend. Each further byte is a slot. A
// question's slot follows from its range, not from its turn, so a change to one byte changes one
// answer or two, and leaves the rest as they were even if other questions come between them.
inline constexpr size_t seed_bytes = 4;
// In a slot, this byte says yes to a question of chance, however small that is.
inline constexpr uint8_t insisting = 255;
using Slots = std::bitset<256>;

class Choices {
 public:
  explicit Choices(uint64_t seed) : state_(mix(seed)) {}
  explicit Choices(Bytes script);

  // A script sets the number of steps and the mix of operators itself, by the records that it has.
  bool is_scripted() const { return !records_.empty(); }
  // Turns to the next step's record. False if a script has no more.
  bool next_step();
  // Turns back to the first record.
  void end_steps() { current_ = 0; }
  // The places in that record which some answer has come from.
  const Slots& slots_read(size_t record) const { return records_[record].read; }

  // Further choices, whose use leaves these as they are.
  Choices aside() const { return Choices(~state_); }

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
  struct Record {
    Bytes bytes;
    uint64_t seed = 0;
    std::array<uint32_t, 64> times_asked{};  // By a question's hash.
    Slots read;
  };

  struct Answer {
    uint64_t word = 0;
    bool insists = false;
  };

  Answer answer(uint64_t question);

  uint64_t state_ = 0;
  std::vector<Record> records_;
  size_t current_ = 0;
};

}  // namespace skew
