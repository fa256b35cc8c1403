// Looking at what the compiler makes of a case.
#pragma once

#include "compiler/ir/program.h"
#include "compiler/settings.h"
#include "tests/support/support.h"

namespace skew::compiler {

using tests::make_case;

// The first program, for the first call. The case must pass as well.
Program program_of(const Case& test, const Settings& settings = {});
size_t compilations_for(const Case& test);
Verdict verdict_with(Fault fault, const Case& test);

// A generated case on the CPU, with any of the options that the CUDA back end reads.
Case case_for_cuda(uint64_t seed, uint64_t number);

template <typename Action>
std::vector<Action> steps_of(const Piece& piece) {
  std::vector<Action> actions;
  for (const Step& step : piece.steps) {
    if (const auto* action = std::get_if<Action>(&step.action)) {
      actions.push_back(*action);
    }
  }
  return actions;
}

// Of the last piece.
template <typename Action>
std::vector<Action> steps_of(const Program& program) {
  return steps_of<Action>(program.pieces.back());
}

// Those of all the last piece's launches.
std::vector<Compute> kernels_of(const Program& program);

}  // namespace skew::compiler
