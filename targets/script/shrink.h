// Makes the source of a script smaller while it fails.
//
// Each try that compiles takes about a second, so the search has only tens of them: it makes whole
// statements and expressions go, and never repeats an edit under which the bug went away. A general
// reducer such as Shrink Ray needs thousands, and gives up names and layout for bytes.
#pragma once

#include <functional>
#include <string>

#include "targets/torch/worker.h"

namespace skew {

enum class Tried : uint8_t {
  unsound,  // It is no right program without a compiler either, which is quick to tell.
  lost,     // It does not fail in the same way.
  fails,
};

struct Shrinking {
  std::function<Tried(const std::string&)> try_out;
  std::function<void(const std::string&)> on_progress;
  std::function<bool()> should_stop;
  // A kind of edit is given up once so many in a row have lost the bug.
  size_t patience = 12;
};

std::string shrink_source(Worker& worker, std::string source, const Shrinking& shrinking);

}  // namespace skew
