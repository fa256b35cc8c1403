#include "reports/render/replay_results.h"

#include <algorithm>
#include <map>

#include "base/json.h"
#include "reports/render/junit.h"

namespace skew {
namespace {

std::string explanation(const ReplayResult& result) {
  const Outcome& outcome = result.outcome;
  if (is_finding(outcome.verdict)) {
    return formatted("call {}: {}", outcome.call + 1, outcome.detail);
  }
  const bool is_listed = outcome.cause.empty() && !outcome.unchecked.empty();
  return one_line(first_line(is_listed ? outcome.unchecked.front() : outcome.cause));
}

// What went unchecked, as far as `said` does not say it already, and the notes.
std::vector<std::string> small_print(const ReplayResult& result, const std::string& said) {
  std::vector<std::string> lines;
  for (const std::string& part : result.outcome.unchecked) {
    if (said.empty() || !(part == said || part == "the results: " + said)) {
      lines.push_back("unchecked: " + one_line(part));
    }
  }
  for (const std::string& remark : result.remarks) {
    lines.push_back("note: " + one_line(remark));
  }
  return lines;
}

// How a regression case stands; empty where there is nothing to add to its verdict.
std::string_view status_of(const ReplayResult& result) {
  const Verdict verdict = result.outcome.verdict;
  if (result.is_on_baseline && verdict != result.expected) {
    return "on the baseline too";
  }
  if (is_finding(result.expected)) {
    if (verdict == Verdict::pass) {
      return "fixed";
    }
    return is_finding(verdict) ? "still failing" : "";
  }
  return result.in_corpus && result.unexpected && is_finding(verdict) ? "regressed" : "";
}

std::string name_of(const ReplayResult& result) {
  return result.names_target
             ? formatted("{} [{}, PyTorch {}]", result.path, result.target, result.torch_version)
             : result.path;
}

std::string verdict_text(const ReplayResult& result) {
  const std::string_view status = status_of(result);
  std::string text = formatted("{}{}{}", status, status.empty() ? "" : ": ",
                               verdict_names[result.outcome.verdict]);
  if (result.expected == Verdict::pass) {
    return text;
  }
  return result.expected == result.outcome.verdict
             ? text + ", as expected"
             : formatted("{}, but {} was expected", text, verdict_names[result.expected]);
}

}  // namespace

std::string to_text(const ReplayResult& result) {
  std::string text = formatted("{}: {}\n", one_line(name_of(result)), verdict_text(result));
  const std::string why = result.expected == result.outcome.verdict ? "" : explanation(result);
  if (!why.empty()) {
    text += formatted("  {}\n", join(split(why, '\n'), "\n  "));
  }
  for (const std::string& line : small_print(result, why)) {
    text += formatted("  {}\n", line);
  }
  return text;
}

std::string closing_line(const Replay& replay) {
  const auto unexpected = std::ranges::count_if(replay.results, &ReplayResult::unexpected);
  const auto neither = std::ranges::count_if(replay.results, [](const ReplayResult& result) {
    return is_undecided(result.outcome.verdict) || result.is_tolerated();
  });
  std::string line =
      formatted("{} passed, {} failed", std::ssize(replay.results) - unexpected - neither,
                unexpected + std::ssize(replay.errors));
  std::map<Verdict, int> others;
  for (const ReplayResult& result : replay.results) {
    if (is_undecided(result.outcome.verdict) || result.is_tolerated()) {
      ++others[result.outcome.verdict];
    }
  }
  for (const auto& [verdict, count] : others) {
    line += formatted(", {} {}", count, verdict_names[verdict]);
  }
  if (const auto undone = std::ranges::count_if(replay.results, &ReplayResult::is_work_undone);
      undone > 0) {
    line += formatted("; {} could not be checked", undone);
  }
  std::vector<std::string> standings;
  for (const std::string_view status :
       {"regressed", "fixed", "still failing", "on the baseline too"}) {
    if (const auto count = std::ranges::count(replay.results, status, status_of); count > 0) {
      standings.push_back(formatted("{} {}", count, status));
    }
  }
  return (standings.empty() ? "" : join(standings, ", ") + "\n") + line + "\n";
}

std::string to_json_text(const Replay& replay) {
  Json json{{"results", Json::array()}, {"errors", Json::array()}};
  for (const ReplayResult& result : replay.results) {
    json["results"].push_back({{"path", result.path},
                               {"verdict", verdict_names[result.outcome.verdict]},
                               {"expected", verdict_names[result.expected]},
                               {"detail", explanation(result)},
                               {"target", result.target},
                               {"torch", result.torch_version},
                               {"status", status_of(result)},
                               {"unchecked", result.outcome.unchecked},
                               {"notes", result.remarks}});
  }
  for (const auto& [path, message] : replay.errors) {
    json["errors"].push_back({{"path", path}, {"message", message}});
  }
  return to_document(json);
}

std::string to_junit(const Replay& replay) {
  using Result = JunitCase::Result;
  std::vector<JunitCase> cases;
  for (const ReplayResult& result : replay.results) {
    Result shown = is_undecided(result.outcome.verdict) || result.is_tolerated() ? Result::skipped
                                                                                 : Result::passed;
    if (result.unexpected || result.is_work_undone()) {
      shown = result.unexpected ? Result::failure : Result::error;
    }
    cases.push_back({.name = name_of(result),
                     .result = shown,
                     .message = verdict_text(result),
                     .detail = explanation(result),
                     .seconds = result.seconds,
                     .output = join(small_print(result, ""), "\n")});
  }
  for (const auto& [path, message] : replay.errors) {
    cases.push_back({path, Result::error, message});
  }
  return to_junit("skew replay", cases);
}

}  // namespace skew
