#include "targets/script/cut.h"

#include <numeric>
#include <regex>
#include <set>

#include "base/algorithm.h"
#include "oracle/signature.h"

namespace skew {
namespace {

using Steps = std::vector<size_t>;

// The reducer of cases is quicker than halving for so few.
constexpr size_t most_steps_not_halved = 16;

// A wrong value may show first in a buffer or a gradient of the whole, and the other way round.
bool is_alike(const Outcome& piece, const Outcome& whole) {
  const auto is_of_values = [](const Outcome& outcome) {
    return is_finding(outcome.verdict) && outcome.focus.aspect == Focus::Aspect::values;
  };
  return is_of_values(whole) ? is_of_values(piece)
                             : piece.verdict == whole.verdict && piece.frame == whole.frame;
}

// python/skew/scripts/pieces.py names each result and operand for its step.
std::optional<size_t> step_named_in(const Outcome& outcome) {
  static const std::regex number(R"(step(\d+))");
  std::smatch found;
  return std::regex_search(outcome.name, found, number) ? std::optional(std::stoul(found[1]))
                                                        : std::nullopt;
}

class Cutter {
 public:
  Cutter(const TorchTarget& host, const UserScript& script, const ScriptVerdict& verdict,
         const std::function<bool()>& should_stop)
      : host_(host), script_(script), whole_(verdict), should_stop_(should_stop) {}

  Cut run(size_t enough) {
    const std::vector<Step> steps = list_steps();
    if (steps.size() <= enough) {
      return {steps.size()};
    }
    Steps all(steps.size());
    std::iota(all.begin(), all.end(), 0);
    Steps distinct;
    std::set<std::string> kinds;
    std::ranges::copy_if(all, std::back_inserter(distinct),
                         [&](size_t i) { return kinds.insert(steps[i].kind).second; });
    if (fails(distinct, true) && best_) {
      const std::optional<size_t> named = step_named_in(best_->outcome);
      if (!named || !fails({*named}, true)) {
        halve(distinct, true, 1);
      }
    }
    if (!best_ || kept_.size() > shortest_run) {
      best_.reset();
      halve(all, false, steps.size() <= most_steps_not_halved ? steps.size() : shortest_run);
    }
    if (!best_) {
      return {steps.size()};
    }
    return {steps.size(), best_, steps.at(step_named_in(best_->outcome).value_or(kept_.back()))};
  }

 private:
  RunSettings settings_for(Steps steps, bool apart) const {
    RunSettings settings = whole_.settings;
    settings.on_progress = nullptr;
    settings.offer_gpu = false;
    settings.piece = {whole_.deciding.function, whole_.outcome.call, std::move(steps), apart};
    return settings;
  }

  std::vector<Step> list_steps() const {
    ScriptRun run(host_.worker(), script_, settings_for({}, false));
    run.next_call();
    return run.ending().steps;
  }

  bool fails(const Steps& steps, bool apart) {
    if (should_stop_()) {
      return false;
    }
    ScriptVerdict verdict = check_script(host_, script_, settings_for(steps, apart));
    if (!is_alike(verdict.outcome, whole_.outcome)) {
      return false;
    }
    best_ = std::move(verdict);
    kept_ = steps;
    return true;
  }

  // The earlier half first, and last the one across the middle.
  void halve(Steps steps, bool apart, size_t shortest) {
    for (bool shrank = true; shrank && steps.size() > shortest;) {
      const size_t length = (steps.size() + 1) / 2;
      const size_t rest = steps.size() - length;
      Steps starts{0, rest};
      if (!apart && rest > 1) {
        starts.push_back(rest / 2);
      }
      shrank = std::ranges::any_of(starts, [&](size_t start) {
        const std::span half = std::span(steps).subspan(start, length);
        return fails({half.begin(), half.end()}, apart);
      });
      steps = shrank ? kept_ : steps;
    }
  }

  const TorchTarget& host_;
  const UserScript& script_;
  const ScriptVerdict& whole_;
  const std::function<bool()>& should_stop_;
  std::optional<ScriptVerdict> best_;
  Steps kept_;
};

}  // namespace

Cut cut_down(const TorchTarget& host, const UserScript& script, const ScriptVerdict& verdict,
             size_t enough, const std::function<bool()>& should_stop) {
  return Cutter(host, script, verdict, should_stop).run(enough);
}

}  // namespace skew
