#include "fuzz/triage/activity.h"

namespace skew {
namespace {

// Announces each run of a target.
class Watched : public Target {
 public:
  Watched(Target& target, const Activity& activity) : target_(target), activity_(activity) {}

  std::string stage() const override { return target_.stage(); }
  Language language() const override { return target_.language(); }
  Contract contract() const override { return target_.contract(); }
  Randomness randomness(const Case& test) const override { return target_.randomness(test); }

  Observations run_eager(const Case& test) override {
    activity_.enter(Phase::reference);
    return target_.run_eager(test);
  }

  Observations run_compiled(const Case& test) override {
    activity_.enter(Phase::compiled);
    Observations seen = target_.run_compiled(test);
    activity_.enter(Phase::reference);
    return seen;
  }

 private:
  Target& target_;
  const Activity& activity_;
};

}  // namespace

Outcome Activity::check(Target& target, const Case& test, Rigour rigour) const {
  Watched watched(target, *this);
  Outcome outcome = skew::check(watched, test, rigour);
  enter(Phase::idle);
  return outcome;
}

}  // namespace skew
