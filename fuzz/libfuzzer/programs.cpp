#include "fuzz/libfuzzer/programs.h"

#include <cerrno>
#include <cstdlib>
#include <set>
#include <system_error>
#include <vector>

#include <unistd.h>

#include "base/error.h"
#include "base/files.h"
#include "base/process/child.h"
#include "base/text.h"
#include "fuzz/libfuzzer/mutator.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// libFuzzer names a file by the SHA-1 of its content.
std::vector<fs::path> scripts_in(const fs::path& corpus) {
  constexpr size_t digits = 40;
  std::vector<fs::path> scripts;
  for (const fs::directory_entry& entry : fs::directory_iterator(corpus)) {
    const std::string name = entry.path().filename();
    if (entry.is_regular_file() && !entry.is_symlink() && name.size() == digits &&
        name.find_first_not_of("0123456789abcdef") == std::string::npos) {
      scripts.push_back(entry.path());
    }
  }
  return scripts;
}

}  // namespace

fs::path program_named(std::string_view name, std::string_view asked_by) {
  fs::path program = fs::read_symlink("/proc/self/exe").parent_path() / name;
  if (!fs::exists(program)) {
    throw InputError(formatted(
        "{} needs {}, which was not built. It takes clang with compiler-rt (libFuzzer, ASan and "
        "UBSan), SKEW_WITH_LIBFUZZER=ON and the CMake target skew_libfuzzer. In a checkout, ./skew "
        "sees to all that",
        asked_by, program.string()));
  }
  return program;
}

void continue_in(std::string_view name, char** argv, std::string_view asked_by) {
  const fs::path program = program_named(name, asked_by);
  execv(program.c_str(), argv);
  throw std::system_error(errno, std::generic_category(), "cannot run " + program.string());
}

Minimized minimize_corpus(const fs::path& corpus) {
  if (std::error_code ignored; !fs::is_directory(corpus, ignored)) {
    throw InputError(formatted("{}: there is no such folder", corpus.string()));
  }
  const std::vector<fs::path> scripts = scripts_in(corpus);
  if (scripts.empty()) {
    throw InputError(formatted("{}: no file here is from libFuzzer", corpus.string()));
  }
  const fs::path program = program_named("skew_fuzz_graph", "skew minimize");
  make_output_folder(corpus);

  // libFuzzer reads no folder whose name starts with a dot, so a campaign may run meanwhile.
  const fs::path scratch = corpus / formatted(".skew-minimize-{}", getpid());
  fs::remove_all(scratch);
  fs::create_directories(scratch / "all");
  fs::create_directories(scratch / "kept");
  for (const fs::path& script : scripts) {
    fs::copy_file(script, scratch / "all" / script.filename());
  }
  const std::string command = formatted(
      "cd {} && find all -type f -exec sha1sum {{}} + >sums && exec {} -set_cover_merge=1 "
      "-use_counters=0 -max_len={} -timeout=60 "
      "-merge_control_file=control kept all",
      shell_word(fs::absolute(scratch).string()), shell_word(program.string()), longest_script);
  Child shell({{"sh", "-c", command}, {}, scratch / "log"});
  shell.receive(for_ever);
  const Ending ending = shell.end();
  const bool merged =
      ending.exit_code == 0 && ending.signal == 0 && !fs::is_empty(scratch / "kept");
  const std::string log = shell.log_tail();
  const std::string sums = read_file(scratch / "sums");
  const std::vector<std::string_view> lines = split(sums, '\n');
  const std::set<std::string_view> summed(lines.begin(), lines.end());
  Minimized counts{scripts.size(), scripts.size()};
  for (const fs::path& script : scripts) {
    const bool is_libfuzzers =
        summed.contains(formatted("{0}  all/{0}", script.filename().string()));
    if (merged && is_libfuzzers && !fs::exists(scratch / "kept" / script.filename())) {
      fs::remove(script);
      --counts.after;
    }
  }
  fs::remove_all(scratch);
  if (!merged) {
    throw std::runtime_error(formatted("libFuzzer did not finish, so nothing was deleted: {}",
                                       split(trimmed(log), '\n').back()));
  }
  return counts;
}

}  // namespace skew
