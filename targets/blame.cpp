#include "targets/blame.h"

#include <algorithm>

#include "oracle/signature.h"

namespace skew {

using Suspects = std::vector<std::string>;

Scrutiny scrutiny_for(const Outcome& outcome) {
  const bool needs_kernels =
      outcome.verdict == Verdict::crash || outcome.verdict == Verdict::hang ||
      outcome.verdict == Verdict::missing_error || outcome.focus.aspect == Focus::Aspect::values;
  return needs_kernels ? Scrutiny::scalar : Scrutiny::layouts;
}

Blame blame_stage(const Selection& selection, const Outcome& outcome,
                  const std::function<Outcome(const Selection&)>& check_on) {
  Blame blame{selection, outcome};
  for (const std::string& name : selection.descriptor().earlier_stages) {
    Outcome found = check_on(selection.on(name));
    blame.ablation.emplace_back(name, found.verdict);
    if (selection.on(name).descriptor().is_witness) {
      // A witness that raises may only lack something, unless the target raises too.
      blame.is_witnessed = found.verdict == outcome.verdict ||
                           (is_finding(found.verdict) && symptom_is_signature(outcome) &&
                            outcome.verdict != Verdict::crash);
      if (blame.is_witnessed) {
        blame.outcome.stage = selection.on(name).start()->stage();
        break;
      }
    } else if (found.verdict == outcome.verdict &&
               normalised_message(found.cause) == normalised_message(outcome.cause)) {
      blame.cheapest = selection.on(name);
      blame.outcome = std::move(found);
      break;
    }
  }
  blame.ablation.emplace_back(selection.target, outcome.verdict);
  return blame;
}

Blame blame_stage(const Selection& selection, const Target& host, const Case& failing,
                  const Outcome& outcome) {
  return blame_stage(selection, outcome, [&](const Selection& stage) {
    return check(*stage.start({&host}), failing, Rigour::hasty);
  });
}

Case changed_by(Case test, const Options& changes) {
  for (const auto& [name, value] : changes) {
    test.options[name] = value;
  }
  std::erase_if(test.options, [](const auto& option) { return option.second == Value(); });
  return test;
}

bool is_cured(const Outcome& outcome) {
  return outcome.verdict == Verdict::pass || outcome.verdict == Verdict::inconclusive;
}

std::string changed_option_text(const std::string& name, const Value& value) {
  return value.is<None>() ? name + " at its default" : formatted("{}={}", name, to_text(value));
}

Suspects smallest_cure(const Suspects& suspects,
                       const std::function<bool(const Suspects&)>& cures) {
  constexpr size_t most_tried_singly = 12;
  if (suspects.empty() || !cures(suspects)) {
    for (size_t i = 0; suspects.size() > 1 && i < std::min(suspects.size(), most_tried_singly);
         ++i) {
      if (cures({suspects[i]})) {
        return {suspects[i]};
      }
    }
    return {};
  }
  Suspects needed = suspects;
  for (size_t length = (needed.size() + 1) / 2; needed.size() > 1; length = (length + 1) / 2) {
    for (size_t end = needed.size(); end > 0 && needed.size() > length;) {
      const size_t begin = end - std::min(end, length);
      Suspects rest = needed;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(begin),
                 rest.begin() + static_cast<std::ptrdiff_t>(end));
      if (cures(rest)) {
        needed = std::move(rest);
      }
      end = begin;
    }
    if (length == 1) {
      break;
    }
  }
  return needed;
}

}  // namespace skew
