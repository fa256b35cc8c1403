#include "targets/script/outline.h"

#include <algorithm>

#include "graph/case/edit.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/structure.h"

namespace skew {
namespace {

// The audit holds each element as a Value, and follows some operators element by element.
constexpr int64_t most_audited_elements = 2'000'000;

// How far a call's results can be trusted. The defaults are for one that cannot be audited.
struct Trust {
  std::vector<Quality> outputs;
  std::vector<Quality> inputs;
  bool has_unspecified = false;
  bool jumps = true;
  bool counts = false;               // Values decide a size.
  std::optional<std::string> doubt;  // Why no difference is to be believed.
};

// The audit of cases, on a trace of this one call.
bool audit_trace(const Trace& trace, const Sighting& eager, Trust& trust) {
  Case test;
  try {
    test = case_of({trace}, {});
  } catch (const InputError&) {
    return false;
  }
  const CallAudit audit = audit_call(test, test.calls.front());
  const bool raises = !eager.report.error.empty();
  if (trace.opaque || (audit.error && !raises) ||
      (!raises && trace.outputs.size() != trust.outputs.size())) {
    return false;
  }
  trust.has_unspecified = contains(audit.nodes, Quality::unspecified);
  const auto any_node = [&](bool Traits::* trait) {
    return std::ranges::any_of(test.graph.nodes,
                               [&](const Node& node) { return node.op->traits.*trait; });
  };
  trust.jumps = any_node(&Traits::discontinuous) || !trace.notes.empty();
  trust.counts = any_node(&Traits::data_dependent);
  if (audit.undefined) {
    trust.doubt = "undefined behaviour: " + *audit.undefined;
  } else if (trust.has_unspecified && !trace.notes.empty() && !eager.drew.empty()) {
    trust.doubt = "random numbers, which cannot be followed through " + trace.notes.front();
  }
  // What passed through Python is a constant in the trace, however it was rounded.
  const auto quality_of = [&](const std::string& name) {
    const bool known = audit.audit.scope().contains(name);
    const Quality quality = known ? audit.audit.quality_of(name) : Quality::rounded;
    return trace.notes.empty() ? quality : std::max(quality, Quality::rounded);
  };
  if (!raises) {
    trust.outputs = mapped(trace.outputs, quality_of);
  }
  for (const TracedInput& input : trace.inputs) {
    if (input.slot >= 0) {
      trust.inputs.at(input.slot) = quality_of(input.name);
    }
  }
  return true;
}

Trust trust_in(ScriptRun& run, const Sighting& eager, Trust trust) {
  const bool audited =
      audit_trace(run.trace(Tracing::symbolic, most_audited_elements), eager, trust) ||
      audit_trace(run.trace(Tracing::decomposed, most_audited_elements), eager, trust);
  if (contains(eager.drew, "numpy") || (!audited && !eager.drew.empty())) {
    trust.doubt = "random numbers, in a call that is too large or too opaque to follow them";
  }
  return trust;
}

Case outline_of(const ScriptCall& call, const Sighting& eager, const Trust& trust) {
  Case outline{.calls = {{.backward = !eager.report.observation.gradients.empty()}}};
  NameSet taken;
  const auto add = [&](std::string_view op, const Expr& operand, std::string result) {
    while (!taken.insert(result).second) {
      result += '\'';
    }
    outline.graph.nodes.push_back(make_node(operator_named(op), {operand}));
    outline.graph.nodes.back().results = {result};
    return Expr::named(result);
  };
  taken.insert(call.inputs.begin(), call.inputs.end());
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    outline.inputs.push_back({.name = call.inputs[i], .spec = {.data = {.fill = Fill::ones}}});
    if (trust.inputs[i] != Quality::exact && contains(eager.watch.written, i)) {
      add(trust.inputs[i] == Quality::rounded ? "exp_" : "uniform_", Expr::named(call.inputs[i]),
          formatted("(write {})", i));
    }
  }
  const Expr one = add("ones", Expr::list(Exprs{1}), "(one)");
  constexpr std::array<std::string_view, 3> by_quality{"clone", "exp", "rand_like"};
  for (size_t i = 0; i < eager.outputs.size(); ++i) {
    outline.graph.outputs.push_back(
        add(by_quality[static_cast<size_t>(trust.outputs[i])], one, eager.outputs[i]).name());
  }
  const Expr rounded = add("exp", one, "(rounded)");
  for (const auto& [needed, op] : {std::pair(trust.jumps, "floor"),
                                   {trust.counts, "nonzero"},
                                   {trust.has_unspecified, "rand_like"}}) {
    if (needed) {
      add(op, rounded, formatted("({})", op));
    }
  }
  return outline;
}

Observation observation_of(Sighting sighting) {
  if (sighting.death) {
    return {.failure = std::move(sighting.death)};
  }
  if (!sighting.report.error.empty()) {
    return {.failure = Failure{.message = to_text(sighting.report.error)}};
  }
  return std::move(sighting.report.observation);
}

// Answers for the outline's variants with those of the real call.
class HaltedCall : public Target {
 public:
  HaltedCall(ScriptRun& run, const Sighting& eager, const Trust& trust, std::string stage)
      : run_(run), eager_(eager), trust_(trust), stage_(std::move(stage)) {}

