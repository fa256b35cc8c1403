// `skew_bench`: every benchmark for the CPU, and then each ratio beside its goal. It exits 1 if one
// is missed. Google Benchmark's flags apply, such as --benchmark_filter=check/.
#include <cmath>
#include <cstdio>
#include <iostream>
#include <map>
#include <optional>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "bench/suite/suite.h"
#include "graph/torch/settings.h"
#include "targets/torch/torch_target.h"

namespace skew::bench {
namespace {

enum class Held : uint8_t { ratio_at_least, ratio_at_most, excess_at_most, not_at_all };

// Sets one cost against another. Each is the geometric mean of the benchmarks below its name.
struct Goal {
  const char* what;
  const char* first;
  const char* second;
  Held held = Held::not_at_all;
  double bound = 0;
};

// "Near-linear": ten times the size may double the cost of a node at most.
constexpr auto goals = std::to_array<Goal>({
    {"Checks on `builtin`, times the plain loop's", "check/plain_loop", "check/builtin",
     Held::ratio_at_least, 1000},
    {"Checks on `builtin`, as a share of eager runs", "check/eager_alone", "check/builtin"},
    {"Checks on `inductor`, times the plain loop's", "check/plain_loop", "check/inductor",
     Held::ratio_at_least, 4},
    {"Checks on `meta`, times the plain loop's", "check/plain_loop", "check/meta",
     Held::ratio_at_least, 60},
    {"Inductor's compile time, times LLVM's", "compile/inductor", "compile/builtin",
     Held::ratio_at_least, 25},
    {"Speed on 1 thread, times eager's", "run/eager/1", "run/builtin/1", Held::ratio_at_least, 1.5},
    {"Speed on 2 threads, times eager's", "run/eager/2", "run/builtin/2", Held::ratio_at_least,
     1.5},
    {"Speed on 1 thread, times Inductor's", "run/inductor/1", "run/builtin/1", Held::ratio_at_least,
     0.9},
    {"Speed on 2 threads, times Inductor's", "run/inductor/2", "run/builtin/2",
     Held::ratio_at_least, 0.9},
    {"Generating a node of 100, times one of 10", "growth/generate/100", "growth/generate/10",
     Held::ratio_at_most, 2},
    {"Generating a node of 1,000", "growth/generate/1000", "growth/generate/10",
     Held::ratio_at_most, 4},
    {"Compiling a node of 100, times one of 10", "growth/compile/100", "growth/compile/10",
     Held::ratio_at_most, 2},
    {"Compiling a node of 1,000", "growth/compile/1000", "growth/compile/10", Held::ratio_at_most,
     4},
    {"Reducing a node of 100, times one of 10", "growth/reduce/100", "growth/reduce/10",
     Held::ratio_at_most, 2},
    {"Reducing a node of 1,000", "growth/reduce/1000", "growth/reduce/10", Held::ratio_at_most, 4},
    {"Reporting a finding of 1,000, times one of 100", "growth/report/1000", "growth/report/100",
     Held::ratio_at_most, 2},
    {"A worker's peak memory beyond idle LibTorch, MB", "memory/worker", "memory/idle",
     Held::excess_at_most, 150},
});

class Tally : public benchmark::ConsoleReporter {
 public:
  Tally() : ConsoleReporter(OO_None) {}

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (const auto cost = run.counters.find("cost"); cost == run.counters.end()) {
        has_failed_ = true;
      } else if (run.run_type == Run::RT_Iteration) {
        costs_[run.run_name.function_name + "/"] = cost->second;
      }
    }
    ConsoleReporter::ReportRuns(runs);
  }

  // Returns whether all that were measured are met.
  bool print_goals() const {
    bool all_met = !has_failed_;
    std::cout << "\n| What | Measured | Goal |\n|---|---|---|\n";
    for (const Goal& goal : goals) {
      const std::optional<double> first = cost_of(goal.first);
      const std::optional<double> second = cost_of(goal.second);
      if (!first || !second) {
        continue;
      }
      const double value = goal.held == Held::excess_at_most ? *first - *second : *first / *second;
      const bool is_floor = goal.held == Held::ratio_at_least;
      const bool met =
          goal.held == Held::not_at_all || (is_floor ? value >= goal.bound : value <= goal.bound);
      all_met = all_met && met;
      std::cout << formatted("| {} | {:.{}f} | {} |\n", goal.what, value, value < 10 ? 2 : 0,
                             goal.held == Held::not_at_all
                                 ? ""
                                 : formatted("{} {}{}", is_floor ? "At least" : "At most",
                                             goal.bound, met ? "" : ": missed"));
    }
    return all_met;
  }

 private:
  std::optional<double> cost_of(const std::string& prefix) const {
    double logarithms = 0;
    int count = 0;
    for (const auto& [name, cost] : costs_) {
      if (name.starts_with(prefix + "/")) {
        logarithms += std::log(cost);
        ++count;
      }
    }
    return count > 0 ? std::optional(std::exp(logarithms / count)) : std::nullopt;
  }

  std::map<std::string, double> costs_;
  bool has_failed_ = false;
};

}  // namespace
}  // namespace skew::bench

int main(int argc, char** argv) try {
  using namespace skew::bench;
  benchmark::Initialize(&argc, argv);
  Setup setup{.python = skew::default_python()};
  CLI::App app("Measures skew beside eager, Inductor and a plain torch.compile loop");
  app.add_option("--python", setup.python, "The Python whose PyTorch is measured");
  app.add_option("--seed", setup.seed, "Decides the cases");
  app.add_option("--cases", setup.cases, "How many are checked")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  skew::prepare_libtorch();
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  // Memory comes first: a child starts with its parent's peak.
  add_memory();
  add_checks(setup);
  add_programs(setup);
  add_growth(setup);
  Tally tally;
  benchmark::RunSpecifiedBenchmarks(&tally);
  return tally.print_goals() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
