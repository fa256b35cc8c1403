// What a child is doing, where its parent can see it: for blaming a crash, and for noticing a hang.
#pragma once

#include <cstdint>

#include "base/process/child.h"
#include "base/process/shared.h"
#include "oracle/oracle.h"

namespace skew {

// Whose fault it is if the child dies now.
enum class Phase : uint8_t { idle, reference, compiled };

class Activity {
 public:
  void enter(Phase phase) const {
    since_.set(Clock::now().time_since_epoch().count());
    phase_.set(phase);
  }

  Phase phase() const { return phase_.get(); }

  // Each phase has the time limit to itself, or a slow reference could pass for a hang.
  bool is_overdue(double limit_seconds) const {
    return phase() != Phase::idle &&
           seconds_since(Clock::time_point(Clock::duration(since_.get()))) > limit_seconds;
  }

  // The oracle's `check`. Each of its reruns, which may be a thousand, is a phase of the reference.
  Outcome check(Target& target, const Case& test, Rigour rigour = Rigour::full) const;

 private:
  Shared<Phase> phase_;
  Shared<Clock::rep> since_;
};

}  // namespace skew
