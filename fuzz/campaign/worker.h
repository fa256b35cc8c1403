// The children of a campaign, and what they tell it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fuzz/campaign/lanes.h"
#include "fuzz/process/child.h"
#include "fuzz/triage/activity.h"
#include "fuzz/triage/investigate.h"

namespace skew {

// One case in this many also runs as native code.
inline constexpr uint64_t native_share = 32;

struct CaseReport {
  uint64_t number = 0;
  Outcome outcome;
  uint64_t screened = 0;
  std::vector<std::string> checked_by;
  std::vector<std::string> features;
  std::vector<std::string> operators;

  bool needs_answer() const {
    return is_finding(outcome.verdict) || outcome.verdict == Verdict::reference_crash;
  }
};
void to_json(Json& json, const CaseReport& report);
void from_json(const Json& json, CaseReport& report);

struct Assignment {
  const Subject& subject;
  uint64_t seed;
  const Shared<bool>& stop;
  const Activity& activity;
  const Shared<uint64_t>& current;  // The number of the case at hand.
};

// Sends the target's facts, and then a CaseReport for each of the queue's cases, each lane in
// order. After a failure it waits for an answer: null to go on, or the known findings to
// investigate it first.
void work(const Assignment& assignment, CaseQueue queue, Channel& parent);

// Generates a case again, and investigates it. For a failure that the worker cannot be trusted
// with.
void investigate_afresh(const Assignment& assignment, uint64_t number,
                        const std::vector<Finding>& known, Channel& parent);

}  // namespace skew
