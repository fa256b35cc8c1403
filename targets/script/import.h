// From a script to a case that does what it does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "targets/script/check_script.h"

namespace skew {

// A backend that the script defines, as a module of its own.
struct BackendModule {
  std::string file_name;
  std::string source;
};

struct Import {
  Case test;
  std::string target;  // On which it was checked.
  Outcome outcome;
  std::optional<BackendModule> backend;  // What `target` then names.
  std::vector<std::string> notes;        // Constructs of which the case holds only the effect.
  Options options;  // The script's, if it needs some that only the command line may set.
};

enum class ImportedData : uint8_t {
  faithful,  // The script's own values, unless there are millions.
  light,     // Large inputs are made up, if the case then fails all the same.
};

// Tries each way of tracing until the case has the script's verdict. If none has, it throws an
// InputError that names the construct to blame. A backend's module is written to `modules`, which
// must be on the worker's path.
Import import_script(const TorchTarget& host, const UserScript& script, const std::string& backend,
                     const ScriptVerdict& verdict, ImportedData data,
                     const std::filesystem::path& modules);

struct TracedScript {
  Case test;
  std::vector<std::string> left_out;  // Each as "what: why".
};

// The calls of the script's first compiled function, unchecked, for a target that takes only cases.
TracedScript trace_script(const TorchTarget& host, const UserScript& script);

}  // namespace skew
