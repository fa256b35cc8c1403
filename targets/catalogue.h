// What the commands `list`, `doctor` and `show --as passes` tell of the targets.
#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "targets/selection.h"

namespace skew {

using Entries = std::vector<std::pair<std::string, std::string>>;

// These operators and those that only the built-in compiler knows, with what it does with each.
Entries operator_treatments(std::vector<std::string> names);
Entries plantable_faults();

// Each call's compilation, with the IR after every pass.
void print_passes(const Selection& selection, const Case& test, std::ostream& out);

struct Probe {
  std::string what;
  std::function<std::string()> run;  // It returns what it found, or throws what is missing.
  bool is_essential = false;
  std::string after;  // The probe without which this one is not worth a try.
};

// `python` may be empty, for the default one.
std::vector<Probe> installation_probes(const std::string& python);

}  // namespace skew
