// From a Python exception to a Failure: whose error it is, where it arose, and its telling line.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "oracle/observation.h"

namespace skew {

struct PythonException {
  std::string type;
  std::string message;
  std::vector<std::string> frames;  // "module:function", outermost first.
  std::vector<std::string> bases;   // The types that its own derives from.
  bool from_python = false;  // A `raise` or `assert` in the last frame made it, and no C code.
  std::string graph_break;   // Dynamo's identifier for that kind of graph break, if it is one.
  int code = 0;              // An OSError's errno, or the GPU runtime's error code.
};

// An exception and those that it wraps, outermost first. Never empty.
using PythonError = std::vector<PythonException>;

// An exception with which a backend turns down what it lacks.
struct Declining {
  std::string type;
  std::string words;  // Of its message, or the module that raises it, if the type is not enough.
};

// "Type: message" of the innermost exception.
std::string to_text(const PythonError& error);

// The outermost of the exceptions that has one of these very types, or null.
const PythonException* find_type(const PythonError& error,
                                 std::initializer_list<std::string_view> types);

// Whether any of their frames holds one of these texts.
bool passes_through(const PythonError& error, std::initializer_list<std::string_view> places);

// For an error of the compiled function. `eager_raises` is whether the same call raises eagerly.
Failure classify(const PythonError& error, bool eager_raises,
                 std::span<const Declining> declining = {});

}  // namespace skew
