#include "reports/render/campaign_reports.h"

#include <algorithm>

#include "base/algorithm.h"
#include "reports/render/coverage.h"
#include "reports/render/junit.h"
#include "reports/render/markdown.h"
#include "reports/render/markup.h"
#include "reports/render/page.h"
#include "reports/render/terminal.h"
#include "reports/store/unchecked.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

OwnFile markdown_file(const fs::path& folder) {
  return {folder / "summary.md", "skew", OwnFile::Syntax::prose, " CPU-seconds), "};
}

OwnFile junit_file(const fs::path& folder) {
  return {folder / "junit.xml", "skew", OwnFile::Syntax::markup, R"("skew" name="campaign")"};
}

OwnFile html_file(const fs::path& folder) {
  return {folder / "report.html", "skew", OwnFile::Syntax::markup, "<h2>What was exercised</h2>"};
}

bool is_undecided(const Summary& summary) {
  return !summary.is_alarming() && !unchecked_in(summary).empty();
}

std::string totals_line(const Summary& summary) {
  return formatted("{} in {} ({:.1f} CPU-seconds), {} inconclusive", counted(summary.cases, "case"),
                   duration_text(summary.wall_seconds), summary.cpu_seconds,
                   percentage(summary.inconclusive, summary.cases));
}

// "checking 61%, reducing 30%, generating 9%"
std::string time_shares(const Summary& summary) {
  std::vector<std::pair<double, std::string>> tasks;
  double total = 0;
  for (const auto& [task, seconds] : summary.job_seconds) {
    if (seconds > 0) {
      tasks.emplace_back(seconds, task);
      total += seconds;
    }
  }
  std::ranges::sort(tasks, std::greater());
  return join(tasks, ", ", [&](const auto& task) {
    return formatted("{} {:.1f}%", one_line(task.second), 100 * task.first / total);
  });
}

// The most frequent reasons.
std::string refusal_lines(const Summary& summary) {
  constexpr size_t most_lines = 12;
  std::vector<std::pair<std::string, uint64_t>> reasons(summary.refusals.begin(),
                                                        summary.refusals.end());
  std::ranges::stable_sort(reasons, std::greater(), [](const auto& entry) { return entry.second; });
  std::string text;
  uint64_t others = 0;
  for (size_t i = 0; i < reasons.size(); ++i) {
    if (const auto& [reason, count] = reasons[i]; i < most_lines) {
      text += formatted("  refused {}: {}\n", count, one_line(reason));
    } else {
      others += count;
    }
  }
  text += others > 0 ? formatted("  refused {} for other reasons\n", others) : "";
  if (const size_t count = summary.declined.size() - summary.declined.count(any_operator);
      count > 0) {
    text += formatted("  it declines {} in some dtype; the report lists them\n",
                      counted(count, "operator"));
  }
  return text;
}

std::string versions_line(const Summary& summary) {
  return join(summary.versions, ", ",
              [](const auto& entry) { return one_line(entry.first + " " + entry.second); });
}

// "new, high severity, 1 node, seen 3 times"
std::string standing_of(const Finding& finding) {
  return formatted(
      "{}, {} severity, {}{}{}{}{}{}", status_names[finding.status],
      severity_names[finding.severity], counted(finding.ops.size(), "node"),
      finding.reduced ? "" : " (partly reduced)",
      finding.status == Status::fixed ? "" : ", seen " + counted(finding.count, "time"),
      finding.variants.empty() ? "" : ", " + counted(finding.variants.size(), "variant"),
      finding.needs.empty() ? "" : ", needs " + join(finding.needs, " and "),
      finding.is_flaky() ? ", flaky: " + flakiness_of(finding) : "");
}

