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
  Checker(const Checker&) = delete;
  Checker& operator=(const Checker&) = delete;
  ~Checker() { restart(); }

  // The child serves case after case, until it dies or `restart` ends it.
  Outcome check(const Case& test);
  // Starts the target if need be.
  const TargetFacts& facts();
  // Announces the cases that come next, for a target that checks them faster together.
  void prepare(const std::vector<Case>& upcoming);
  void restart();
  const Selection& selection() const { return subject_.selection; }

 private:
  void serve(Channel& channel) const;
  Outcome check_once(const Case& test);
  // Nothing if the child died or hung; it is then still there to be asked how.
  std::optional<Json> ask(const Json& request);

  Subject subject_;
  Activity activity_;
  std::optional<Child> child_;
  std::optional<TargetFacts> facts_;
};

void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
void to_json(Json& json, const TargetFacts& facts);
void from_json(const Json& json, TargetFacts& facts);

}  // namespace skew
