// A case as Python source that needs only `torch`, written as a person would write it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/case/case.h"
#include "graph/print/python_library.h"

namespace skew {

// A piece boundary ends Dynamo's graph, or stays in it as a call of `boundary` to split it at.
enum class Boundaries : uint8_t { graph_breaks, markers };

// It defines `program`, a function or module of the graph's arguments with a line for each node.
// Only a case with one output can do without the list.
PythonScript python_program(const Case& test, Boundaries boundaries, bool returns_list);

// The same with `CALLS`, with a pair for each call: a function that fills the homes and makes fresh
// arguments, and whether grad mode is on; and `INPUTS`, with each input's position among those
// arguments, or else the name of a global that holds it.
PythonScript python_script(const Case& test, Boundaries boundaries = Boundaries::graph_breaks);

// The case as the script names it: clear of Python's words, and of those that scripts define.
Case with_python_names(const Case& test);

// The parts of it.
std::string python_text(const Expr& expr);
std::string python_statement(const Node& node);
std::string indented(std::string_view text, size_t levels);

// The tensors that are passed to `program`, then the numbers.
std::vector<std::string> python_arguments(const Case& test);

}  // namespace skew
