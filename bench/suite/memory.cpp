// The peak resident memory of a campaign's largest process, beside that of one which only loads
// LibTorch.
#include <sys/resource.h>

#include "base/process/child.h"
#include "base/process/scratch_folder.h"
#include "bench/suite/suite.h"

namespace skew::bench {
namespace {

// In a child, since a process is told only the peak over all its children so far.
double peak_megabytes(const std::vector<std::string>& command, const ScratchFolder& scratch) {
  Child child([&](Channel& parent) {
    Child program({command, {}, scratch.path() / "log"});
    program.receive(for_ever);
    if (program.end().exit_code != 0) {
      throw std::runtime_error(program.log_tail());
    }
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    parent.send(static_cast<double>(usage.ru_maxrss) * 1024 / 1e6);
  });
  return child.channel().receive().value_or(nullptr).get<double>();
}

}  // namespace

void add_memory() {
  add_once("memory/idle",
           [] { return peak_megabytes({SKEW_PROGRAM, "--version"}, ScratchFolder()); });
  add_once("memory/worker", [] {
    const ScratchFolder scratch;
    return peak_megabytes({SKEW_PROGRAM, "fuzz", "--cases", "10000", "--seed", "1", "--jobs", "1",
                           "--out", scratch.path() / "campaign"},
                          scratch);
  });
}

}  // namespace skew::bench
