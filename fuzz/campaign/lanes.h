// How a campaign's cases are shared out. Case n belongs to lane n % lane_count, and shards and jobs
// own whole lanes, so the same cases are checked however the work is divided or interrupted.
#pragma once

#include <cstdint>
#include <optional>
#include <queue>
#include <span>
#include <vector>

namespace skew {

// Stored campaigns depend on this number.
inline constexpr size_t lane_count = 256;

struct Shard {
  size_t index = 0;
  size_t count = 1;
};

// The cases that are left to one job of one shard, lowest number first.
class CaseQueue {
 public:
  // `done` counts the cases that each lane has finished.
  CaseQueue(std::span<const uint64_t> done, Shard shard, Shard job, std::optional<uint64_t> limit)
      : limit_(limit) {
    for (size_t lane = shard.index + (job.index * shard.count); lane < lane_count;
         lane += shard.count * job.count) {
      upcoming_.push((done[lane] * lane_count) + lane);
    }
  }

  bool empty() const { return upcoming_.empty() || (limit_ && upcoming_.top() >= *limit_); }

  uint64_t next() const { return upcoming_.top(); }

  uint64_t take() {
    const uint64_t number = upcoming_.top();
    upcoming_.pop();
    upcoming_.push(number + lane_count);
    return number;
  }

 private:
  std::priority_queue<uint64_t, std::vector<uint64_t>, std::greater<>> upcoming_;
  std::optional<uint64_t> limit_;
};

}  // namespace skew
