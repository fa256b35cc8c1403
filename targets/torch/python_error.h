// From a Python exception to a Failure: whose error it is, where it arose, and its telling line.
#pragma once

#include <string>
#include <vector>

#include "oracle/observation.h"

namespace skew {

struct PythonException {
  std::string type;
  std::string message;
  std::vector<std::string> frames;  // "module:function", outermost first.
};

// An exception and those that it wraps, outermost first. Never empty.
using PythonError = std::vector<PythonException>;

// "Type: message" of the innermost exception.
std::string to_text(const PythonError& error);

// For an error of the compiled function. `eager_raises` is whether the same call raises eagerly.
Failure classify(const PythonError& error, bool eager_raises);

}  // namespace skew
