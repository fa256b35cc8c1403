// `skew replay`: finds the files, shares them out among processes, and prints the results in order.
#include <algorithm>
#include <deque>
#include <iostream>
#include <set>

#include "fuzz/commands/commands.h"
#include "fuzz/commands/replay_job.h"
#include "fuzz/triage/checker.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A PyTorch target takes as long to start as to check this many.
constexpr size_t files_worth_a_job = 8;

// Hidden files are editors' and archivers' leavings. Of a finding, only its case is checked. Python
// files that do not even mention compiling are not run.
bool is_to_be_checked(const fs::path& path) {
  if (path.filename().string().starts_with('.')) {
    return false;
  }
  const bool in_finding = fs::exists(path.parent_path() / "finding.json");
  if (is_script(path)) {
    const std::string text = in_finding ? "" : read_file(path);
    return std::ranges::any_of(
        std::array{".compile", "import compile", "dynamo.optimize"},
        [&](const char* word) { return text.find(word) != std::string::npos; });
  }
  return is_named_as_case(path) && !(path.filename() == "original.yaml" && in_finding);
}

std::vector<ReplayFile> files_at(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    return {{path}};
  }
  std::vector<ReplayFile> files;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "site-packages") {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory(ignored) && is_to_be_checked(entry->path())) {
      files.push_back({entry->path(), true});
    }
  }
  if (files.empty()) {
    throw InputError(formatted(
        "{}: there is no .yaml file in this folder, and no script that compiles", path.string()));
  }
  std::ranges::sort(files, {}, &ReplayFile::path);
  return files;
}

// A path does not travel, since it need not be UTF-8.
Json message_of(const ReplayResult& result) {
  return {{"result",
           {result.outcome, result.expected, result.unexpected, result.seconds, result.target,
            result.torch_version, result.in_corpus, result.remarks}}};
}

ReplayResult result_in(const Json& json) {
  return {.outcome = json.at(0),
          .expected = json.at(1),
          .unexpected = json.at(2),
          .seconds = json.at(3),
          .target = json.at(4),
          .torch_version = json.at(5),
          .in_corpus = json.at(6),
          .remarks = json.at(7)};
}

class Dispatcher {
 public:
  Dispatcher(const Subjects& subjects, const ReplayFlags& flags, Severity fail_on)
      : subjects_(subjects), flags_(flags), fail_on_(fail_on) {}

  // Job j gets every file whose number is j modulo the jobs.
  void run(const Subject& subject, const std::vector<ReplayFile>& files) {
    const size_t worthwhile = std::clamp<size_t>(files.size() / files_worth_a_job, 1, flags_.cores);
    std::deque<Child> children;
    const size_t jobs = std::min(flags_.jobs.value_or(worthwhile), files.size());
    for (size_t job = 0; job < jobs; ++job) {
      std::vector<ReplayFile> share;
      for (size_t i = job; i < files.size(); i += jobs) {
        share.push_back(files[i]);
      }
      children.emplace_back([&](Channel& parent) { work(subject, share, parent); });
    }
    for (size_t i = 0; i < files.size(); ++i) {
      while (!hear(children[i % jobs], files[i].path.string())) {
      }
    }
    // They are tidying up.
    for (Child& child : children) {
      child.channel().receive();
    }
  }

  const Replay& replay() const { return replay_; }

 private:
  void work(const Subject& subject, const std::vector<ReplayFile>& files, Channel& parent) const {
    ReplayJob{.subject = subject,
              .script_arguments = subjects_.script_arguments,
              .fail_on = fail_on_,
              .on_result = [&](const ReplayResult& result) { parent.send(message_of(result)); },
              .on_error = [&](const std::string& text) { parent.send({{"error", text}}); },
              .on_warning = [&](const std::string& text) { parent.send({{"warning", text}}); }}
        .run(files);
  }

  // Returns whether that was the word on the file.
  bool hear(Child& child, const std::string& path) {
    const std::optional<Json> message = child.channel().receive();
    if (!message) {
      throw std::runtime_error(formatted("the check of {} ended early: {}", path, child.end()));
    }
    if (message->contains("warning")) {
      if (const std::string text = message->at("warning"); warnings_.insert(text).second) {
        std::cerr << "Warning: " << text << '\n';
      }
      return false;
    }
    if (message->contains("error")) {
      std::cerr << replay_.errors.emplace_back(path, message->at("error")).second << '\n';
      return true;
    }
    ReplayResult& result = replay_.results.emplace_back(result_in(message->at("result")));
    result.path = path;
    result.names_target = subjects_.targets.size() > 1 || subjects_.pythons.size() > 1;
    std::cout << (flags_.json ? "" : to_text(result)) << std::flush;
    return true;
  }

  const Subjects& subjects_;
  const ReplayFlags& flags_;
  Severity fail_on_;
  std::set<std::string> warnings_;
  Replay replay_;
};

// The files for each target and version. Without --target, scripts and cases have different ones.
std::vector<std::pair<Subject, std::vector<ReplayFile>>> plan(
    const Subjects& subjects, const std::vector<ReplayFile>& files) {
  std::vector<std::pair<Subject, std::vector<ReplayFile>>> rounds;
  for (const bool own_backends : {false, true}) {
    std::vector<ReplayFile> chosen = files;
    std::erase_if(chosen, [&](const ReplayFile& file) {
      return (subjects.targets.empty() && is_script(file.path)) != own_backends;
    });
    if (!chosen.empty()) {
      for (const Subject& subject : own_backends ? subjects.for_scripts() : subjects.for_cases()) {
        rounds.emplace_back(subject, chosen);
      }
    }
  }
  return rounds;
}

}  // namespace

Exit replay_command(const Subjects& subjects, const ReplayFlags& flags, Severity fail_on) {
  std::vector<ReplayFile> files;
  for (const std::string& path : flags.paths) {
    append(files, files_at(path));
  }
  if (!flags.junit.empty()) {
    make_output_folder(fs::absolute(flags.junit).parent_path());
  }
  Dispatcher dispatcher(subjects, flags, fail_on);
  for (const auto& [subject, chosen] : plan(subjects, files)) {
    dispatcher.run(subject, chosen);
  }
  const Replay& replay = dispatcher.replay();
  std::cout << (flags.json ? to_json_text(replay) : closing_line(replay));
  if (!flags.junit.empty()) {
    write_file(flags.junit, to_junit(replay));
  }
  if (!replay.errors.empty()) {
    return Exit::bad_input;
  }
  return std::ranges::any_of(replay.results, &ReplayResult::unexpected) ? Exit::unexpected
                                                                        : Exit::fine;
}

}  // namespace skew
