// The Python that compiles a case. The worker and the reproducer both hold it.
#pragma once

#include <string>

#include "targets/torch/rows.h"

namespace skew {

// Whether it has a boundary, or a decision of Python's at which Dynamo may have to break the graph.
// Otherwise it is compiled with `fullgraph`.
bool may_break(const Graph& graph);

// For a script outside the worker. `tools` is a folder to add to PATH, or empty.
PythonScript standalone(const Case& test, const TorchRow& row, const Trimmings& trimmings,
                        const std::string& tools);

// The modules that the worker loads for a case's two sides.
std::string eager_module(const Case& test);
std::string compiled_module(const Case& test, const TorchRow& row);

}  // namespace skew