  std::string stage() const override { return stage_; }

  Observations run_compiled(const Case& /*test*/) override {
    throw std::logic_error("a script's call is compiled only once");
  }

  // The outline's seed is 0, and the oracle gives each noisy variant another.
  Observations run_eager(const Case& variant) override {
    if (variant.seed == 0) {
      return {observe({"float64"})};
    }
    const char* kind = variant.seed % 4 == 0 ? "snap" : "jitter";
    Observation noisy =
        observe({variant.calls[0].backward ? "differentiable" : kind, variant.seed});
    // Some code cannot run under a dispatch mode at all.
    if (noisy.failure && eager_.report.error.empty()) {
      noisy = observe({"inputs", variant.seed});
    }
    keep_exact(trust_.outputs, eager_.report.observation.outputs, noisy.outputs);
    keep_exact(trust_.inputs, eager_.report.observation.inputs, noisy.inputs);
    return {noisy};
  }

 private:
  Observation observe(const Variant& variant) {
    Observation seen = observation_of(run_.eager(eager_.watch, variant));
    const Observation& plain = eager_.report.observation;
    if (!seen.failure && eager_.report.error.empty() &&
        (seen.outputs.size() != plain.outputs.size() ||
         seen.gradients.size() != plain.gradients.size())) {
      seen.failure = Failure{.message = "the call takes another path"};
    }
    return seen;
  }

  // The worker's noise does not know which sums and products were exact.
  static void keep_exact(const std::vector<Quality>& qualities, const std::vector<Snapshot>& plain,
                         std::vector<Snapshot>& noisy) {
    for (size_t i = 0; i < std::min(plain.size(), noisy.size()); ++i) {
      if (qualities[i] == Quality::exact && noisy[i].bytes.size() == plain[i].bytes.size()) {
        noisy[i].bytes = plain[i].bytes;
      }
    }
  }

  ScriptRun& run_;
  const Sighting& eager_;
  const Trust& trust_;
  std::string stage_;
};

Outcome compare(ScriptRun& run, const ScriptCall& call, const Sighting& eager,
                const Observation& compiled, const std::string& stage) {
  const Observation expected = observation_of(eager);
  Trust trust{.outputs = std::vector(eager.outputs.size(), Quality::rounded),
              .inputs = std::vector(call.inputs.size(), Quality::rounded)};
  // No value can excuse the compiler's own failure.
  const bool values_matter =
      !compiled.failure || (compiled.failure->type == Failure::Class::raised && !expected.failure);
  if (values_matter && (compare_structure(outline_of(call, eager, trust), expected, compiled) ||
                        !differing_slots(expected, compiled).empty())) {
    trust = trust_in(run, eager, trust);
  }
  HaltedCall target(run, eager, trust, stage);
  Outcome outcome = judge(target, outline_of(call, eager, trust), {expected}, {compiled});
  if (is_finding(outcome.verdict) && outcome.verdict != Verdict::dtype && trust.doubt) {
    return {.verdict = Verdict::inconclusive, .cause = *trust.doubt};
  }
  return outcome;
}

}  // namespace

JudgedCall judge_script_call(ScriptRun& run, const ScriptCall& call, const std::string& stage) {
  Sighting eager = run.eager({});
  if (eager.death) {
    return {{.verdict = Verdict::reference_crash, .cause = eager.death->message}};
  }
  const bool raises = !eager.report.error.empty();
  Sighting compiled = run.compiled(eager.watch);
  JudgedCall judged{.eager_error = raises ? to_text(eager.report.error) : "",
                    .graphs = compiled.report.graphs};
  if (eager.in_backward) {
    judged.outcome = {.verdict = Verdict::inconclusive,
                      .cause = "autograd rejects it: " + judged.eager_error};
    return judged;
  }
  if (!raises && compiled.watch.written.size() > eager.watch.written.size()) {
    eager = run.eager(compiled.watch);
  }
  const PythonError error = compiled.report.error;
  const Observation seen = error.empty() ? observation_of(std::move(compiled))
                                         : Observation{.failure = classify(error, raises)};
  judged.outcome = compare(run, call, eager, seen, stage);
  if (judged.outcome.verdict == Verdict::pass && eager.unobserved > 0) {
    judged.outcome = {
        .verdict = Verdict::skipped,
        .cause = "it returns a tensor that is sparse, quantised or otherwise not plain"};
  }
  return judged;
}

}  // namespace skew
