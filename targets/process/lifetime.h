// How a child process begins and ends, whether it runs another program or goes on as a fork.
#pragma once

#include <string>

#include <sys/types.h>

namespace skew {

// For a new child: it will die with the thread that forked it, and leave no core file. It exits at
// once if `parent` is gone already. Allocates nothing.
void tie_to_parent(pid_t parent);

struct Ending {
  bool timed_out = false;
  int signal = 0;
  int exit_code = 0;
};

// Waits for the child to end.
Ending reap(pid_t child);

// "killed by a signal: Aborted", "ended with exit code 3" or "no answer in time".
std::string to_text(const Ending& ending);

}  // namespace skew
