#include "targets/script/script_reference.h"

#include <algorithm>
#include <utility>

#include "base/algorithm.h"
#include "graph/case/precision.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/structure.h"

namespace skew {
namespace {

// The audit holds each element as a Value, and follows some operators element by element.
constexpr int64_t most_audited_elements = 2'000'000;

// The worker's noise does not know which sums and products were exact.
void keep_exact(const Trust& trust, Slot::Part part, const std::vector<Snapshot>& plain,
                std::vector<Snapshot>& noisy) {
  for (size_t i = 0; i < std::min(plain.size(), noisy.size()); ++i) {
    if (trust.in({part, i}).exact && noisy[i].bytes.size() == plain[i].bytes.size()) {
      noisy[i].bytes = plain[i].bytes;
    }
  }
}

// From the order of a trace's case to that of the call's inputs.
std::vector<Trust::Part> by_slot(const Trust& trust, Slot::Part part, const Trace& trace,
                                 const Case& test, size_t slots) {
  std::vector<Trust::Part> parts(slots);
  for (const TracedInput& input : trace.inputs) {
    const auto found = std::ranges::find(test.inputs, input.name, &Input::name);
    if (input.slot >= 0 && found != test.inputs.end()) {
      parts.at(input.slot) = trust.in({part, static_cast<size_t>(found - test.inputs.begin())});
    }
  }
  return parts;
}

}  // namespace

std::optional<Failure> failure_in(const Sighting& sighting) {
  if (sighting.death || sighting.report.error.empty()) {
    return sighting.death;
  }
  return Failure{.message = to_text(sighting.report.error)};
}

ScriptReference::ScriptReference(ScriptRun& run, const ScriptCall& call, const Sighting& eager,
                                 const Sighting& compiled)
    : run_(run), eager_(eager), compiled_(compiled), names_(eager.outputs, call.inputs) {}

// A call can draw and yet leave the random state as it was. The float64 run tells of that.
bool ScriptReference::draws() {
  if (!draws_ && !eager_.drew) {
    Sighting precise = run_.eager(eager_.watch, Variant{Variant::Kind::float64});
    if (!precise.drew && !failure_in(precise)) {
      precise_ = comparable(std::move(precise));
      draws_ = false;
    }
  }
  if (!draws_) {
    draws_ = run_.eager(eager_.watch, Variant{Variant::Kind::draws}).drew;
  }
  return *draws_;
}

bool ScriptReference::differs_beyond_tolerance() const {
  const Observation& eager = eager_.report.observation;
  const Observation& compiled = compiled_.report.observation;
  return failure_in(eager_) || failure_in(compiled_) ||
         compare_structure(names_, eager, compiled) ||
         std::ranges::any_of(differing_slots(eager, compiled), [&](const Slot& slot) {
           return !unequal_elements(slot.in(eager), slot.in(compiled), false).empty();
         });
}

std::optional<Trust> ScriptReference::trust_in_trace(Tracing way, Draws draws) {
  const Trace trace = run_.trace(way, most_audited_elements);
  is_too_large_ = trace.obstacle.starts_with("inputs that are too large");
  const bool raises = !eager_.report.error.empty();
  if (trace.opaque || (!raises && trace.outputs.size() != eager_.traceable)) {
    return std::nullopt;
  }
  Case test;
  try {
    test = case_of({trace}, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
  test.calls.front().backward = !eager_.report.observation.gradients.empty();
  Trust trust = trust_in(test, draws);
  if (trust.audited->audit.error && !raises) {
    return std::nullopt;
  }
  const size_t slots = names_.inputs.size();
  trust.inputs = by_slot(trust, Slot::Part::input, trace, test, slots);
  trust.gradients = by_slot(trust, Slot::Part::gradient, trace, test, slots);
  is_traced_whole_ = trace.notes.empty();
  if (!is_traced_whole_) {
    // What passed through Python is a constant in the trace, whatever it came from.
    trust.jumps = true;
    for (auto* parts : {&trust.outputs, &trust.inputs, &trust.gradients}) {
      for (Trust::Part& part : *parts) {
        part.exact = false;
        part.open_cause =
            trust.otherwise.open_cause == random_numbers ? random_numbers : part.open_cause;
      }
    }
  }
  return trust;
}

const Trust& ScriptReference::trust() {
  if (trust_) {
    return *trust_;
  }
  const PythonError& error = compiled_.report.error;
  const bool raises = !eager_.report.error.empty();
  // No value can excuse the compiler's own failure.
  if (compiled_.death ||
      (!error.empty() && classify(error, raises).type != Failure::Class::raised)) {
    return trust_.emplace();
  }
  // Inductor's own generator can leave PyTorch's where eager's draws would.
  const bool same_source = run_.settings().eager_numbers || !compiled_.inductor;
  const bool shared =
      same_source && (raises || !error.empty() || eager_.random_state == compiled_.random_state);
  const Draws kind = shared ? Draws::shared : Draws::open;
  trust_ = trust_in_trace(Tracing::symbolic, kind);
  if (!trust_ && !is_too_large_) {
    trust_ = trust_in_trace(Tracing::decomposed, kind);
  }
  // NumPy's draws are in no trace.
  if (!shared && (eager_.drew_in_numpy || (!trust_ && differs_beyond_tolerance() && draws()))) {
    is_traced_whole_ = false;
    trust_ = Trust{.otherwise = {.open_cause = random_numbers}};
  }
  return trust_ ? *trust_ : trust_.emplace();
}

DType ScriptReference::coarsest_for(DType dtype) {
  if (!surveys_[0] && !surveys_[1]) {
    under_noise(Noise::jitter, 0);
  }
  const auto& audited = trust().audited;
  DType coarsest = audited ? coarsest_dtype(audited->single, dtype) : dtype;
  for (const std::optional<Survey>& survey : surveys_) {
    if (survey && significand_bits(survey->coarsest) < significand_bits(coarsest)) {
      coarsest = survey->coarsest;
    }
  }
  return coarsest;
}

bool ScriptReference::is_smooth(bool gradients) {
  const std::optional<Survey>& survey = surveys_.at(gradients ? 1 : 0);
  return Reference::is_smooth(gradients) ||
         (survey && !survey->jumps && (!gradients || !survey->kinks));
}

Observation ScriptReference::comparable(Sighting sighting, bool with_gradients) const {
  if (std::optional<Failure> failure = failure_in(sighting)) {
    return {.failure = std::move(failure)};
  }
  Observation seen = std::move(sighting.report.observation);
  const Observation& plain = eager_.report.observation;
  if (!eager_.report.error.empty()) {
    return seen;
  }
  if (sighting.outputs != eager_.outputs ||
      (with_gradients && seen.gradients.size() != plain.gradients.size())) {
    return {.failure = Failure{.message = "the call takes another path"}};
  }
  // A text that shows every digit of a loss must not make the tensors beside it look unstable.
  if (plain.facts == compiled_.report.observation.facts) {
    seen.facts = plain.facts;
  }
  return seen;
}

Observation ScriptReference::in_float64() {
  draws();
  std::optional<Observation> kept = std::exchange(precise_, std::nullopt);
  return kept ? std::move(*kept) : observe({Variant::Kind::float64});
}

std::optional<Observation> ScriptReference::under_noise(Noise noise, size_t trial) {
  using Kind = Variant::Kind;
  const Kind forward = noise == Noise::snap ? Kind::snap : Kind::jitter;
  const bool gradients = noise == Noise::differentiable;
  Sighting sighting =
      run_.eager(eager_.watch, Variant{gradients ? Kind::differentiable : forward, trial + 1});
  Survey latest = failure_in(sighting) ? Survey() : sighting.survey.value_or(Survey());
  std::optional<Survey>& survey = surveys_.at(gradients ? 1 : 0);
  latest.jumps = latest.jumps || (survey && survey->jumps);
  latest.kinks = latest.kinks || (survey && survey->kinks);
  survey = latest;
  Observation noisy = comparable(std::move(sighting), gradients);
  // Some code cannot run under a dispatch mode at all.
  if (noisy.failure && eager_.report.error.empty()) {
    noisy = observe({Kind::inputs, trial + 1});
  }
  keep_exact(trust(), Slot::Part::output, eager_.report.observation.outputs, noisy.outputs);
  keep_exact(trust(), Slot::Part::input, eager_.report.observation.inputs, noisy.inputs);
  return noisy;
}

}  // namespace skew