std::string markdown_row(const Finding& finding) {
  std::string note = markdown_text(finding.note);
  if (!finding.link.empty()) {
    note += is_web_address(finding.link) ? formatted(" <{}>", finding.link)
                                         : " " + markdown_text(finding.link);
  }
  if (!finding.needs.empty()) {
    note += formatted(" Needs {}.", markdown_text(join(finding.needs, ", ")));
  }
  if (finding.is_flaky()) {
    note += formatted(" Flaky: {}.", flakiness_of(finding));
  }
  return formatted("| {} | {} | {} | {} | {} | {} | {} | {} |\n", status_names[finding.status],
                   severity_names[finding.severity], markdown_text(finding.title),
                   markdown_text(finding.target), finding.ops.size(),
                   finding.status == Status::fixed ? 0 : finding.count, markdown_text(finding.id),
                   trimmed(note));
}

// CI services cut off a summary at about a megabyte.
std::string to_markdown(const Summary& summary, const fs::path& folder) {
  constexpr size_t most_rows = 100;
  std::string text =
      formatted("# {}\n\n**{}.** {}. {}\n", markdown_text(title_of(summary)), headline_of(summary),
                totals_line(summary), markdown_text(versions_line(summary)));
  for (const std::string& caveat : caveats_of(summary, folder)) {
    text += formatted("\n> {}\n", markdown_text(caveat));
  }
  const std::vector<const Finding*> order = in_report_order(summary);
  if (!order.empty()) {
    text +=
        "\n| Status | Severity | Finding | Target | Nodes | Seen | Id | Note |\n"
        "|---|---|---|---|--:|--:|---|---|\n";
  }
  for (const Finding* finding : std::span(order).first(std::min(order.size(), most_rows))) {
    text += markdown_row(*finding);
  }
  return order.size() <= most_rows
             ? text
             : formatted("{}\nreport.html has the other {}.\n", text, order.size() - most_rows);
}

// A finding fails if it counts for the exit code, is skipped if it does not, and passes once fixed.
// The campaign itself is in error where the exit code is 4.
std::string to_junit(const Summary& summary) {
  using Result = JunitCase::Result;
  const Result undone = is_undecided(summary) ? Result::error : Result::skipped;
  const std::vector<std::string> gaps = unchecked_in(summary);
  std::vector<JunitCase> cases{{"campaign", gaps.empty() ? Result::passed : undone,
                                gaps.empty() ? "" : gaps.front(), join(gaps, "\n"),
                                summary.wall_seconds}};
  for (const Finding* finding : in_report_order(summary)) {
    const Result otherwise = finding->status == Status::fixed ? Result::passed : Result::skipped;
    const std::string contrasts = join(finding->contrasts, "", [](const Contrast& line) {
      return formatted("  {}: eager {}, compiled {}\n", line.what, line.eager, line.compiled);
    });
    cases.push_back(
        {.name = formatted("{} [{}]", finding->title, finding->id),
         .result = finding->is_alarming(summary.policy.fail_on) ? Result::failure : otherwise,
         .message = standing_of(*finding),
         .detail = formatted("{}\n{}findings/{}\n{}", finding->difference, contrasts, finding->id,
                             trimmed(finding->note + " " + finding->link))});
  }
  for (const std::string& shard : summary.missing_shards) {
    cases.push_back({"shard " + shard, undone, "it is missing"});
  }
  return to_junit(title_of(summary), cases);
}

}  // namespace

std::string title_of(const Summary& summary) {
  const auto target = summary.settings.find("target");
  if (!summary.policy.title.empty()) {
    return summary.policy.title;
  }
  return target == summary.settings.end() ? "skew campaign" : "skew on " + target->second;
}

std::string headline_of(const Summary& summary) {
  std::map<Status, size_t> counts;
  for (const Finding* finding : in_report_order(summary)) {
    ++counts[finding->status];
  }
  const std::string findings = join(counts, ", ", [](const auto& entry) {
    return formatted("{} {}", entry.second, status_names[entry.first]);
  });
  return formatted("{}{}", counts.empty() ? "No findings" : findings,
                   is_undecided(summary) ? "; undecided" : "");
}

std::string flakiness_of(const Finding& finding) {
  return finding.is_flaky() ? formatted("{} of {} runs", finding.repeats, finding.attempts) : "";
}

