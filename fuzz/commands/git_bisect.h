// What the results of `replay` mean to `git bisect run`.
#pragma once

#include <filesystem>
#include <vector>

#include "fuzz/commands/commands.h"
#include "reports/render/replay_results.h"

namespace skew {

// The ways in which a file is known to have failed. Throws an InputError for a case that does not
// load.
std::vector<Verdict> failures_known_of(const std::filesystem::path& path);

// A build is bad if a file fails as it is known to, or else gravely enough. Another failure may
// hide that one, so it leaves the build untested.
Exit exit_for_bisection(const Replay& replay, Severity fail_on);

}  // namespace skew
