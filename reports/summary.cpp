#include "reports/summary.h"

#include <algorithm>

#include "graph/support/files.h"
#include "reports/json.h"
#include "reports/terminal.h"

namespace skew {
namespace {

constexpr int summary_format = 1;

// The keys that map straight to members, for both directions.
template <typename AnySummary, typename Visit>
void for_each_field(AnySummary& summary, const Visit& visit) {
  visit("seed", summary.seed);
  visit("settings", summary.settings);
  visit("versions", summary.versions);
  visit("cases", summary.cases);
  visit("screened", summary.screened);
  visit("inconclusive", summary.inconclusive);
  visit("reference_crashes", summary.reference_crashes);
  visit("unconfirmed", summary.unconfirmed);
  visit("cpu_seconds", summary.cpu_seconds);
  visit("wall_seconds", summary.wall_seconds);
  visit("findings", summary.findings);
  visit("refusals", summary.refusals);
  visit("checked_by", summary.checked_by);
  visit("features", summary.features);
  visit("operators", summary.operators);
  visit("dtypes", summary.dtypes);
  visit("lanes", summary.lanes);
  visit("steering", summary.steering);
}

}  // namespace

void write_summary(const std::filesystem::path& folder, const Summary& summary) {
  Json json{{"format", summary_format}};
  for_each_field(summary, [&](const char* key, const auto& member) { json[key] = member; });
  write_file(folder / "summary.json", to_document(json));
}

std::optional<Summary> read_summary(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "summary.json";
  if (!std::filesystem::exists(path)) {
    return std::nullopt;
  }
  Summary summary;
  try {
    const Json json = Json::parse(read_file(path));
    if (json.at("format") != summary_format) {
      throw InputError(
          formatted("this skew reads format {}, not {}", summary_format, json.at("format").dump()));
    }
    for_each_field(summary, [&](const char* key, auto& member) { json.at(key).get_to(member); });
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not a campaign's summary: {}", path.string(), error.what()));
  }
  summary.findings = read_findings(folder / "findings");
  return summary;
}

std::string to_text(const Summary& summary, const std::filesystem::path& folder) {
  const auto shares = [&](const Counts& counts) {
    return join(counts, ", ", [&](const auto& entry) {
      return formatted("{} {}", one_line(entry.first), percentage(entry.second, summary.cases));
    });
  };
  std::string text =
      formatted("{} in {} ({:.1f} CPU-seconds), {} inconclusive\n", counted(summary.cases, "case"),
                duration_text(summary.wall_seconds), summary.cpu_seconds,
                percentage(summary.inconclusive, summary.cases));
  const auto add = [&](bool needed, const std::string& line) { text += needed ? line + "\n" : ""; };
  add(!summary.features.empty(), "  cases with: " + shares(summary.features));
  add(!summary.dtypes.empty(), "  dtypes: " + shares(summary.dtypes));
  add(!summary.operators.empty(),
      formatted("  {}; summary.json counts each", counted(summary.operators.size(), "operator")));
  add(!summary.checked_by.empty(), "  checked by: " + shares(summary.checked_by));
  add(summary.screened > 0, formatted("  screened under meta: {} more", summary.screened));
  add(!summary.versions.empty(), "  " + join(summary.versions, ", ", [](const auto& entry) {
                                   return entry.first + " " + entry.second;
                                 }));
  for (const auto& [reason, count] : summary.refusals) {
    add(true, formatted("  refused {}: {}", count, reason));
  }
  add(summary.reference_crashes > 0, formatted("  eager itself crashed or hung on {}: {}",
                                               counted(summary.reference_crashes, "case"),
                                               (folder / "reference-crashes").string()));
  add(summary.unconfirmed > 0,
      formatted("  {} did not repeat in a fresh process: {}",
                counted(summary.unconfirmed, "failure"), (folder / "unconfirmed").string()));
  add(true, summary.findings.empty() ? "No findings."
                                     : counted(summary.findings.size(), "finding") + ":");
  for (const Finding& finding : summary.findings) {
    add(true,
        formatted(
            "  {}\n    {} severity, {}, seen {}: {}", finding.title,
            severity_names[finding.severity],
            counted(finding.ops.size(), "node") + (finding.reduced ? "" : " (partly reduced)"),
            counted(finding.count, "time"), (folder / "findings" / finding.id).string()));
  }
  return text;
}

}  // namespace skew
