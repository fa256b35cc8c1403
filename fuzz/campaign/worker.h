// The children of a campaign, and what they tell it.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "fuzz/campaign/lanes.h"
#include "fuzz/process/child.h"
#include "fuzz/triage/activity.h"
#include "fuzz/triage/investigate.h"
#include "generator/generator.h"

namespace skew {

// One case in this many also runs as native code, which costs about as much as that many
// interpreted.
inline constexpr uint64_t native_share = 32;

// A worker sends one for each case, in order. After a failure it waits for any answer.
struct CaseReport {
  uint64_t number = 0;
  Outcome outcome;
  std::vector<std::string> checked_by;
  std::vector<std::string> features;
  std::vector<std::string> operators;
};
void to_json(Json& json, const CaseReport& report);
void from_json(const Json& json, CaseReport& report);

struct Assignment {
  const Subject& subject;
  uint64_t seed;
  const Shared<bool>& stop;
};

// Checks the queue's cases. `current` always holds the number of the one at hand.
void work(const Assignment& assignment, CaseQueue queue, const Activity& activity,
          const Shared<uint64_t>& current, Channel& parent);

// Generates the case again and investigates it. It sends {"case": text} for each node that the
// generator tries, {"dossier": ...} when it has one and again when it has a better one, and
// {"outcome": ...} last.
void triage(const Assignment& assignment, uint64_t number, const std::vector<Finding>& known,
            const Activity& activity, Channel& parent);

// Throws unless the target passes a trivial case, and the oracle catches a difference planted in
// it.
void prove_sight(const Subject& subject);

GeneratorOptions generator_options(const Selection& selection);

}  // namespace skew
