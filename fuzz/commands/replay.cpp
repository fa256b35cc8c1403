// `skew replay`.
#include <algorithm>
#include <deque>
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/triage/checker.h"
#include "graph/case/version_range.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "graph/yaml/case_file.h"
#include "reports/replay_results.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr size_t batch_size = 32;

// Hidden files are editors' and archivers' leavings. A finding's original case is not its case.
bool is_case_file(const fs::path& path) {
  std::string extension = path.extension().string();
  std::ranges::transform(extension, extension.begin(),
                         [](unsigned char letter) { return std::tolower(letter); });
  return (extension == ".yaml" || extension == ".yml") &&
         !path.filename().string().starts_with('.') &&
         !(path.filename() == "original.yaml" && fs::exists(path.parent_path() / "finding.json"));
}

std::vector<fs::path> files_at(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) {
    return {path};
  }
  std::vector<fs::path> files;
  for (const auto& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    if (!entry.is_directory(ignored) && is_case_file(entry.path())) {
      files.push_back(entry.path());
    }
  }
  if (files.empty()) {
    throw InputError(formatted("{}: there is no .yaml file in this folder", path.string()));
  }
  std::ranges::sort(files);
  return files;
}

// The first expectation that applies.
Verdict expected_of(const Case& test, const Selection& selection, std::string_view torch_version) {
  for (const Expectation& expectation : test.expectations) {
    if (expectation.target == selection.target &&
        version_in_range(torch_version, expectation.torch) &&
        (expectation.device.empty() || expectation.device == selection.device)) {
      return expectation.verdict;
    }
  }
  return Verdict::pass;
}

struct Loaded {
  fs::path path;
  Case test;
};

ReplayResult replay_case(const Loaded& loaded, std::deque<Checker>& checkers, Severity fail_on) {
  const Clock::time_point start = Clock::now();
  const Selection& selection = checkers.front().selection();
  const auto& [path, test] = loaded;
  ReplayResult result{
      .path = path.string(),
      .expected = expected_of(test, selection, checkers.front().facts().torch_version)};
  if (test.device != selection.device) {
    result.outcome = {.verdict = Verdict::skipped,
                      .cause = formatted("the case needs the device {}", test.device)};
    return result;
  }
  for (auto checker = checkers.begin();
       checker != checkers.end() && !is_finding(result.outcome.verdict); ++checker) {
    try {
      if (Outcome outcome = checker->check(test); outcome.verdict > result.outcome.verdict) {
        result.outcome = std::move(outcome);
      }
    } catch (const InputError& error) {
      throw InputError(formatted("{}: {}", path.string(), error.what()));
    }
  }
  const Verdict verdict = result.outcome.verdict;
  const bool grave = is_finding(verdict) && severity_of(verdict, selection.is_builtin()) >= fail_on;
  result.unexpected = verdict != result.expected && (grave || result.expected != Verdict::pass);
  result.seconds = seconds_since(start);
  return result;
}

}  // namespace

Case load_case_at(const fs::path& path) {
  if (path.extension() == ".py") {
    throw InputError(
        formatted("{}: this is a Python script, and skew reads case files in YAML", path.string()));
  }
  std::error_code ignored;
  return load_case(fs::exists(path / "finding.json", ignored) ? path / "case.yaml" : path);
}

Exit replay_command(const Subject& subject, const ReplayFlags& flags, Severity fail_on) {
  std::vector<fs::path> files;
  for (const std::string& path : flags.paths) {
    append(files, files_at(path));
  }
  if (!flags.junit.empty()) {
    make_output_folder(fs::absolute(flags.junit).parent_path());
  }
  std::deque<Checker> checkers;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    checkers.emplace_back(subject.with(selection));
  }
  for (const std::string& warning : checkers.front().facts().warnings) {
    std::cerr << "Warning: " << warning << '\n';
  }
  Replay replay;
  const auto attempt = [&](const fs::path& path, const auto& action) {
    try {
      action();
    } catch (const InputError& error) {
      replay.errors.emplace_back(path.string(), error.what());
      std::cerr << error.what() << '\n';
    }
  };
  for (std::span rest(files); !rest.empty();
       rest = rest.subspan(std::min(batch_size, rest.size()))) {
    std::vector<Loaded> batch;
    for (const fs::path& path : rest.first(std::min(batch_size, rest.size()))) {
      attempt(path, [&] {
        batch.push_back({path, on_selected_device(subject.selection, load_case_at(path))});
      });
    }
    std::vector<Case> upcoming = mapped(batch, &Loaded::test);
    std::erase_if(upcoming,
                  [&](const Case& test) { return test.device != subject.selection.device; });
    checkers.front().prepare(upcoming);
    for (const Loaded& loaded : batch) {
      attempt(loaded.path, [&] {
        replay.results.push_back(replay_case(loaded, checkers, fail_on));
        std::cout << (flags.json ? "" : to_text(replay.results.back())) << std::flush;
      });
    }
  }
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
