#include "fuzz/triage/reduce_holding.h"

#include <algorithm>
#include <deque>

namespace skew {

Case reduce_holding(const Case& failing, const InvestigationHooks& hooks,
                    const std::function<bool(const Case&)>& holds,
                    const std::function<Case(const Case&, const InvestigationHooks&)>& reduce) {
  constexpr size_t longest_trail = 31;
  std::deque<Case> trail;
  InvestigationHooks tracking = hooks;
  tracking.on_progress = [&](const Case& best) {
    trail.push_back(best);
    if (trail.size() > longest_trail) {
      trail.pop_front();
    }
    if (hooks.on_progress) {
      hooks.on_progress(best);
    }
  };
  Case reduced = reduce(failing, tracking);
  if (holds(reduced) || trail.empty()) {
    return reduced;
  }
  const auto lost = std::partition_point(trail.begin(), trail.end() - 1, holds);
  if (lost == trail.begin() && !holds(failing)) {
    return failing;
  }
  InvestigationHooks wary = hooks;
  wary.passes_controls = [&](const Case& test) {
    return hooks.passes_controls(test) && holds(test);
  };
  return reduce(lost == trail.begin() ? failing : *(lost - 1), wary);
}

}  // namespace skew
