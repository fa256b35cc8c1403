// From a script to a case that does what it does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/own_file.h"
#include "targets/script/check_script.h"
#include "targets/selection.h"

namespace skew {

// No case fails as the script does.
class NotImportable : public InputError {
 public:
  using InputError::InputError;
};

struct Traced {
  Node node;
  Place place;
};

struct Import {
  Case test;
  std::string target;  // On which it was checked.
  Outcome outcome;
  std::vector<std::string> notes;  // Constructs of which the case holds only the effect.
  Options options;  // The script's, if it needs some that only the command line may set.
  Prelude prelude;  // What the script changes in PyTorch, if the failure needs that.
  // The prelude's file, and the module of a backend that the script defines, which `target` names.
  Files companions;
  std::shared_ptr<const TorchTarget> host;  // Its worker is warm, and has run the prelude.
  std::vector<Traced> traced;

  // The script's operator that a node of the case, or of one reduced from it, comes from; or null.
  const Traced* traced_as(const Node& node) const;
};

enum class ImportedData : uint8_t {
  faithful,  // The script's own values, unless there are millions.
  light,     // Large inputs are made up, if the case then fails all the same.
  small,     // The same, and a whole call that needs very many of its own values is given up.
};

// Tries each way of tracing until the case has the script's verdict. If none has, it throws
// NotImportable. A backend's module is written to `modules`, which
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
