#include "targets/process/lifetime.h"

#include <cerrno>
#include <csignal>
#include <cstring>
#include <fstream>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph/support/text.h"

namespace skew {

void tie_to_parent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(1);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
}

Ending reap(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  // LLVM's OpenMP makes this for each process, and removes it only at an orderly exit.
  shm_unlink(formatted("/__KMP_REGISTERED_LIB_{}_{}", child, getuid()).c_str());
  return {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : 0};
}

std::string to_text(const Ending& ending) {
  if (ending.timed_out) {
    return "no answer in time";
  }
  return ending.signal != 0 ? formatted("killed by a signal: {}", strsignal(ending.signal))
                            : formatted("ended with exit code {}", ending.exit_code);
}

bool tells_of_kill(std::string_view ending) {
  return ending.starts_with(to_text({.signal = SIGKILL}));
}

size_t resident_bytes(pid_t process) {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream(formatted("/proc/{}/statm", process)) >> total_pages >> resident_pages;
  size_t bytes = resident_pages * sysconf(_SC_PAGESIZE);
  std::ifstream children(formatted("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) {
    bytes += resident_bytes(child);
  }
  return bytes;
}

}  // namespace skew
