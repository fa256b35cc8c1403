#include "reports/store/unchecked.h"

#include <algorithm>

#include "base/algorithm.h"

namespace skew {
namespace {

// Sound targets refuse some cases. One that lets only the most trivial through has not been tested.
constexpr uint64_t most_cases_for_each_compared = 4;

std::string why_it_stopped(const Summary& summary) {
  switch (summary.ending) {
    case RunEnd::none:
      return summary.finished ? "" : "Cut short: it died, or is still running";
    case RunEnd::signal:
      return "Cut short: a signal stopped it before its budget was spent";
    case RunEnd::disk:
      return "Cut short: its folder holds more than --max-disk";
    case RunEnd::idle:
      return summary.cases == 0 ? "No case was checked: the budget allowed none"
                                : "No case was checked in this run: the campaign was already "
                                  "finished, or the time too short. Give a larger budget or "
                                  "another --out";
    case RunEnd::budget:
    case RunEnd::request:
      break;
  }
  return "";
}

std::string why_little_was_compared(const Summary& summary) {
  if (summary.cases == 0) {
    const bool is_said = !why_it_stopped(summary).empty();
    return is_said || !summary.rechecks.empty() ? "" : "No case was checked: it stopped too soon";
  }
  uint64_t refused = 0;
  for (const auto& [reason, count] : summary.refusals) {
    refused += count;
  }
  uint64_t compared = summary.cases;
  std::vector<std::string> others;
  for (const auto& [count, name] : {std::pair(refused, "refused"),
                                    {summary.inconclusive, "inconclusive"},
                                    {summary.skipped, "skipped"},
                                    {summary.reference_crashes, "on which eager crashed or hung"},
                                    {summary.unconfirmed, "whose failure did not repeat"}}) {
    compared -= std::min(count, compared);
    if (count > 0) {
      others.push_back(formatted("{} {}", count, name));
    }
  }
  return compared * most_cases_for_each_compared >= summary.cases
             ? ""
             : formatted("Compared {} of {}: {}", compared, counted(summary.cases, "case"),
                         join(others, ", "));
}

}  // namespace

std::vector<std::string> unchecked_in(const Summary& summary) {
  std::vector<std::string> gaps;
  if (!summary.missing_shards.empty()) {
    gaps.push_back("Missing shards: " + join(summary.missing_shards, ", "));
  }
  for (const Share& part : summary.parts) {
    for (const std::string& gap : part.unchecked) {
      gaps.push_back(formatted("{} ({})", gap, part.name));
    }
  }
  if (summary.parts.empty() || summary.ending == RunEnd::idle) {
    gaps.push_back(why_it_stopped(summary));
  }
  if (summary.parts.empty()) {
    gaps.push_back(why_little_was_compared(summary));
  }
  if (summary.parts.empty() && summary.uninvestigated > 0) {
    gaps.push_back(formatted("{} not investigated: the campaign stopped first. Resume it",
                             counted(summary.uninvestigated, "failure")));
  }
  std::erase(gaps, "");
  return gaps;
}

}  // namespace skew
