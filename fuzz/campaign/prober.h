// The checks that a worker makes only to learn what its target declines. None is a case of the
// campaign; they count as screened.
#pragma once

#include "fuzz/campaign/worker.h"

namespace skew {

class Prober {
 public:
  Prober(const Assignment& assignment, CaseSource& source, Target& target)
      : assignment_(assignment), source_(source), target_(target) {}

  // If a few whole cases show the target to lack something, each operator is tried alone.
  void survey();
  // The case for that number, or another if the target declines one of its nodes.
  Generated draw_vetted(uint64_t number);
  // Learns from the report's outcome, and adds all that has been learnt and spent since the last.
  void settle(const Case& test, CaseReport& report);

  double seconds() const { return seconds_; }

 private:
  Outcome check(const Case& test);
  Declines::Check checker() { return std::bind_front(&Prober::check, this); }
  bool may_go_on() const;
  bool is_refused(const std::optional<Case>& test);

  const Assignment& assignment_;
  CaseSource& source_;
  Target& target_;
  uint64_t checks_ = 0;
  double seconds_ = 0;
};

}  // namespace skew
