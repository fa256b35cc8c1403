// `skew minimize` and `skew gen --from`, the commands on libFuzzer's files.
#include <iostream>

#include "base/files.h"
#include "fuzz/commands/commands.h"
#include "fuzz/libfuzzer/graph_target.h"
#include "fuzz/libfuzzer/mutator.h"
#include "fuzz/libfuzzer/programs.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_in(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    return {path};
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.is_regular_file()) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError(formatted("{}: there is no file in this folder", path.string()));
  }
  return files;
}

// If LibTorch crashes or hangs, this is the case up to the node that made it.
std::string case_text_of(const std::string& script, double timeout_seconds) {
  Child child([&](Channel& parent) {
    const auto tell = [&](const Case& test) { tell_case(parent, test); };
    tell(scripted_case(bytes_of(script), tell).test);
  });
  Inquiry heard;
  while (const std::optional<Json> message = child.channel().receive(timeout_seconds)) {
    heard.hear(*message);
  }
  return heard.case_text;
}

}  // namespace

Exit gen_from_command(const Selection& selection, const fs::path& scripts, const fs::path& folder) {
  const std::vector<fs::path> files = files_in(scripts);
  const auto case_of = [&](const fs::path& file) {
    return OwnFile{folder / (file.filename().string() + ".yaml"), "skew gen"};
  };
  for (const fs::path& file : files) {
    case_of(file).claim();
  }
  for (const fs::path& file : files) {
    const std::string script = read_file(file);
    make_output_folder(folder);
    case_of(file).write(case_text_of(script, selection.timeout()));
  }
  std::cout << formatted("Wrote {} to {}\n", counted(files.size(), "case"), folder.string());
  return Exit::fine;
}

Exit minimize_command(const fs::path& path) {
  std::error_code ignored;
  const fs::path corpus = fs::exists(path / "summary.json", ignored) ? path / "corpus" : path;
  const Minimized counts = minimize_corpus(corpus);
  std::cout << formatted("Kept {} of {} in {}\n", counts.after, counted(counts.before, "script"),
                         corpus.string());
  return Exit::fine;
}

}  // namespace skew
