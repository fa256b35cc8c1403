// LLVM's OpenMP makes a file in shared memory for each process, and removes it only at an orderly
// exit. One that is killed at birth leaves it empty, and the next of its number dies of SIGBUS.
#pragma once

namespace skew {

// This user's, of processes that have ended.
void remove_stale_openmp_marks();

}  // namespace skew
