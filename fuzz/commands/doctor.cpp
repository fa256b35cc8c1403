// `skew doctor`: tries each thing that skew can use, and says what is missing and how to get it.
#include <iostream>

#include "base/algorithm.h"
#include "base/process/child.h"
#include "base/process/scratch_folder.h"
#include "fuzz/commands/commands.h"
#include "fuzz/libfuzzer/programs.h"
#include "fuzz/version.h"
#include "graph/torch/settings.h"
#include "targets/catalogue.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr double patience_seconds = 900;

bool report(const Probe& probe) {
  std::string text;
  bool found = false;
  try {
    Child child([&](Channel& parent) { parent.send(probe.run()); });
    const std::optional<Json> answer = child.channel().receive(patience_seconds);
    found = answer.has_value();
    text = answer ? answer->get<std::string>() : "the trial ended early: " + to_text(child.end());
  } catch (const std::exception& error) {
    text = error.what();
  }
  std::cout << formatted("{:<9}{:<18}{}\n", found ? "found" : "MISSING", probe.what,
                         one_line(first_line(text)))
            << std::flush;
  return found;
}

std::string probe_scratch() {
  constexpr uintmax_t least_bytes = uintmax_t{2} << 30U;
  const ScratchFolder folder;
  const uintmax_t bytes = fs::space(folder.path()).available;
  std::string text = formatted("{:.1f} GiB free in {}", static_cast<double>(bytes) / (1U << 30U),
                               folder.path().parent_path().string());
  if (bytes < least_bytes) {
    throw InputError(text + ", and Inductor's headers and caches may need 2; set TMPDIR");
  }
  return text;
}

}  // namespace

Exit doctor_command(const std::string& python) {
  std::cout << formatted("skew {}, built with LibTorch {}\n", skew_version(), libtorch_version());
  std::vector<Probe> probes = installation_probes(python);
  probes.push_back(
      {"libFuzzer", [] { return program_named(guided_program, "--engine libfuzzer").string(); }});
  probes.push_back({"scratch space", probe_scratch});
  std::vector<std::string> missing;
  Exit exit = Exit::fine;
  for (const Probe& probe : probes) {
    if (!contains(missing, probe.after) && !report(probe)) {
      missing.push_back(probe.what);
      exit = probe.is_essential ? Exit::broken : exit;
    }
  }
  return exit;
}

}  // namespace skew
