#include "fuzz/libfuzzer/frontier.h"

#include <optional>

// The linker defines these around the counters that clang has added.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] const uint8_t __start___sancov_cntrs;
extern "C" [[gnu::weak]] const uint8_t __stop___sancov_cntrs;
// NOLINTEND(bugprone-reserved-identifier)

namespace skew {

void Frontier::note(Bytes script, std::span<const uint8_t> counters) {
  times_taken_.resize(counters.size());
  shortest_.resize(counters.size());
  std::shared_ptr<const Script> copy;
  for (size_t edge = 0; edge < counters.size(); ++edge) {
    if (counters[edge] == 0) {
      continue;
    }
    ++times_taken_[edge];
    // One that is just as short takes over too, so that what does not matter keeps changing.
    if (!script.empty() && (!shortest_[edge] || script.size() <= shortest_[edge]->size())) {
      copy = copy ? copy : std::make_shared<Script>(script.begin(), script.end());
      shortest_[edge] = copy;
    }
  }
}

Bytes Frontier::rarest() {
  std::optional<size_t> best;
  for (size_t edge = 0; edge < shortest_.size(); ++edge) {
    if (shortest_[edge] && (!best || times_taken_[edge] < times_taken_[*best])) {
      best = edge;
    }
  }
  if (!best) {
    return {};
  }
  ++times_taken_[*best];
  return *shortest_[*best];
}

std::span<const uint8_t> edge_counters() {
  return {&__start___sancov_cntrs, &__stop___sancov_cntrs};
}

}  // namespace skew
