#include "reports/store/timeline.h"

#include <algorithm>
#include <chrono>
#include <cmath>

namespace skew {
namespace {

constexpr size_t most_points = 200;

// By a straight line between its points.
uint64_t cases_at(const Timeline& timeline, double time) {
  const auto next = std::ranges::upper_bound(timeline, time, {}, &Timeline::value_type::first);
  if (next == timeline.begin()) {
    return 0;
  }
  const auto [since, cases] = *(next - 1);
  if (next == timeline.end() || next->second < cases) {
    return cases;
  }
  const auto gain = static_cast<double>(next->second - cases);
  return cases + static_cast<uint64_t>(gain * (time - since) / (next->first - since));
}

}  // namespace

double unix_time() {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  return std::round(now.count() * 1000) / 1000;
}

// The point that goes is the one whose neighbours lie closest together.
void extend(Timeline& timeline, double time, uint64_t cases) {
  timeline.emplace_back(timeline.empty() ? time : std::max(time, timeline.back().first), cases);
  if (timeline.size() <= most_points) {
    return;
  }
  const auto gap_without = [](Timeline::iterator point) {
    return (point + 1)->first - (point - 1)->first;
  };
  auto idlest = timeline.begin() + 1;
  for (auto point = idlest; point + 1 != timeline.end(); ++point) {
    idlest = gap_without(point) < gap_without(idlest) ? point : idlest;
  }
  timeline.erase(idlest);
}

Timeline sum_of(std::span<const Timeline> timelines) {
  Timeline sum;
  std::vector<double> times;
  for (const Timeline& timeline : timelines) {
    for (const auto& point : timeline) {
      times.push_back(point.first);
    }
  }
  std::ranges::sort(times);
  for (const double time : times) {
    uint64_t cases = 0;
    for (const Timeline& timeline : timelines) {
      cases += cases_at(timeline, time);
    }
    extend(sum, time, cases);
  }
  return sum;
}

}  // namespace skew