std::vector<std::string> caveats_of(const Summary& summary, const fs::path& folder) {
  std::vector<std::string> caveats = unchecked_in(summary);
  if (is_undecided(summary)) {
    caveats.insert(caveats.begin(), "Undecided (exit code 4): what was asked was not all checked.");
  }
  if (summary.ending == RunEnd::request || summary.ending == RunEnd::signal) {
    caveats.emplace_back("It was told to stop. The same command resumes it.");
  }
  const auto is_case = [](const fs::path& file) { return file.extension() == ".yaml"; };
  if (const size_t count = std::ranges::count_if(entries_of(folder / "unreduced"), is_case);
      count > 0) {
    caveats.push_back(
        formatted("{} in unreduced/, which a resumed run looks into", counted(count, "failure")));
  }
  return caveats;
}

void claim_reports(const fs::path& folder) {
  for (OwnFile report : {markdown_file(folder), junit_file(folder), html_file(folder)}) {
    if (!is_there(folder / "summary.json")) {
      report.earlier_mark.clear();
    }
    report.claim();
  }
}

void write_reports(const fs::path& folder, const Summary& summary) {
  markdown_file(folder).write(to_markdown(summary, folder));
  junit_file(folder).write(to_junit(summary));
  html_file(folder).write(html_report(summary, folder));
}

std::string to_text(const Summary& summary, const fs::path& folder) {
  const auto shares = [&](const Counts& counts) {
    return join(counts, ", ", [&](const auto& entry) {
      return formatted("{} {}", one_line(entry.first), percentage(entry.second, summary.cases));
    });
  };
  std::string text = totals_line(summary) + "\n";
  const auto add = [&](bool needed, const std::string& line) { text += needed ? line + "\n" : ""; };
  add(!summary.features.empty(), "  cases with: " + shares(summary.features));
  add(!summary.dtypes.empty(), "  dtypes: " + shares(summary.dtypes));
  add(!summary.operators.empty(),
      formatted("  {}; summary.json counts each", counted(summary.operators.size(), "operator")));
  add(!summary.checked_by.empty(), "  checked by: " + shares(summary.checked_by));
  for (const auto& [name, coverage] : read_coverages(folder)) {
    add(true, "  reached of " + coverage_text(name, coverage));
  }
  add(summary.screened > 0, formatted("  only screened: {} more", summary.screened));
  add(!summary.job_seconds.empty(), "  time: " + time_shares(summary));
  add(!summary.versions.empty(), "  " + versions_line(summary));
  text += refusal_lines(summary);
  add(summary.reference_crashes > 0, formatted("  eager itself crashed or hung on {}: {}",
                                               counted(summary.reference_crashes, "case"),
                                               (folder / "reference-crashes").string()));
  add(summary.unconfirmed > 0,
      formatted("  {} did not repeat in a fresh process: {}",
                counted(summary.unconfirmed, "failure"), (folder / "unconfirmed").string()));
  add(summary.on_baseline > 0,
      formatted("  {} on the baseline too", counted(summary.on_baseline, "failure")));
  add(summary.passed_over > 0,
      formatted("  {} of low severity passed over; --fail-on low investigates all",
                counted(summary.passed_over, "failure")));
  for (const std::string& caveat : caveats_of(summary, folder)) {
    add(true, one_line(caveat));
  }
  add(true, "Report: " + (folder / "report.html").string());
  const std::vector<const Finding*> order = in_report_order(summary);
  add(true, order.empty() ? "No findings." : counted(order.size(), "finding") + ":");
  for (const Finding* finding : order) {
    const bool is_here = finding->status != Status::fixed;
    add(true, formatted("  {}\n    {}: {}", one_line(finding->title), standing_of(*finding),
                        is_here ? (folder / "findings" / finding->id).string() : finding->id));
    const std::string known = one_line(trimmed(finding->note + " " + finding->link));
    add(!known.empty(), "    " + known);
  }
  return text;
}

}  // namespace skew
