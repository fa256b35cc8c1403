// Makes cases by running: each proposed node is tried eagerly on all calls, and kept if it works.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "generator/choices.h"
#include "graph/case/case.h"

namespace skew {

struct GeneratorOptions {
  int64_t most_steps = 14;       // A step adds an operator, and sometimes a few to prepare it.
  int64_t most_elements = 4096;  // In one tensor.
  int64_t most_work = 100'000;   // Elements read and written by all nodes, over all calls.
  // Compiler options to vary, each with the values that it may take.
  std::vector<std::pair<std::string, Values>> options;
  // Sees the case so far before its last node runs, so that a crash in LibTorch can be recorded.
  std::function<void(const Case&)> before_running;
};

struct Generated {
  Case test;
  // In some call all outputs are finite and non-empty, and a floating one is inexact.
  bool real_data = false;
};

Generated generate(Choices& choices, const GeneratorOptions& options = {});

// Case number `index` of the campaign with this seed.
Generated generate(uint64_t seed, uint64_t index, const GeneratorOptions& options = {});

// The operators that cases may hold, sorted. Many also come as their in-place twins.
std::vector<std::string> generated_operators();

}  // namespace skew
