// Questions about the text of a script, which python/skew/source/ answers without running it.
#pragma once

#include <optional>
#include <string>

#include "targets/script/script_run.h"

namespace skew {

// The statements by which it changes PyTorch before `line`, as a module; empty if there are none.
std::string prelude_of(Worker& worker, const UserScript& script, size_t line);

// Its text, such that it runs from any folder and needs no arguments.
std::string movable_source(Worker& worker, const UserScript& script);
std::string with_backend(Worker& worker, const std::string& source, const std::string& backend);
// With what a run under skew gives it: seeds, these options, and a runner for its tests.
std::string runnable_alone(Worker& worker, const std::string& source, const Options& options);

struct SourceEdit {
  bool has_step = true;
  size_t index = 0;
  std::optional<std::string> source;
};
// The first edit of that kind from `start` on, in the order of python/skew/source/edits.py.
SourceEdit edit_of(Worker& worker, const std::string& source, size_t step, size_t start);

}  // namespace skew
