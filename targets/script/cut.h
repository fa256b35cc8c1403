// Cuts the failing call of a large model down to a few of its steps.
//
// A model repeats a few kinds of step. One of each kind is compiled, all side by side and each on
// its real operands, so the first that is wrong by itself shows after one small compilation. If
// none is, the steps must be wrong together, and runs of them are halved.
#pragma once

#include <functional>
#include <optional>

#include "targets/script/check_script.h"

namespace skew {

// The reducer of cases is quicker than a cut for so few steps.
inline constexpr size_t shortest_run = 6;

struct Cut {
  size_t steps = 0;                    // Of the whole call.
  std::optional<ScriptVerdict> piece;  // Its settings name the piece. None if it needs no cut, or
                                       // no part of it fails.
  Step culprit;                        // The piece's last.
};

// A call of at most `enough` steps is left whole.
Cut cut_down(const TorchTarget& host, const UserScript& script, const ScriptVerdict& verdict,
             size_t enough, const std::function<bool()>& should_stop);

}  // namespace skew
