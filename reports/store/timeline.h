// How many cases a campaign had checked at which time.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace skew {

// Unix time and cases, in order of time.
using Timeline = std::vector<std::pair<double, uint64_t>>;

double unix_time();

// It stays at a few hundred points, however long the campaign.
void extend(Timeline& timeline, double time, uint64_t cases);

// Of campaigns that ran side by side, or one after another.
Timeline sum_of(std::span<const Timeline> timelines);

}  // namespace skew
