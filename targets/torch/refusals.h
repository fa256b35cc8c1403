// Which Python exceptions are a compiler's deliberate refusal. Their type and the place that raised
// them decide: an internal error may well say "not supported".
#pragma once

#include <optional>
#include <string>

#include "targets/torch/python_error.h"

namespace skew {

// The reason, if the compiler declined on purpose.
std::optional<std::string> refusal_in(const PythonError& error);

// Whether the program, or one of its operators on fake tensors, raised while Dynamo traced it.
// Dynamo presents some such errors as graph breaks.
bool raised_in_tracing(const PythonError& error);

}  // namespace skew
