// What the way a script ends says about it.
#pragma once

#include <optional>
#include <string>

#include "base/error.h"
#include "targets/script/script_run.h"

namespace skew {

// A script that is sound, but never calls a compiled function.
class NothingCompiled : public InputError {
 public:
  using InputError::InputError;
};

// "ValueError: no data, at line 2"
std::string to_text(const Complaint& complaint);

// Whether PyTorch raised it for want of a GPU, or the package triton is missing.
bool asks_for_gpu(const PythonError& error);
std::optional<std::string> wish_for_gpu(const ScriptEnding& ending);

// Throws an InputError if the script lacks a package.
void require_packages(const UserScript& script, const ScriptEnding& ending);

// Throws the InputError that says why the script made no call.
[[noreturn]] void explain_idleness(const UserScript& script, const ScriptEnding& ending);

}  // namespace skew
