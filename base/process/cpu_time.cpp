#include "base/process/cpu_time.h"

#include <fstream>
#include <iterator>

#include <sys/resource.h>
#include <unistd.h>

#include "base/process/shared.h"
#include "base/text.h"

namespace skew {
namespace {

std::atomic<int64_t>& ticks_of_orphans() {
  // Never freed, since a child may be ended by the last of the destructors.
  static const auto* const memory = new SharedMemory(sizeof(std::atomic<int64_t>));
  static auto* const ticks = new (memory->bytes().data()) std::atomic<int64_t>();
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
