#include "fuzz/triage/case_trials.h"

#include "oracle/signature.h"
#include "targets/blame.h"

namespace skew {

std::function<Outcome(const Case&)> checking_on(Target& target, Rigour rigour) {
  return [&target, rigour](const Case& test) {
    target.prepare({&test, 1});
    return check(target, test, rigour);
  };
}

std::unique_ptr<Target> quickest_target(const Selection& selection, const Target& host,
                                        const Case& failing, const Outcome& outcome) {
  const Scrutiny least = scrutiny_for(outcome);
  if (selection.descriptor().builds_kernels &&
      (least != Scrutiny::scalar || !selection.uses_gpu())) {
    std::unique_ptr<Target> quick = selection.start({&host, least});
    if (symptom_of(checking_on(*quick)(failing)) == symptom_of(outcome)) {
      return quick;
    }
  }
  return selection.start({&host});
}

CaseTrials::CaseTrials(Selection stage, const Target& host, const Case& failing,
                       const Outcome& outcome)
    : host_(host),
      stage_(std::move(stage)),
      target_(quickest_target(stage_, host, failing, outcome)) {}

Trial CaseTrials::of(const Case& test, Trial::Depth depth) const {
  Trial trial = trial_of(test, checking_on(*target_), &host_);
  trial.depth = depth;
  return trial;
}

Trial trial_of(const Case& test, const std::function<Outcome(const Case&)>& check,
               const Target* host) {
  return {
      .check = [&test, check](const Options& changes) { return check(changed_by(test, changes)); },
      .options = test.options,
      .host = host,
      .test = &test};
}

}  // namespace skew
