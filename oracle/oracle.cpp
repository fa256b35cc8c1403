#include "oracle/oracle.h"

#include <algorithm>

#include "base/algorithm.h"
#include "oracle/case_reference.h"
#include "oracle/contract.h"
#include "oracle/judge/call.h"
#include "oracle/judge/shared_draws.h"
#include "oracle/terms.h"

namespace skew {
namespace {

// The calls have returned, and what they returned may be wrong in a way that matters more.
bool may_hide_worse(Verdict verdict) {
  return !is_finding(verdict) || verdict >= Verdict::alias;
}

bool is_worse(Verdict next, Verdict so_far) {
  if (is_finding(next) && is_finding(so_far)) {
    return Contract().severity_of(next) > Contract().severity_of(so_far);
  }
  return next > so_far;
}

// What does not depend on random numbers comes first, since comparing the rest may cost a
// compilation.
Judgement judge_call_of(Target& target, const Case& test, size_t call, const Observation& eager,
                        const Observation& compiled, Rigour rigour) {
  const std::string of_call = test.calls.size() > 1 ? formatted(" in call {}", call + 1) : "";
  CaseReference open(target, test, call, Draws::open, rigour);
  Judgement first = judge_call(open, eager, compiled, of_call);
  if (!first.hangs_on_draws ||
      !drew_the_same(target, test, call, open.trust().audited->audit, compiled)) {
    return first;
  }
  CaseReference shared(target, test, call, Draws::shared, rigour);
  return judge_call(shared, eager, compiled, of_call);
}

Judgement judge_calls(Target& target, const Case& test, const Observations& eager,
                      const Observations& compiled, Rigour rigour) {
  Judgement result;
  std::vector<std::string> unchecked;
  std::vector<std::string> notes;
  const Contract contract = target.contract();
  for (size_t call = 0; call < test.calls.size() && may_hide_worse(result.outcome.verdict);
       ++call) {
    Judgement next =
        contract.is_narrow() || contract.precision
            ? judge_call_of(target, test, call, eager.at(call),
                            as_promised(contract, eager.at(call), compiled.at(call)), rigour)
            : judge_call_of(target, test, call, eager.at(call), compiled.at(call), rigour);
    append(unchecked, next.outcome.unchecked);
    append(notes, next.outcome.notes);
    result.hangs_on_draws = result.hangs_on_draws || next.hangs_on_draws;
    if (is_worse(next.outcome.verdict, result.outcome.verdict)) {
      result.outcome = std::move(next.outcome);
      result.outcome.call = call;
    }
  }
  const auto raises = [](const Observation& seen) { return seen.failure.has_value(); };
  if (result.outcome.verdict == Verdict::pass && std::ranges::all_of(eager, raises)) {
    unchecked.emplace_back("the results: every call raises, on both sides");
  }
  result.outcome.unchecked = std::move(unchecked);
  result.outcome.notes = std::move(notes);
  return result;
}

// The target's own generator has shown all that it can: errors, sizes, layouts and aliasing.
Outcome judge_with_eagers_generator(Target& target, Case test, const Observations& eager,
                                    Outcome first) {
  const Options options = target.randomness(test).for_eagers_generator;
  if (options.empty()) {
    return first;
  }
  test.options.insert(options.begin(), options.end());
  Outcome second = judge_calls(target, test, eager, target.run_variant(test), Rigour::full).outcome;
  if (second.verdict > Verdict::inconclusive && !is_finding(second.verdict)) {
    return first;
  }
  if (is_finding(first.verdict) && !is_worse(second.verdict, first.verdict)) {
    first.unchecked = std::move(second.unchecked);
    return first;
  }
  for (const auto& [name, value] : options) {
    second.notes.push_back(
        formatted("compiled with {}={}, so that both sides draw the same random numbers", name,
                  to_text(value)));
  }
  second.focus.options = options;
  return second;
}

std::optional<std::string> need_beyond(const Target& target, const Case& test) {
  if (const Language needed = language_of(test); needed > target.language()) {
    return needed == Language::control ? "branches and loops" : "Python state, modes or steps";
  }
  const Contract contract = target.contract();
  return contract.is_assumed ? std::nullopt : need_beyond(contract, test);
}

}  // namespace

Outcome judge(Target& target, const Case& test, const Observations& eager,
              const Observations& compiled, Rigour rigour) {
  auto [result, hangs_on_draws] = judge_calls(target, test, eager, compiled, rigour);
  if (hangs_on_draws &&
      (result.verdict == Verdict::inconclusive || result.verdict >= Verdict::alias)) {
    result = judge_with_eagers_generator(target, test, eager, std::move(result));
  }
  if (result.stage.empty()) {
    result.stage = target.stage();
  }
  return std::move(result);
}

Outcome check(Target& target, const Case& test, Rigour rigour) {
  if (const std::optional<std::string> need = need_beyond(target, test)) {
    const std::string why = "the target takes no " + *need;
    return {.verdict = Verdict::refused,
            .stage = target.stage(),
            .cause = why,
            .unchecked = {"the results: " + why}};
  }
  const Observations eager = target.run_eager(test);
  return judge(target, test, eager, target.run_compiled(test), rigour);
}

}  // namespace skew
