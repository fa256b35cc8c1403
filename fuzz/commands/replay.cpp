// `skew replay`: finds the files, shares them out among processes, and prints the results in order.
#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <set>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/interrupts.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/git_bisect.h"
#include "fuzz/commands/replay_job.h"
#include "fuzz/triage/checker.h"
#include "reports/render/terminal.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A PyTorch target takes as long to start as to check this many.
constexpr size_t files_worth_a_job = 8;

// A path does not travel, since it need not be UTF-8.
Json message_of(const ReplayResult& result) {
  return {{"result",
           {result.outcome, result.expected, result.unexpected, result.seconds, result.target,
            result.torch_version, result.in_corpus, result.remarks, result.is_bystander,
            result.is_on_baseline}}};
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
          .is_bystander = json.at(8),
          .is_on_baseline = json.at(9)};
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
      progress_ = {.file = i, .files = files.size()};
      while (!hear(children[i % jobs], subject, files[i])) {
      }
    }
    status_.clear();
    // They are tidying up.
    for (Child& child : children) {
      child.channel().receive(was_interrupted() ? 0 : for_ever);
    }
  }

  void note_error(const std::string& path, const std::string& message) {
    status_.say(message);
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
              .on_warning = [&](const std::string& text) { parent.send({{"warning", text}}); },
              .on_progress =
                  [&](size_t calls, const Outcome& so_far) {
                    parent.send({{"calls", calls}, {"so_far", so_far}});
                  }}
        .run(files);
  }

  // What is known of a file whose check Ctrl-C has cut short, or never let begin.
  ReplayResult cut_short(const Subject& subject) const {
    ReplayResult result{.outcome = progress_.so_far, .target = subject.selection.target};
    Outcome& outcome = result.outcome;
    outcome.unchecked.push_back(
        progress_.calls == 0 ? "the results: skew was interrupted"
                             : formatted("the rest of the script: skew was interrupted after {}",
                                         counted(progress_.calls, "call")));
    if (!is_finding(outcome.verdict)) {
      outcome = {
          .verdict = Verdict::inconclusive, .cause = "interrupted", .unchecked = outcome.unchecked};
    }
    result.unexpected = is_finding(outcome.verdict) &&
                        subject.selection.contract().severity_of(outcome.verdict) >= fail_on_;
    return result;
  }

  void take(const ReplayFile& file, ReplayResult given, bool is_shown) {
    results_by_folder_[file.folder].push_back(replay_.results.size());
    ReplayResult& result = replay_.results.emplace_back(std::move(given));
    result.path = file.path.string();
    result.names_target = subjects_.targets.size() > 1 || subjects_.pythons.size() > 1;
    status_.clear();
    std::cout << (is_shown && !flags_.json ? to_text(result) : "") << std::flush;
  }

  // Returns whether that was the word on the file.
  bool hear(Child& child, const Subject& subject, const ReplayFile& file) {
    const std::string path = file.path.string();
    if (status_.is_due()) {
      status_.show(formatted(
          "{} | file {} of {} | {}{}", duration_text(seconds_since(start_)), progress_.file + 1,
          progress_.files, one_line(path),
          progress_.calls > 0 ? formatted(" | {} checked", counted(progress_.calls, "call")) : ""));
    }
    const bool is_over = was_interrupted();
    const std::optional<Json> message = child.channel().receive(is_over ? 0 : 0.2);
    if (!message && is_over) {
      take(file, cut_short(subject),
           progress_.calls > 0 || !std::exchange(has_told_of_interrupt_, true));
      return true;
    }
    if (!message) {
      if (child.channel().is_closed() && !was_interrupted()) {
        throw std::runtime_error(
            formatted("the check of {} ended early: {}", path, to_text(child.end())));
      }
      return false;
    }
    if (message->contains("calls")) {
      progress_.calls = message->at("calls");
      progress_.so_far = message->at("so_far");
      return false;
    }
    if (message->contains("warning")) {
      if (const std::string text = message->at("warning"); warnings_.insert(text).second) {
        status_.say("Warning: " + text);
      }
      return false;
    }
    if (message->contains("error")) {
      note_error(path, message->at("error"));
      return true;
    }
    take(file, result_in(message->at("result")), true);
    return true;
  }

  const Subjects& subjects_;
  const ReplayFlags& flags_;
  Severity fail_on_;
  std::set<std::string> warnings_;
  // Of the file whose result comes next.
  struct Progress {
    size_t file = 0;
    size_t files = 0;
    size_t calls = 0;
    Outcome so_far;
  } progress_;
  StatusLine status_;
  Clock::time_point start_ = Clock::now();
  bool has_told_of_interrupt_ = false;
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
  const auto rounds = plan(subjects, files);
  if (flags.is_for_git_bisect) {
    for (const ReplayFile& file : files) {
      failures_known_of(file.path);
    }
    if (!dispatcher.finish().errors.empty()) {
      return Exit::bad_input;
    }
  }
  catch_interrupts();
  try {
    for (const auto& [subject, chosen] : rounds) {
      dispatcher.run(subject, chosen);
    }
  } catch (const std::exception& error) {
    if (!flags.is_for_git_bisect) {
      throw;
    }
    std::cerr << "skew: this build cannot be tested: " << error.what() << '\n';
    return Exit::untestable;
  }
  const Replay& replay = dispatcher.finish();
  std::cout << (flags.json ? to_json_text(replay) : closing_line(replay));
  if (!flags.junit.empty()) {
    junit.write(to_junit(replay));
  }
  if (flags.is_for_git_bisect) {
    return was_interrupted() ? Exit::aborted : exit_for_bisection(replay, fail_on);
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
