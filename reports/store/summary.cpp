#include "reports/store/summary.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/json.h"
#include "reports/store/unchecked.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr int summary_format = 1;

// The keys that map straight to members, for both directions.
template <typename AnySummary, typename Visit>
void for_each_summary_field(AnySummary& summary, const Visit& visit) {
  visit("title", summary.policy.title);
  visit("seed", summary.seed);
  visit("settings", summary.settings);
  visit("versions", summary.versions);
  visit("cases", summary.cases);
  visit("screened", summary.screened);
  visit("inconclusive", summary.inconclusive);
  visit("skipped", summary.skipped);
  visit("reference_crashes", summary.reference_crashes);
  visit("passed_over", summary.passed_over);
  visit("on_baseline", summary.on_baseline);
  visit("unconfirmed", summary.unconfirmed);
  visit("uninvestigated", summary.uninvestigated);
  visit("cpu_seconds", summary.cpu_seconds);
  visit("wall_seconds", summary.wall_seconds);
  visit("job_seconds", summary.job_seconds);
  visit("finished", summary.finished);
  visit("findings", summary.findings);
  visit("fixed", summary.fixed);
  visit("parts", summary.parts);
  visit("missing_shards", summary.missing_shards);
  visit("refusals", summary.refusals);
  visit("declined", summary.declined);
  visit("checked_by", summary.checked_by);
  visit("features", summary.features);
  visit("operators", summary.operators);
  visit("dtypes", summary.dtypes);
  visit("unexercised", summary.unexercised);
  visit("timeline", summary.timeline);
  visit("known", summary.policy.known);
  visit("history", summary.policy.history);
  visit("run", summary.run);
  visit("rechecks", summary.rechecks);
  visit("lanes", summary.lanes);
  visit("steering", summary.steering);
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the JSON library finds them by their arguments'
// namespace.
void to_json(Json& json, const KnownIssue& issue) {
  json = {{"signature", issue.signature},
          {"target", issue.target},
          {"note", issue.note},
          {"link", issue.link}};
}

void from_json(const Json& json, KnownIssue& issue) {
  issue = {json.at("signature"), json.at("target"), json.at("note"), json.at("link")};
}

void to_json(Json& json, const Share& share) {
  json = {{"name", share.name},
          {"cases", share.cases},
          {"findings", share.findings},
          {"finished", share.finished},
          {"unchecked", share.unchecked}};
}

void from_json(const Json& json, Share& share) {
  share = {json.at("name"), json.at("cases"), json.at("findings"), json.at("finished")};
  share.unchecked =
      json.value("unchecked", unchecked_in({.cases = share.cases, .finished = share.finished}));
}
// NOLINTEND(misc-use-internal-linkage)

void merge_into(Declined& total, const Declined& more) {
  for (const auto& [op, reasons] : more) {
    std::map<std::string, std::string>& known = total[op];
    known.insert(reasons.begin(), reasons.end());
    if (known.contains(any_dtype)) {
      std::erase_if(known, [](const auto& entry) { return entry.first != any_dtype; });
    }
  }
}

bool Summary::is_alarming() const {
  return std::ranges::any_of(
      findings, [&](const Finding& finding) { return finding.is_alarming(policy.fail_on); });
}

uint64_t Summary::news() const {
  return std::ranges::count_if(findings, &Finding::is_news);
}

void write_summary_file(const fs::path& path, const Summary& summary) {
  Json json{{"format", summary_format},
            {"fail_on", severity_names[summary.policy.fail_on]},
            {"ending", ending_names[summary.ending]},
            {"unchecked", unchecked_in(summary)}};
  for_each_summary_field(summary, [&](const char* key, const auto& member) { json[key] = member; });
  write_file(path, to_document(json));
}

Summary read_summary_file(const fs::path& path) {
  const std::string text = read_file(path, size_t{1} << 30U);
  Summary summary;
  try {
    const Json json = Json::parse(text);
    require_format(json, summary_format);
    summary.cases = json.at("cases");
    summary.policy.fail_on = severity_names.parse(json.value("fail_on", "medium"));
    summary.ending = ending_names.parse(json.value("ending", ""));
    for_each_summary_field(
        summary, [&](const char* key, auto& member) { read_if_there(json, key, member); });
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not a campaign's summary: {}", path.string(), error.what()));
  }
  return summary;
}

void write_summary(const fs::path& folder, const Summary& summary) {
  write_summary_file(folder / "summary.json", summary);
}

// After a kill, only the summary's counts are in step with its lanes.
std::optional<Summary> read_summary(const fs::path& folder) {
  if (std::error_code ignored; !fs::exists(folder / "summary.json", ignored)) {
    return std::nullopt;
  }
  Summary summary = read_summary_file(folder / "summary.json");
  Counts counts;
  for (const Finding& finding : summary.findings) {
    counts[finding.id] = finding.count;
  }
  summary.findings = read_findings(folder / "findings");
  for (Finding& finding : summary.findings) {
    finding.count = counts.try_emplace(finding.id, finding.count).first->second;
  }
  return summary;
}

std::vector<const Finding*> in_report_order(const Summary& summary) {
  const auto address = [](const Finding& finding) { return &finding; };
  std::vector<const Finding*> order = mapped(summary.findings, address);
  append(order, mapped(summary.fixed, address));
  std::ranges::stable_sort(order, {}, [](const Finding* finding) {
    const bool is_silent = finding->kind <= Verdict::dtype;
    return std::tuple(finding->status, finding->severity == Severity::low, finding->needs.size(),
                      -static_cast<int>(finding->severity), !is_silent);
  });
  return order;
}

}  // namespace skew
