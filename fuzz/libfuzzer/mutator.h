// Changes scripts (generator/choices.h) step by step, and not byte by byte.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "fuzz/libfuzzer/frontier.h"

namespace skew {

// Room for some sixty steps, of which the generator may reject many.
inline constexpr size_t longest_script = 4096;

Bytes bytes_of(std::string_view text);
uint64_t hash_of(Bytes bytes);

Script random_script(uint64_t seed);

class Mutator {
 public:
  // Learns which slots of each record the generator has read, so that changes fall where they
  // count.
  void observe(Bytes script, const Choices& spent);
  Frontier& frontier() { return frontier_; }

  // What libFuzzer runs next: a new program, or a mutant of the frontier's script or of this one.
  Script next(Bytes suggested, size_t most_bytes, uint64_t seed);
  // The results have `most_bytes` at most; steps that do not fit are left out.
  Script mutate(Bytes script, size_t most_bytes, uint64_t seed);
  // Some of the steps of `second` go between those of `first`, or replace its last ones.
  Script cross(Bytes first, Bytes second, size_t most_bytes, uint64_t seed);

  // Until then, libFuzzer is running the corpus that it was given.
  bool has_begun() const { return begun_; }

 private:
  void change_answers(Script& record, Choices& dice) const;

  // By a record's hash, the first 64 places; 0 if unknown. A collision only makes for a worse
  // guess.
  std::array<uint64_t, size_t{1} << 18U> slots_read_{};
  Frontier frontier_;
  bool begun_ = false;
};

// libFuzzer's hooks take no context, so a process has one.
Mutator& process_mutator();

}  // namespace skew
