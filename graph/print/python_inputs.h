// The Python that makes the inputs of one call, for a case that has its Python names.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/case/case.h"

namespace skew {

struct PythonInputs {
  // For a function's body. They give each input its name, and fill the homes.
  std::string statements;
  std::vector<std::string> arguments;
  // The arguments as expressions, if those can do without the statements.
  std::optional<std::vector<std::string>> in_place;
};

PythonInputs python_inputs(const Case& test, const Call& call);

// A contiguous tensor that is written out. It has elements.
std::string python_tensor(const Values& values, const Ints& size, DType dtype);

}  // namespace skew
