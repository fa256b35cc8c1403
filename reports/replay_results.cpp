#include "reports/replay_results.h"

#include <algorithm>
#include <map>

#include "reports/json.h"
#include "reports/junit.h"

namespace skew {
namespace {

std::string explanation(const ReplayResult& result) {
  const Outcome& outcome = result.outcome;
  return is_finding(outcome.verdict) ? formatted("call {}: {}", outcome.call + 1, outcome.detail)
                                     : one_line(first_line(outcome.cause));
}

// How a regression case stands; empty where there is nothing to add to its verdict.
std::string_view status_of(const ReplayResult& result) {
  const Verdict verdict = result.outcome.verdict;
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

bool is_undecided(const ReplayResult& result) {
  const Verdict verdict = result.outcome.verdict;
  return !result.unexpected && verdict != Verdict::pass && !is_finding(verdict);
}

}  // namespace

std::string to_text(const ReplayResult& result) {
  std::string text = formatted("{}: {}\n", one_line(name_of(result)), verdict_text(result));
  if (const std::string why = explanation(result);
      !why.empty() && result.expected != result.outcome.verdict) {
    text += formatted("  {}\n", join(split(why, '\n'), "\n  "));
  }
  for (const std::string& remark : result.remarks) {
    text += formatted("  note: {}\n", one_line(remark));
  }
  return text;
}

std::string closing_line(const Replay& replay) {
  const auto unexpected = std::ranges::count_if(replay.results, &ReplayResult::unexpected);
  const auto undecided = std::ranges::count_if(replay.results, is_undecided);
  std::string line =
      formatted("{} passed, {} failed", std::ssize(replay.results) - unexpected - undecided,
                unexpected + std::ssize(replay.errors));
  std::map<Verdict, int> others;
  for (const ReplayResult& result : replay.results) {
    if (is_undecided(result)) {
      ++others[result.outcome.verdict];
    }
  }
  for (const auto& [verdict, count] : others) {
    line += formatted(", {} {}", count, verdict_names[verdict]);
  }
  std::vector<std::string> standings;
  for (const std::string_view status : {"regressed", "fixed", "still failing"}) {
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
    const Result otherwise = is_undecided(result) ? Result::skipped : Result::passed;
    cases.push_back({name_of(result), result.unexpected ? Result::failure : otherwise,
                     verdict_text(result), explanation(result), result.seconds});
  }
  for (const auto& [path, message] : replay.errors) {
    cases.push_back({path, Result::error, message});
  }
  return to_junit("skew replay", cases);
}

}  // namespace skew
