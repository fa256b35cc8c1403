// Running nodes on LibTorch, one at a time: the reference that compilers are held to.
#pragma once

#include "graph/case/case.h"

namespace skew {

// Gives a node's results their names.
void bind_results(const Node& node, const Values& results, Scope& scope);

// These throw a ProgramError where the program raises. graph/run/unroll.h runs what has regions.
Values call_in_modes(const Node& node, const Values& arguments);
void run_node(const Node& node, Scope& scope);
Values run_graph(const Graph& graph, Scope scope);

Values values_named(const std::vector<std::string>& names, const Scope& scope);

}  // namespace skew
