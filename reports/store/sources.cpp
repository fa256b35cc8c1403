#include "reports/store/sources.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/algorithm.h"
#include "reports/store/run_record.h"
#include "reports/store/unchecked.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

std::string value_of(const Settings& settings, const std::string& name) {
  const auto found = settings.find(name);
  return found == settings.end() ? "" : found->second;
}

// Its index, and how many there are.
std::pair<uint64_t, uint64_t> shard_of(const Summary& summary) {
  constexpr uint64_t most_shards = 1U << 16U;
  const std::string text = value_of(summary.settings, "shard");
  const size_t slash = text.find('/');
  const uint64_t count =
      slash == std::string::npos ? 1 : std::strtoull(&text[slash + 1], nullptr, 10);
  return {std::strtoull(text.c_str(), nullptr, 10), std::clamp<uint64_t>(count, 1, most_shards)};
}

// What the shards of one campaign have in common.
std::string campaign_name(const Summary& summary) {
  std::string name = value_of(summary.settings, "target");
  for (const auto& [flag, value] : summary.settings) {
    if (flag != "target" && flag != "shard" && !value.empty()) {
      name += formatted(", {} {}", flag, value);
    }
  }
  return formatted("{}, seed {}", name, summary.seed);
}

std::string with_version(const std::string& name, const Summary& summary) {
  const std::string version = value_of(summary.versions, "torch");
  return version.empty() ? name : formatted("{}, PyTorch {}", name, version);
}

std::string source_name(const Source& source) {
  const std::string name = with_version(campaign_name(source.summary), source.summary);
  return source.is_shard() ? formatted("{}, shard {}", name, source.summary.settings.at("shard"))
                           : name;
}

std::vector<std::string> missing_shards(const std::vector<Source>& sources) {
  struct Group {
    uint64_t count = 0;
    std::set<uint64_t> present;
  };
  std::map<std::string, Group> groups;
  for (const Source& source : sources) {
    const auto [index, count] = shard_of(source.summary);
    const std::string name = with_version(campaign_name(source.summary), source.summary);
    Group& group = groups.try_emplace(name, Group{count}).first->second;
    if (group.count != count) {
      throw InputError(
          formatted("the campaign ({}) is given both in {} and in {}, which share cases", name,
                    counted(group.count, "shard"), counted(count, "shard")));
    }
    group.present.insert(index);
  }
  std::vector<std::string> missing;
  for (const auto& [name, group] : groups) {
    for (uint64_t index = 0; index < group.count; ++index) {
      if (!group.present.contains(index)) {
        missing.push_back(formatted("{}/{}{}", index, group.count,
                                    groups.size() > 1 ? formatted(" ({})", name) : ""));
      }
    }
  }
  return missing;
}

void add_counts(Summary& total, const Summary& part) {
  for (const auto member :
       {&Summary::cases, &Summary::screened, &Summary::inconclusive, &Summary::reference_crashes,
        &Summary::unconfirmed, &Summary::passed_over, &Summary::on_baseline, &Summary::skipped,
        &Summary::uninvestigated}) {
    total.*member += part.*member;
  }
  for (const auto member : {&Summary::refusals, &Summary::checked_by, &Summary::features,
                            &Summary::operators, &Summary::dtypes}) {
    for (const auto& [name, count] : part.*member) {
      (total.*member)[name] += count;
    }
  }
  merge_into(total.declined, part.declined);
  total.cpu_seconds += part.cpu_seconds;
  for (const auto& [task, seconds] : part.job_seconds) {
    total.job_seconds[task] += seconds;
  }
}

// A case is fixed only if it passed wherever it was tried, and still fails if it did anywhere.
void add_judgement(Summary& total, const Summary& part) {
  Policy& policy = total.policy;
  policy.title = policy.title.empty() ? part.policy.title : policy.title;
  policy.history = policy.history.empty() ? part.policy.history : policy.history;
  policy.fail_on = std::min(policy.fail_on, part.policy.fail_on);
  append(policy.known, part.policy.known);
  sort_unique(policy.known);
  for (const auto& [id, verdict] : part.rechecks) {
    std::string& worst = total.rechecks.try_emplace(id, verdict).first->second;
    const bool still_fails = is_finding(verdict_names.find(verdict).value_or(Verdict::pass));
    worst = still_fails || worst == verdict_names[Verdict::pass] ? verdict : worst;
  }
  for (const Finding& entry : part.fixed) {
    if (entry.is_only_in_corpus() && !contains(mapped(total.fixed, &Finding::id), entry.id)) {
      total.fixed.push_back(entry);
    }
  }
  total.run = std::max(total.run, part.run);
  total.finished = total.finished && part.finished;
}

void keep_common(Settings& common, const Settings& other) {
  std::erase_if(common,
                [&](const auto& entry) { return value_of(other, entry.first) != entry.second; });
}

