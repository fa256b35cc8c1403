// Moving a case between PyTorch targets: down to the cheapest that shows its failure, and up from a
// cheap screen to full Inductor.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "oracle/oracle.h"
#include "targets/torch/torch_target.h"

namespace skew {

struct Blame {
  std::string stage;   // "dynamo", "aot-autograd", "decompositions", "inductor", or the target's.
  std::string target;  // The cheapest that still fails: reduce on TorchTarget(original, target).
  Outcome outcome;     // As that target fails, which is the symptom for the reducer to keep.
  std::vector<std::pair<std::string, Verdict>> ablation;  // Each target that was tried, in order.
};

// The least that can show such a failure.
Scrutiny scrutiny_for(const Outcome& outcome);

// Tries the stages that `target` is built on, in order, on its own worker.
Blame blame_stage(const TorchTarget& target, const Case& failing, const Outcome& outcome);

// The same for any program, which `check_on` checks on the backend that it is given.
Blame blame_stage(const TorchTarget& target, const Outcome& outcome,
                  const std::function<Outcome(const std::string&)>& check_on);

// Turns a wrong prediction that `meta` found into a case in which Inductor relies on it: the graph
// up to that result, which then feeds a consumer and as_strided. Nothing for any other outcome.
std::optional<Case> promoted_to_inductor(const Case& hit, const Outcome& outcome);

// The case with a piece boundary halfway, unless it has one; without any, `piecewise` splits
// nothing.
Case with_piece_boundary(Case test);

}  // namespace skew
