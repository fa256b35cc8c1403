// A case as Python source that needs only `torch`, written as a person would write it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

// A piece boundary ends Dynamo's graph, or stays in it as a call of `boundary` to split it at.
enum class Boundaries : uint8_t { graph_breaks, markers };

// Definitions only: `program`, a function of the graph's arguments; and `CALLS`, a list with a pair
// for each call: a function that makes fresh arguments, and whether grad mode is on.
// `program` has one line for each node. If some calls have a backward pass, `BACKWARD` lists them,
// and `gradients(outputs, inputs)` makes it.
std::string python_module(const Case& test, Boundaries boundaries = Boundaries::graph_breaks);

// To follow a module: a rewrite of its case with one call, as `program_SUFFIX` and the last of
// `CALLS`. It may use only those of the module's helpers that the case itself does.
std::string python_variant(const Case& test, std::string_view suffix);

// The case as the module names it: clear of Python's words, and of those that scripts define.
Case with_python_names(const Case& test);

// An expression for an input tensor of the latest call, whose arguments are the list `arguments`.
std::string python_input(const Case& test, size_t input, std::string_view arguments);

// The parts of it.
std::string python_text(const Expr& expr);
std::string python_statement(const Node& node);
std::string python_inputs(const Case& test);
std::string python_input_maker(const Case& test, const Call& call, std::string_view name);

// The tensors that are passed to `program`, then the numbers.
std::vector<std::string> python_arguments(const Case& test);

}  // namespace skew