// It then has no PyTorch version, and would not be known again.
bool never_started(const Summary& summary) {
  return summary.versions.empty() && summary.findings.empty();
}

// That a finished campaign was started once more takes nothing from what it has checked.
Share share_of(const Source& source) {
  Summary part = source.summary;
  if (part.ending == RunEnd::idle && part.cases > 0) {
    part.ending = RunEnd::budget;
  }
  return {source_name(source), part.cases, part.findings.size(), part.finished, unchecked_in(part)};
}

}  // namespace

std::string Source::key() const {
  return formatted("{:016x}", stable_hash(source_name(*this)));
}

bool Source::is_shard() const {
  return shard_of(summary).second > 1;
}

std::vector<Source> sources_in(const fs::path& folder) {
  std::vector<Source> sources;
  RunId latest = 0;
  for (const fs::path& part : entries_of(folder / "parts")) {
    if (std::optional<Summary> summary = read_summary(part)) {
      latest = std::max(latest, summary->run);
      sources.push_back({std::move(*summary), part});
    }
  }
  const RunRecord run = sources.empty() ? RunRecord() : read_run(folder);
  for (Source& source : sources) {
    // The end of a part's turn is not the end of its share.
    if (!run.finished && run.ending != RunEnd::budget) {
      source.summary.finished = false;
      source.summary.ending = run.ending;
    }
    // A part that the latest run has not reached yet has nothing new.
    if (std::exchange(source.summary.run, latest) != latest) {
      source.summary.rechecks.clear();
    }
  }
  if (sources.empty()) {
    sources = mapped(entries_of(folder / "sources"), [&](const fs::path& file) {
      return Source{read_summary_file(file), folder, true};
    });
  }
  if (std::optional<Summary> own = sources.empty() ? read_summary(folder) : std::nullopt;
      own && !own->lanes.empty()) {
    sources.push_back({std::move(*own), folder});
  }
  std::erase_if(sources, [](const Source& source) { return never_started(source.summary); });
  return sources;
}

std::vector<Share> never_started_in(const fs::path& folder) {
  const std::optional<Summary> own = read_summary(folder);
  const bool is_single = own && !own->lanes.empty();
  if (!is_single && !is_there(folder / "run.json")) {
    return {};  // It is a merge.
  }
  std::vector<fs::path> campaigns = entries_of(folder / "parts");
  std::erase_if(campaigns,
                [&](const fs::path& part) { return is_single || !fs::is_directory(part); });
  std::vector<Share> shares;
  for (const fs::path& campaign : campaigns.empty() ? std::vector{folder} : campaigns) {
    if (const Summary summary = read_summary(campaign).value_or(Summary());
        never_started(summary)) {
      shares.push_back({.name = campaign.string(),
                        .unchecked = {summary.ending == RunEnd::disk
                                          ? unchecked_in(summary).front()
                                          : "No case was checked: it never started"}});
    }
  }
  return shares;
}

std::vector<Source> latest_of(std::vector<Source> sources) {
  const auto progress = [](const Source& source) {
    const Summary& summary = source.summary;
    return std::tuple(summary.cases, summary.run, summary.wall_seconds, !source.is_copy);
  };
  std::map<std::pair<std::string, uint64_t>, std::map<std::string, Source>> ordered;
  for (Source& source : sources) {
    auto& alike = ordered[{campaign_name(source.summary), shard_of(source.summary).first}];
    const auto [kept, is_first] = alike.try_emplace(source_name(source), source);
    if (!is_first && progress(source) > progress(kept->second)) {
      kept->second = std::move(source);
    }
  }
  std::vector<Source> latest;
  for (auto& alike : ordered) {
    for (auto& entry : alike.second) {
      latest.push_back(std::move(entry.second));
    }
  }
  return latest;
}

// Shards run side by side, and what one shard does comes one after another.
Summary totals_of(const std::vector<Source>& sources) {
  if (sources.empty()) {
    return {};
  }
  const Summary& first = sources.front().summary;
  Summary total{.seed = first.seed,
                .settings = first.settings,
                .versions = first.versions,
                .timeline = sum_of(
                    mapped(sources, [](const Source& source) { return source.summary.timeline; })),
                .policy = {.fail_on = Severity::high},
                .finished = true,
                .missing_shards = missing_shards(sources)};
  total.settings.erase("shard");
  std::map<uint64_t, double> seconds;
  for (const Source& source : sources) {
    const Summary& part = source.summary;
    add_counts(total, part);
    add_judgement(total, part);
    total.seed = part.seed == total.seed ? total.seed : 0;
    keep_common(total.settings, part.settings);
    keep_common(total.versions, part.versions);
    total.wall_seconds =
        std::max(total.wall_seconds, seconds[shard_of(part).first] += part.wall_seconds);
    total.parts.push_back(share_of(source));
  }
  return total;
}

}  // namespace skew
