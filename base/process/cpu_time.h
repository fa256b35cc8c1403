// The CPU time of this process and all that descend from it.
#pragma once

#include <vector>

#include <sys/types.h>

namespace skew {

// A child's counts once it has ended.
double cpu_seconds_used();

// Linux counts only those that are waited for, which a killed child's own children never are. This
// adds theirs for all forks of the first process that has called `cpu_seconds_used`.
void count_descendants_of(pid_t doomed);

// Those that its main thread has started.
std::vector<pid_t> children_of(pid_t process);

}  // namespace skew
