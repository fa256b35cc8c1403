#include "fuzz/campaign/worker.h"

#include "fuzz/triage/checker.h"
#include "generator/features.h"
#include "graph/support/algorithm.h"
#include "graph/yaml/case_file.h"

namespace skew {

void to_json(Json& json, const CaseReport& report) {
  json = Json::array(
      {report.number, report.outcome, report.checked_by, report.features, report.operators});
}

void from_json(const Json& json, CaseReport& report) {
  report = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4)};
}

GeneratorOptions generator_options(const Selection& selection) {
  GeneratorOptions options;
  if (selection.is_builtin()) {
    options.options = compiler::option_choices();
  }
  return options;
}

void work(const Assignment& assignment, CaseQueue queue, const Activity& activity,
          const Shared<uint64_t>& current, Channel& parent) {
  const Subject& subject = assignment.subject;
  const GeneratorOptions options = generator_options(subject.selection);
  const auto targets = mapped(with_each_backend(subject.selection), subject.make);
  while (!queue.empty() && !assignment.stop.get()) {
    CaseReport report{.number = queue.take()};
    current.set(report.number);
    activity.enter(Phase::reference);
    const Generated generated = generate(assignment.seed, report.number, options);
    report.features = features_of(generated);
    report.operators = operator_names(generated.test.graph);
    sort_unique(report.operators);
    // By a hash, or the native cases would all fall to a few lanes.
    const size_t wanted = mix(report.number) % native_share == 0 ? targets.size() : 1;
    for (size_t i = 0; i < wanted && !is_finding(report.outcome.verdict); ++i) {
      Outcome outcome = activity.check(*targets[i], generated.test);
      report.checked_by.push_back(targets[i]->stage());
      if (outcome.verdict > report.outcome.verdict) {
        report.outcome = std::move(outcome);
      }
    }
    parent.send(report);
    if (is_finding(report.outcome.verdict) && !parent.receive()) {
      return;
    }
  }
}

void triage(const Assignment& assignment, uint64_t number, const std::vector<Finding>& known,
            const Activity& activity, Channel& parent) {
  GeneratorOptions options = generator_options(assignment.subject.selection);
  options.before_running = [&](const Case& so_far) { parent.send({{"case", to_yaml(so_far)}}); };
  activity.enter(Phase::reference);
  const Case failing = generate(assignment.seed, number, options).test;
  activity.enter(Phase::idle);
  options.before_running(failing);

  const auto send = [&](const Dossier& dossier) { parent.send({{"dossier", dossier}}); };
  const Investigation investigation =
      investigate(assignment.subject, failing, known,
                  {.on_confirmed = send, .should_stop = [&] { return assignment.stop.get(); }});
  if (investigation.dossier) {
    send(*investigation.dossier);
  }
  parent.send({{"outcome", investigation.outcome}});
}

void prove_sight(const Subject& subject) {
  const Case test = read_case(R"(
    format: 1
    inputs: {x: {size: [3], values: [1, 2, 3]}}
    graph: y = add(x, x)
    outputs: [y])");
  const std::unique_ptr<Target> target = subject.make(subject.selection);
  const Observations eager = target->run_eager(test);
  Observations compiled = target->run_compiled(test);
  const Outcome honest = judge(*target, test, eager, compiled);
  if (honest.verdict != Verdict::pass) {
    return;  // The campaign will make a finding of it.
  }
  compiled[0].outputs[0].bytes[0] ^= std::byte{1};
  if (judge(*target, test, eager, compiled).verdict != Verdict::value) {
    throw std::runtime_error("the oracle missed a difference that was planted to test it");
  }
}

}  // namespace skew
