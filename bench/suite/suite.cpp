#include "bench/suite/suite.h"

#include <fstream>

#include <sys/resource.h>
#include <unistd.h>

#include "base/files.h"
#include "targets/torch/compilation.h"
#include "targets/torch/torch_target.h"

namespace skew::bench {
namespace {

double seconds_used(int who) {
  rusage usage{};
  getrusage(who, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6);
}

// getrusage leaves out children that still run, as the worker does.
double seconds_of_live_children() {
  constexpr int first_time_field = 14;  // Own user and system time, then those of its children.
  double ticks = 0;
  std::ifstream children(formatted("/proc/self/task/{}/children", getpid()));
  for (int child = 0; children >> child;) {
    std::ifstream status(formatted("/proc/{}/stat", child));
    std::string field;
    for (int i = 1; i < first_time_field + 4 && status >> field; ++i) {
      ticks += i >= first_time_field ? std::stod(field) : 0;
    }
  }
  return ticks / static_cast<double>(sysconf(_SC_CLK_TCK));
}

auto* register_measure(const std::string& name, Measure measure) {
  return benchmark::RegisterBenchmark(name.c_str(),
                                      [measure = std::move(measure)](benchmark::State& state) {
                                        try {
                                          state.counters["cost"] = measure(state);
                                        } catch (const std::exception& error) {
                                          state.SkipWithError(error.what());
                                        }
                                      });
}

}  // namespace

void add(const std::string& name, Measure measure) {
  register_measure(name, std::move(measure))->UseRealTime()->MinWarmUpTime(0.1);
}

void add_once(const std::string& name, std::function<double()> measure) {
  register_measure(name, [measure = std::move(measure)](benchmark::State& state) {
    double cost = 0;
    while (state.KeepRunning()) {
      cost = measure();
    }
    return cost;
  })->Iterations(1);
}

double cpu_seconds() {
  return seconds_used(RUSAGE_SELF) + seconds_used(RUSAGE_CHILDREN) + seconds_of_live_children();
}

double cpu_seconds_of(benchmark::State& state, const std::function<void()>& work) {
  const double start = seconds_used(RUSAGE_SELF);
  while (state.KeepRunning()) {
    work();
  }
  return (seconds_used(RUSAGE_SELF) - start) / static_cast<double>(state.iterations());
}

void run_baseline(const Setup& setup, const std::string& script, std::span<const Case> cases,
                  const std::filesystem::path& folder, const std::vector<size_t>& numbers) {
  for (size_t i = 0; i < cases.size(); ++i) {
    write_file(folder / formatted("case_{}.py", i),
               compiled_module(cases[i], torch_row("inductor")));
  }
  const std::filesystem::path sources = SKEW_SOURCE_DIR;
  std::vector<std::string> command{setup.python, "-B", sources / "bench/suite" / script, folder};
  for (const size_t number : numbers) {
    command.push_back(std::to_string(number));
  }
  Child baseline({std::move(command),
                  {"PYTHONPATH=" + (sources / "python").string(), "OMP_NUM_THREADS=1",
                   "TORCHINDUCTOR_COMPILE_THREADS=1",
                   "TORCHINDUCTOR_CACHE_DIR=" + (folder / "cache").string()},
                  folder / "log"});
  baseline.receive(for_ever);
  if (const Ending ending = baseline.end(); ending.signal != 0 || ending.exit_code != 0) {
    throw std::runtime_error(formatted("{}: {}\n{}", script, to_text(ending), baseline.log_tail()));
  }
}

}  // namespace skew::bench
