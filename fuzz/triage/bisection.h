// Finds the stage, and then the pass, lowering or option, that a failure depends on.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "fuzz/triage/subject.h"
#include "oracle/oracle.h"
#include "targets/torch/torch_target.h"

namespace skew {

// A change to the compiler with which the program passes.
struct Cure {
  std::string kind;                // "lowering", "post-grad pass", "option"
  std::vector<std::string> names;  // All are needed together.
};

struct Bisection {
  std::vector<std::pair<std::string, Verdict>> stages;  // As they were tried.
  std::string stage;
  std::vector<Cure> cures;
};

// The fewest of `suspects` for which `cures` holds, or none. It assumes that a cure mostly stays
// one when more is added to it.
std::vector<std::string> smallest_cure(
    const std::vector<std::string>& suspects,
    const std::function<bool(const std::vector<std::string>&)>& cures);

// A case or a script.
struct TorchProgram {
  // An empty backend is the one that it fails on. None as an option's value restores the default.
  std::function<Outcome(const std::string& backend, const Options& changes)> check;
  Options options;  // Its own.
};

Bisection bisect_torch(const TorchTarget& target, const TorchProgram& program,
                       const Outcome& outcome);

// `subject` names the back end on which it fails.
Bisection bisect_builtin(const Subject& subject, const Case& test, const Outcome& outcome);

}  // namespace skew
