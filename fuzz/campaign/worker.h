// The children of a campaign, and what they tell it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/process/child.h"
#include "fuzz/campaign/case_source.h"
#include "fuzz/campaign/lanes.h"
#include "fuzz/triage/activity.h"
#include "fuzz/triage/investigate.h"

namespace skew {

// One case in this many also runs as native code.
inline constexpr uint64_t native_share = 128;

struct CaseReport {
  uint64_t number = 0;
  Outcome outcome;
  uint64_t screened = 0;
  std::vector<std::string> checked_by;
  std::vector<std::string> features;
  std::vector<std::string> operators;
  std::vector<DType> dtypes;
  std::vector<Steering::Encounter> encounters;
  double seconds_screening = 0;
  double seconds_generating = 0;
  Declined declined;      // What the worker has learnt since its last report.
  std::string case_text;  // Of a failure that its number would not give again.

  // Notes what the case exercises.
  void describe(const Generated& generated);
  // The worker and its parent each keep the lanes, and tell them the same.
  void teach(CaseSource& source) const;
  bool needs_answer() const {
    return is_finding(outcome.verdict) || outcome.verdict == Verdict::reference_crash;
  }
};
void to_json(Json& json, const CaseReport& report);
void from_json(const Json& json, CaseReport& report);

// A worker's targets, one for each back end.
class Examiner {
 public:
  Examiner(const Selection& selection, const Activity& activity);

  Target& target() const { return *targets_.front(); }
  // Sends the target's facts, and proves that it works.
  void introduce(const Channel& parent) const;
  // `key` decides whether the dearer back ends see the case too.
  void check(const Case& test, uint64_t key, CaseReport& report) const;

 private:
  const Activity& activity_;
  std::vector<std::unique_ptr<Target>> targets_;
};

struct Stop {
  Shared<bool> asked;    // No further case is begun.
  Shared<bool> settles;  // But the failures that have shown are still investigated.
  Shared<bool> urgent;   // A reduction is cut short too.
};

// When a worker should make way for a fresh one, so that a night's caches and leaks do not add up.
class Lifespan {
 public:
  // A target with a worker takes long to start, and replaces that when it has grown.
  Lifespan(const Selection& selection, uint64_t most_memory)
      : counts_cases_(!selection.descriptor().has_worker && !selection.uses_gpu()),
        most_memory_(most_memory) {}

  bool is_over(uint64_t cases_done);

 private:
  bool counts_cases_;
  uint64_t most_memory_;
  Clock::time_point measured_ = Clock::now();
};

struct Assignment {
  const Subject& subject;
  const CaseSource& source;
  uint64_t seed;
  uint64_t most_memory;
  const Stop& stop;
  const Activity& activity;
  const Shared<uint64_t>& current;  // The number of the case at hand.
  const SharedBytes& script;        // What libFuzzer made it from, or a guided case's text.
  uint64_t most_probes = 0;  // Cases that it may spend first on learning what the target declines.
  bool is_guided = false;    // By the coverage of its target's compiler.
};

// Sends the target's facts, and then a CaseReport for each of the queue's cases, each lane in
// order, until its lifespan is over. After a failure it waits for an answer: null to go on, or the
// known findings to investigate it first.
void work(const Assignment& assignment, CaseQueue queue, Channel& parent);

// Generates a case again, and investigates it. For a failure that the worker cannot be trusted
// with. `generate` is given the generator's `before_running`.
using Regenerate = std::function<Generated(const BeforeRunning&)>;
void investigate_afresh(const Assignment& assignment, const Regenerate& generate,
                        const std::vector<Finding>& known, Channel& parent);

}  // namespace skew
