// The errors of eager that compiled code need not repeat.
#pragma once

#include <optional>
#include <string>

#include "graph/run/audit.h"

namespace skew {

// Why the case's one call may return where eager raised this, if it may.
std::optional<std::string> excuse_for_missing(const std::string& error, const Case& single,
                                              const CallAudit& audit);

}  // namespace skew
