// How a child process begins and ends, whether it runs another program or goes on as a fork.
#pragma once

#include <string>
#include <string_view>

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

// Whether that text tells of SIGKILL, which comes from a user or from the kernel when memory is
// short, and says nothing of the case at hand. Such work is tried this many times.
bool tells_of_kill(std::string_view ending);
inline constexpr int tries_after_kills = 4;

// Of a process and all that descend from it.
size_t resident_bytes(pid_t process);

}  // namespace skew
