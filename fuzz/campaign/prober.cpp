#include "fuzz/campaign/prober.h"

#include <utility>

namespace skew {

// What follows a check here is generating or auditing, which can crash as the reference does.
Outcome Prober::check(const Case& test) {
  const Clock::time_point start = Clock::now();
  Outcome outcome = assignment_.activity.check(target_, test, Rigour::hasty);
  assignment_.activity.enter(Phase::reference);
  ++checks_;
  seconds_ += seconds_since(start);
  return outcome;
}

bool Prober::may_go_on() const {
  return checks_ < assignment_.most_probes && !assignment_.stop.asked.get();
}

bool Prober::is_refused(const std::optional<Case>& test) {
  if (!test) {
    return false;
  }
  const Outcome outcome = check(*test);
  source_.declines().learn(*test, outcome, checker());
  return outcome.verdict == Verdict::refused;
}

void Prober::survey() {
  constexpr uint64_t whole_cases = 8;
  const uint64_t seed = ~assignment_.seed;
  assignment_.activity.enter(Phase::reference);
  bool lacks_something = false;
  for (uint64_t number = 0; number < whole_cases && !lacks_something && may_go_on(); ++number) {
    lacks_something = is_refused(source_.draw(seed, number).test);
  }
  for (const Menu::Entry* entry : source_.entries()) {
    if (lacks_something && may_go_on() && is_refused(source_.draw_step(seed, *entry)) &&
        may_go_on()) {
      is_refused(source_.draw_step(seed + 1, *entry));
    }
  }
  assignment_.activity.enter(Phase::idle);
}

Generated Prober::draw_vetted(uint64_t number) {
  constexpr uint64_t most_redraws = 3;
  for (uint64_t redraw = 0;; ++redraw) {
    Generated generated = source_.draw(assignment_.seed, number, nullptr, redraw);
    if (redraw == most_redraws || assignment_.stop.asked.get() ||
        source_.declines().vet(generated.test, checker())) {
      return generated;
    }
  }
}

void Prober::settle(const Case& test, CaseReport& report) {
  if (!assignment_.subject.selection.contract().lacks_operators) {
    return;
  }
  assignment_.activity.enter(Phase::reference);
  source_.declines().learn(test, report.outcome, checker());
  assignment_.activity.enter(Phase::idle);
  report.declined = source_.declines().take_news();
  report.screened += std::exchange(checks_, 0);
  report.seconds_screening += std::exchange(seconds_, 0);
}

}  // namespace skew
