// Checks cases in a child process, so that a crash or a hang is a verdict like any other.
#pragma once

#include <optional>

#include "base/process/child.h"
#include "fuzz/triage/activity.h"
#include "oracle/oracle.h"
#include "targets/selection.h"

namespace skew {

class Checker {
 public:
  explicit Checker(Selection selection) : selection_(std::move(selection)) {}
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
  const Selection& selection() const { return selection_; }

 private:
  void serve(Channel& channel) const;
  Outcome outcome_of(const Ending& ending) const;
  // Nothing if the child died or hung; it is then still there to be asked how.
  std::optional<Json> ask(const Json& request);

  Selection selection_;
  Activity activity_;
  std::optional<Child> child_;
  std::optional<TargetFacts> facts_;
};

void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
void to_json(Json& json, const TargetFacts& facts);
void from_json(const Json& json, TargetFacts& facts);

}  // namespace skew
