// Cases checked per CPU-second: skew's `inductor` and `meta` beside plain_loop.py. Exits 1 if the
// two Inductor runs differ in a verdict, or either's code was scalar.
#include <cstdio>
#include <exception>
#include <fstream>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <sys/resource.h>
#include <unistd.h>

#include "generator/generator.h"
#include "graph/print/python_compile.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "graph/torch/settings.h"
#include "oracle/oracle.h"
#include "targets/torch/torch_target.h"

namespace skew {
namespace {

constexpr size_t warm_up_cases = 2;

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

double cpu_seconds() {
  return seconds_used(RUSAGE_SELF) + seconds_used(RUSAGE_CHILDREN) + seconds_of_live_children();
}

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

struct Measurement {
  double seconds = 0;
  std::vector<Verdict> verdicts;
  TargetFacts facts;
};

// Each side gets a process of its own, warmed on the same few other cases.
Measurement measure(TorchSettings settings, std::span<const Case> all) {
  const std::span cases = all.subspan(warm_up_cases);
  TorchTarget target(std::move(settings));
  Measurement measurement{.facts = target.facts()};
  check_all(target, all.first(warm_up_cases));
  const double start = cpu_seconds();
  measurement.verdicts = check_all(target, cases);
  measurement.seconds = cpu_seconds() - start;
  return measurement;
}

// Judging is left out of the loop's time, though it counts in skew's.
Measurement measure_plain_loop(const std::string& python, std::span<const Case> all) {
  const std::span cases = all.subspan(warm_up_cases);
  const ScratchFolder scratch;
  const std::filesystem::path& folder = scratch.path();
  write_file(folder / "sleef.py", formatted("import ctypes, os, sys\n{}", python_sleef_mend()));
  for (size_t i = 0; i < all.size(); ++i) {
    write_file(folder / formatted("case_{}.py", i), worker_module(all[i], "inductor"));
  }
  const std::filesystem::path sources = SKEW_SOURCE_DIR;
  Process loop(
      {python, "-B", sources / "bench/plain_loop.py", folder, std::to_string(warm_up_cases),
       std::to_string(cases.size())},
      {"PYTHONPATH=" + (sources / "targets/torch").string(), "OMP_NUM_THREADS=1",
       "TORCHINDUCTOR_COMPILE_THREADS=1", "TORCHINDUCTOR_CACHE_DIR=" + (folder / "cache").string()},
      folder / "log");
  loop.read_line(std::chrono::hours(24));
  if (const Ending ending = loop.stop(); ending.signal != 0 || ending.exit_code != 0) {
    throw std::runtime_error(formatted("plain_loop.py: {}\n{}", to_text(ending), loop.log_tail()));
  }
  Measurement measurement{.seconds = std::stod(read_file(folder / "seconds"))};
  measurement.facts.vector_isa = read_file(folder / "vector_isa");
  TorchTarget target({.python = python});
  for (size_t i = 0; i < cases.size(); ++i) {
    const std::string lines = read_file(folder / formatted("calls_{}", i));
    const Observations compiled =
        target.interpret(cases[i], mapped(split(lines, '\n'), read_call_report));
    measurement.verdicts.push_back(
        judge(target, cases[i], target.run_eager(cases[i]), compiled).verdict);
  }
  return measurement;
}

int run(const std::string& python, uint64_t seed, size_t count) {
  std::vector<Case> all(warm_up_cases + count);
  for (size_t i = 0; i < all.size(); ++i) {
    all[i] = generate(seed, i).test;
  }
  const Measurement pooled = measure({.python = python}, all);
  const Measurement meta = measure({.target = "meta", .python = python}, all);
  const Measurement plain = measure_plain_loop(python, all);

  std::printf("PyTorch %s, %s, %zu cases\n%-12s %12s %16s %8s\n",
              pooled.facts.torch_version.c_str(), pooled.facts.vector_isa.c_str(), count, "",
              "CPU-seconds", "cases per CPU-s", "ratio");
  const auto row = [&](const char* name, const Measurement& side) {
    std::printf("%-12s %12.2f %16.2f %8.2f\n", name, side.seconds,
                static_cast<double>(count) / side.seconds, plain.seconds / side.seconds);
  };
  row("plain loop", plain);
  row("inductor", pooled);
  row("meta", meta);
  const bool equal = plain.verdicts == pooled.verdicts;
  const bool vectorised =
      pooled.facts.vectorised && plain.facts.vector_isa == pooled.facts.vector_isa;
  std::printf("verdicts: %s; code: %s\n", equal ? "equal" : "DIFFERENT",
              vectorised ? "vectorised" : "SCALAR");
  return equal && vectorised ? 0 : 1;
}

}  // namespace
}  // namespace skew

int main(int argc, char** argv) try {
  std::string python = skew::default_python();
  uint64_t seed = 1;
  size_t count = 32;
  CLI::App app("Compares skew's PyTorch targets with a plain torch.compile loop");
  app.add_option("--python", python, "The Python whose PyTorch is measured");
  app.add_option("--seed", seed, "Decides the cases");
  app.add_option("--cases", count, "How many are timed")->check(CLI::PositiveNumber);
  CLI11_PARSE(app, argc, argv);
  skew::prepare_libtorch();
  return skew::run(python, seed, count);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 3;
}
