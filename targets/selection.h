// The user's choice of what to test, and all that depends on which kind of target that is.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/settings.h"
#include "oracle/oracle.h"
#include "oracle/target.h"

namespace skew {

struct Selection {
  std::string target = "builtin";
  std::string device = "cpu";
  std::optional<compiler::Backend> backend;  // All that were built, if none is named.
  std::vector<std::string> faults;
  double timeout_seconds = 20;  // For one side of one case.

  bool is_builtin() const { return target == "builtin"; }
};

// Throws an InputError for a name that is unknown, or a part that was not built.
void validate(const Selection& selection);

// One selection for each back end that it covers, the cheapest first.
std::vector<Selection> with_each_backend(const Selection& selection);

std::unique_ptr<Target> make_target(const Selection& selection);
compiler::Settings builtin_settings(const Selection& selection);

// The flags that select it again, each after a space.
std::string flags_of(const Selection& selection);

struct Reproducer {
  std::string file_name;
  std::string text;
};
Reproducer reproducer_for(const Selection& selection, const Case& test, const Outcome& outcome);

std::vector<std::string> target_names();

}  // namespace skew
