// Checks cases in a child process, so that a crash or a hang is a verdict like any other.
#pragma once

#include <optional>

#include "fuzz/process/child.h"
#include "fuzz/triage/activity.h"
#include "fuzz/triage/subject.h"
#include "oracle/oracle.h"

namespace skew {

class Checker {
 public:
  explicit Checker(Subject subject) : subject_(std::move(subject)) {}

  // The child serves case after case, until it dies or `restart` ends it.
  Outcome check(const Case& test);
  void restart() { child_.reset(); }
  const Selection& selection() const { return subject_.selection; }

 private:
  void serve(Channel& channel) const;

  Subject subject_;
  Activity activity_;
  std::optional<Child> child_;
};

void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);

}  // namespace skew
