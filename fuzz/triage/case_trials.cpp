#include "fuzz/triage/case_trials.h"

#include "targets/blame.h"

namespace skew {

CaseTrials::CaseTrials(Selection stage, const Target& host, const Case& failing,
                       const Outcome& outcome)
    : host_(host), stage_(std::move(stage)), target_(stage_.start({&host, scrutiny_for(outcome)})) {
  if (scrutiny_for(outcome) != Scrutiny::full &&
      check(*target_, failing).verdict != outcome.verdict) {
    target_ = stage_.start({&host});
  }
}

Trial CaseTrials::of(const Case& test, Trial::Depth depth) const {
  const auto check_it = [this](const Case& changed) {
    target_->prepare({&changed, 1});
    return check(*target_, changed, Rigour::hasty);
  };
  Trial trial = trial_of(test, check_it, &host_);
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
