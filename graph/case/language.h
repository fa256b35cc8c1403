// How much more than a row of operators a case is.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// Each includes those before it.
enum class Language : uint8_t {
  flat,
  control,  // Branches and loops.
  python,   // Whatever else only Python has: state, exceptions, modes, steps between calls.
};

Language language_of(const Case& test);

// Whether every call runs the nodes once each, in order, and does nothing else.
bool is_straight(const Case& test);

// A sorted word for each thing around the graph: a home, a step, a call's mode, an optimizer.
std::vector<std::string> surroundings_of(const Case& test);

// The same graph and values, with none of those.
Case without_surroundings(Case test);

// The variables that the graph assigns to. Their last values follow the outputs in an observation.
std::vector<std::string> assigned_variables(const Graph& graph);

}  // namespace skew
