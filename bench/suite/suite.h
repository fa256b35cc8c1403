// What the benchmarks of `skew_bench` share. Each reports a `cost`, and goals compare two of those.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <benchmark/benchmark.h>

#include "graph/case/case.h"

namespace skew::bench {

struct Setup {
  std::string python;
  uint64_t seed = 1;
  size_t cases = 64;
};

// A cost is seconds for one item, or megabytes.
using Measure = std::function<double(benchmark::State&)>;
// The measure runs the state's loop itself. `once` is for those that take many seconds.
void add(const std::string& name, Measure measure);
void add_once(const std::string& name, std::function<double()> measure);

// This process's and its children's, also of those that still run.
double cpu_seconds();
// Runs the state's loop on `work`, and returns the CPU time of one round.
double cpu_seconds_of(benchmark::State& state, const std::function<void()>& work);

// Runs a baseline from this folder with the arguments `folder` and `numbers`, after writing each
// case there as the module case_N. Its caches are empty, and its code is vectorised.
void run_baseline(const Setup& setup, const std::string& script, std::span<const Case> cases,
                  const std::filesystem::path& folder, const std::vector<size_t>& numbers);

void add_memory();
void add_checks(const Setup& setup);
void add_programs(const Setup& setup);
void add_growth(const Setup& setup);

}  // namespace skew::bench
