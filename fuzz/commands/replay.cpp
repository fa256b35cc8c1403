// `skew replay`: finds the files, shares them out among processes, and prints the results in order.
#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <set>

#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/replay_job.h"
#include "fuzz/triage/checker.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A PyTorch target takes as long to start as to check this many.
constexpr size_t files_worth_a_job = 8;

// A path does not travel, since it need not be UTF-8.
Json message_of(const ReplayResult& result) {
  return {{"result",
           {result.outcome, result.expected, result.unexpected, result.seconds, result.target,
            result.torch_version, result.in_corpus, result.remarks, result.is_bystander}}};
}

ReplayResult result_in(const Json& json) {
  return {.outcome = json.at(0),
          .expected = json.at(1),
          .unexpected = json.at(2),
          .seconds = json.at(3),
          .target = json.at(4),
          .torch_version = json.at(5),
          .in_corpus = json.at(6),
          .remarks = json.at(7),
          .is_bystander = json.at(8)};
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
      while (!hear(children[i % jobs], files[i])) {
      }
    }
    // They are tidying up.
    for (Child& child : children) {
      child.channel().receive();
    }
  }

  void note_error(const std::string& path, const std::string& message) {
    std::cerr << message << '\n';
    replay_.errors.emplace_back(path, message);
  }

  // A folder that holds only bystanders was asked for in vain.
  const Replay& finish() {
    for (const auto& [folder, positions] : results_by_folder_) {
      const auto stood_by = [&](size_t i) { return replay_.results[i].is_bystander; };
      if (std::ranges::all_of(positions, stood_by)) {
        for (const size_t i : positions) {
          replay_.results[i].is_bystander = false;
        }
      }
    }
    return replay_;
  }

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
  bool hear(Child& child, const ReplayFile& file) {
    const std::string path = file.path.string();
    const std::optional<Json> message = child.channel().receive();
    if (!message) {
      throw std::runtime_error(
          formatted("the check of {} ended early: {}", path, to_text(child.end())));
    }
    if (message->contains("warning")) {
      if (const std::string text = message->at("warning"); warnings_.insert(text).second) {
        std::cerr << "Warning: " << text << '\n';
      }
      return false;
    }
    if (message->contains("error")) {
      note_error(path, message->at("error"));
      return true;
    }
    results_by_folder_[file.folder].push_back(replay_.results.size());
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
  std::map<fs::path, std::vector<size_t>> results_by_folder_;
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
  Dispatcher dispatcher(subjects, flags, fail_on);
  std::vector<ReplayFile> files;
  for (const std::string& path : flags.paths) {
    const ReplayFiles found = files_at(path);
    append(files, found.files);
    for (const auto& [unread, message] : found.errors) {
      dispatcher.note_error(unread, message);
    }
  }
  const OwnFile junit{flags.junit, "skew replay", OwnFile::Syntax::markup,
                      R"(<testsuite name="skew replay")"};
  if (!flags.junit.empty()) {
    junit.claim();
    make_output_folder(fs::absolute(flags.junit).parent_path());
  }
  for (const auto& [subject, chosen] : plan(subjects, files)) {
    dispatcher.run(subject, chosen);
  }
  const Replay& replay = dispatcher.finish();
  std::cout << (flags.json ? to_json_text(replay) : closing_line(replay));
  if (!flags.junit.empty()) {
    junit.write(to_junit(replay));
  }
  if (!replay.errors.empty()) {
    return Exit::bad_input;
  }
  if (std::ranges::any_of(replay.results, &ReplayResult::unexpected)) {
    return Exit::unexpected;
  }
  return std::ranges::any_of(replay.results, &ReplayResult::is_work_undone) ? Exit::undecided
                                                                            : Exit::fine;
}

}  // namespace skew
