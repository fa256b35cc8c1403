#include "base/process/cpu_time.h"

#include <atomic>
#include <fstream>
#include <iterator>

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/text.h"

namespace skew {
namespace {

// Destructors come here, so it neither throws nor is ever freed.
std::atomic<int64_t>& ticks_of_orphans() {
  using Ticks = std::atomic<int64_t>;
  static Ticks unshared;
  static void* const memory =
      mmap(nullptr, sizeof(Ticks), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  static Ticks* const ticks = memory == MAP_FAILED ? &unshared : new (memory) Ticks();
  return *ticks;
}

// Its own, and those of the children that it has waited for.
int64_t ticks_of(pid_t process) {
  constexpr size_t first = 11;  // Of the fields after its name.
  std::string line;
  std::getline(std::ifstream(formatted("/proc/{}/stat", process)), line);
  const auto fields = split(trimmed(std::string_view(line).substr(line.rfind(')') + 1)), ' ');
  int64_t ticks = 0;
  for (size_t i = first; i < std::min(first + 4, fields.size()); ++i) {
    ticks += std::stoll(std::string(fields[i]));
  }
  return ticks;
}

}  // namespace

double cpu_seconds_used() {
  double seconds =
      static_cast<double>(ticks_of_orphans()) / static_cast<double>(sysconf(_SC_CLK_TCK));
  for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
    }
  }
  return seconds;
}

void count_descendants_of(pid_t doomed) {
  for (const pid_t child : children_of(doomed)) {
    ticks_of_orphans() += ticks_of(child);
    count_descendants_of(child);
  }
}

std::vector<pid_t> children_of(pid_t process) {
  std::ifstream children(formatted("/proc/{0}/task/{0}/children", process));
  return {std::istream_iterator<pid_t>(children), {}};
}

}  // namespace skew
