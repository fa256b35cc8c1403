// What a whole check costs on each target, beside plain_loop.py and beside eager alone.
#include <memory>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "bench/suite/suite.h"
#include "generator/generator.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "targets/torch/torch_target.h"

namespace skew::bench {
namespace {

constexpr size_t warm_up_cases = 2;

std::vector<Verdict> check_all(TorchTarget& target, std::span<const Case> cases) {
  std::vector<Verdict> verdicts;
  while (!cases.empty()) {
    const std::span batch = cases.first(std::min(cases.size(), target.batch_size()));
    target.prepare(batch);
    for (const Case& test : batch) {
      verdicts.push_back(check(target, test).verdict);
    }
    cases = cases.subspan(batch.size());
  }
  return verdicts;
}

// The seed's first cases with 10 operators and 3 calls.
std::vector<Case> typical_cases(const Setup& setup) {
  std::vector<Case> cases;
  for (uint64_t number = 0; cases.size() < warm_up_cases + setup.cases; ++number) {
    Case test = generate(setup.seed, number).test;
    if (test.calls.size() == 3 && operator_names(test.graph).size() == 10) {
      cases.push_back(std::move(test));
    }
  }
  return cases;
}

void run_eagerly(const Case& test) {
  for (const Call& call : test.calls) {
    try {
      run_graph(test.graph, make_inputs(test, call));
    } catch (const ProgramError&) {
      continue;  // Some calls are meant to raise.
    }
  }
}

// Each measure returns the CPU-seconds of one case.
class Checks {
 public:
  explicit Checks(Setup setup) : setup_(std::move(setup)), all_(typical_cases(setup_)) {}

  double in_process(benchmark::State& state, const std::function<void(const Case&)>& run) const {
    return each(cpu_seconds_of(state, [&] { std::ranges::for_each(timed(), run); }));
  }

  // Like the plain loop, it gets a process of its own, warmed on the same few other cases.
  double in_worker(const std::string& name) {
    TorchTarget target({.target = name, .python = setup_.python});
    const TargetFacts facts = target.facts();
    check_all(target, std::span(all_).first(warm_up_cases));
    const double start = cpu_seconds();
    const std::vector<Verdict> verdicts = check_all(target, timed());
    const double seconds = cpu_seconds() - start;
    if (name == "inductor") {
      agree_on(verdicts, facts.vector_isa);
    }
    return each(seconds);
  }

  // Judging is left out of the loop's time, though it counts in skew's.
  double in_plain_loop() {
    const ScratchFolder scratch;
    const std::filesystem::path& folder = scratch.path();
    run_baseline(setup_, "plain_loop.py", all_, folder, {warm_up_cases, setup_.cases});
    TorchTarget target({.python = setup_.python});
    std::vector<Verdict> verdicts;
    for (const Case& test : timed()) {
      const Json calls = Json::parse(read_file(folder / formatted("calls_{}", verdicts.size())));
      const std::string bytes = read_file(folder / formatted("bytes_{}", verdicts.size()));
      const Observations compiled =
          target.interpret(test, mapped(calls, [&](const Json& call) {
                             return read_call_report(call, std::as_bytes(std::span(bytes)));
                           }));
      verdicts.push_back(judge(target, test, target.run_eager(test), compiled).verdict);
    }
    agree_on(verdicts, read_file(folder / "vector_isa"));
    return each(std::stod(read_file(folder / "seconds")));
  }

 private:
  std::span<const Case> timed() const { return std::span(all_).subspan(warm_up_cases); }
  double each(double seconds) const { return seconds / static_cast<double>(setup_.cases); }

  // The two runs of Inductor are comparable only if they did the same.
  void agree_on(const std::vector<Verdict>& verdicts, const std::string& vector_isa) {
    if (vector_isa == "INVALID_VEC_ISA") {
      throw std::runtime_error("Inductor's code is scalar");
    }
    if (!verdicts_.empty() && (verdicts != verdicts_ || vector_isa != vector_isa_)) {
      throw std::runtime_error("skew and the plain loop differ in a verdict or the vector ISA");
    }
    verdicts_ = verdicts;
    vector_isa_ = vector_isa;
  }

  Setup setup_;
  std::vector<Case> all_;
  std::vector<Verdict> verdicts_;
  std::string vector_isa_;
};

}  // namespace

void add_checks(const Setup& setup) {
  const auto checks = std::make_shared<Checks>(setup);
  add("check/eager_alone",
      [=](benchmark::State& state) { return checks->in_process(state, run_eagerly); });
  add("check/builtin", [=](benchmark::State& state) {
    BuiltinTarget target;
    return checks->in_process(state, [&](const Case& test) { check(target, test); });
  });
  add_once("check/meta", [=] { return checks->in_worker("meta"); });
  add_once("check/inductor", [=] { return checks->in_worker("inductor"); });
  add_once("check/plain_loop", [=] { return checks->in_plain_loop(); });
}

}  // namespace skew::bench
