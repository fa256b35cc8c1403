#include "reports/store/merge.h"

#include <algorithm>
#include <set>

#include "base/algorithm.h"
#include "base/files.h"
#include "reports/store/coverage.h"
#include "reports/store/sources.h"
#include "reports/store/variants.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// One finding over all campaigns.
struct Joined {
  Finding finding;  // The best case's.
  fs::path folder;  // Which holds that case.
  Settings settings;
  bool is_duplicate = false;
  Files variants;
};

struct VariantCase {
  FindingVariant variant;
  std::string text;
};

std::set<fs::path> parents_of_findings(const std::vector<Source>& sources) {
  std::set<fs::path> parents;
  for (const Source& source : sources) {
    parents.insert({source.folder / "findings", source.folder / "duplicates"});
  }
  return parents;
}

// Of each id, the smallest case that any folder has, or one that someone has edited.
std::map<std::string, Joined> best_cases(const std::vector<Source>& sources) {
  const auto is_better = [](const Joined& left, const Joined& right) {
    const auto rank = [](const Joined& item) {
      const Finding& finding = item.finding;
      return std::tuple(!finding.reduced, !is_edited(item.folder, finding), finding.needs.size(),
                        finding.ops.size(), finding.case_number);
    };
    return rank(left) != rank(right)
               ? rank(left) < rank(right)
               : read_attachments(left.folder) < read_attachments(right.folder);
  };
  std::map<std::string, Joined> best;
  for (const fs::path& parent : parents_of_findings(sources)) {
    for (const Finding& finding : read_findings(parent)) {
      const Joined candidate{finding, parent / finding.id};
      Joined& kept = best.try_emplace(finding.id, candidate).first->second;
      if (kept.folder != candidate.folder && is_better(candidate, kept)) {
        kept = candidate;
      }
    }
  }
  return best;
}

// Of each id, the shortest. A finding of that id comes first, since any merge may make it a
// variant.
std::map<std::string, VariantCase> best_variants(const std::vector<Source>& sources,
                                                 const std::map<std::string, Joined>& findings) {
  const auto rank = [](const VariantCase& item) {
    return std::tuple(!item.variant.reduced, item.text.size(), std::string_view(item.text));
  };
  std::map<std::string, VariantCase> best;
  for (const fs::path& parent : parents_of_findings(sources)) {
    for (const Finding& finding : read_findings(parent)) {
      for (const FindingVariant& variant : finding.variants) {
        if (const fs::path file = parent / finding.id / variant.file(); is_there(file)) {
          const VariantCase candidate{variant, read_file(file)};
          VariantCase& kept = best.try_emplace(variant.id, candidate).first->second;
          kept = rank(candidate) < rank(kept) ? candidate : kept;
        }
      }
    }
  }
  for (auto& [id, kept] : best) {
    if (findings.contains(id) && is_there(findings.at(id).folder / "case.yaml")) {
      kept = {as_variant(findings.at(id).finding), read_file(findings.at(id).folder / "case.yaml")};
    }
  }
  return best;
}

// Those that the campaigns themselves list, so that the order of earlier merges leaves no trace.
void join_variants(Joined& item, const std::set<std::string>& ids,
                   const std::map<std::string, VariantCase>& cases) {
  for (const FindingVariant& variant : std::exchange(item.finding.variants, {})) {
    item.finding.checksums.erase(variant.file());
  }
  Finding listed{.id = item.finding.id};
  Files files;
  for (const std::string& id : ids) {
    if (const auto found = cases.find(id); found != cases.end()) {
      listed.variants.push_back(found->second.variant);
      files[found->second.variant.file()] = found->second.text;
    }
  }
  item.variants = adopt(item.finding, listed, files);
}

// In the order in which one campaign over all the cases would have met them.
std::vector<Joined> join_findings(const std::vector<Source>& all,
                                  const std::vector<Source>& latest) {
  const std::map<std::string, Joined> best = best_cases(all);
  std::map<std::string, Joined> joined;
  std::map<std::string, std::set<std::string>> variant_ids;
  for (const Source& source : latest) {
    for (Finding seen : source.summary.findings) {
      const auto found = best.find(seen.id);
      if (found == best.end()) {
        continue;  // The user has deleted it.
      }
      for (const FindingVariant& variant : seen.variants) {
        variant_ids[seen.id].insert(variant.id);
      }
      seen.first_case = source.is_shard() ? seen.case_number + 1 : seen.first_case;
      const auto [entry, is_first] = joined.try_emplace(seen.id, found->second);
      Finding& sum = entry->second.finding;
      if (is_first) {
        entry->second.settings = source.summary.settings;
        sum.take_sightings_from(seen);
      } else {
        sum.add_sightings_of(seen);
      }
    }
  }
  const std::map<std::string, VariantCase> variants = best_variants(all, best);
  for (auto& [id, item] : joined) {
    join_variants(item, variant_ids[id], variants);
  }
  std::vector<Joined> ordered = mapped(joined, [](const auto& entry) { return entry.second; });
  std::ranges::stable_sort(ordered, {}, [](const Joined& item) { return item.finding.first_case; });
  return ordered;
}

// A shard reduces what one campaign would have recognised as another shard's finding.
std::vector<Finding> without_duplicates(std::vector<Joined>& joined, const SameCause& same_cause) {
  std::vector<Joined*> heads;
  const auto findings = [&] {
    return mapped(heads, [](const Joined* head) { return head->finding; });
  };
  const auto put_beneath = [](Joined& head, Joined& item) {
    Files files = item.variants;
    files.merge(read_attachments(item.folder));
    head.variants.merge(adopt(head.finding, item.finding, files));
    head.finding.add_sightings_of(item.finding);
    item.is_duplicate = true;
  };
  for (Joined& item : joined) {
    const std::vector<Finding> kept = findings();
    const Finding* same = head_for(item.finding, kept);
    if (same == nullptr && same_cause) {
      same = same_cause(item.settings, item.folder, item.finding, kept);
    }
    if (same != nullptr) {
      put_beneath(*heads[same - kept.data()], item);
      continue;
    }
    for (Joined* head : heads) {
      if (have_one_cause(item.finding, head->finding)) {
        put_beneath(item, *head);
      }
    }
    std::erase_if(heads, [](const Joined* head) { return head->is_duplicate; });
    heads.push_back(&item);
  }
  return findings();
}

void store_finding(const Joined& item, const fs::path& folder) {
  Files files = item.variants;
  if (folder != item.folder) {
    Files own = read_attachments(item.folder);
    for (const FindingVariant& variant : read_finding(item.folder).variants) {
      own.erase(variant.file());
    }
    files.merge(own);
  }
  const Finding earlier = is_there(folder / "finding.json") ? read_finding(folder) : Finding();
  write_finding(folder, item.finding, files);
  for (const FindingVariant& variant : earlier.variants) {
    const auto checksum = earlier.checksums.find(variant.file());
    if (!item.finding.has_variant(variant.id) && checksum != earlier.checksums.end() &&
        has_checksum(folder / variant.file(), checksum->second)) {
      fs::remove(folder / variant.file());
    }
  }
}

// Returns the folders that belong in `out`.
std::set<fs::path> store_findings(const std::vector<Joined>& joined, const fs::path& out) {
  std::set<fs::path> folders;
  fs::create_directories(out / "findings");
  for (const Joined& item : joined) {
    const fs::path folder = out / (item.is_duplicate ? "duplicates" : "findings") / item.finding.id;
    store_finding(item, folder);
    folders.insert(folder);
  }
  return folders;
}

// The cases that are no findings. Those that still await their reduction may since have had it.
void store_cases(const Source& source, const fs::path& out) {
  const std::string prefix = source.key() + "-";
  for (const char* kind : {"reference-crashes", "unconfirmed", "unreduced"}) {
    std::set<fs::path> current;
    for (const fs::path& file : entries_of(source.folder / kind)) {
      const std::string name = file.filename();
      if (file.extension() == ".yaml" && (!source.is_copy || name.starts_with(prefix))) {
        const fs::path copy = out / kind / (source.is_copy ? name : prefix + name);
        fs::create_directories(out / kind);
        if (copy != file) {
          OwnFile{copy}.write(without_checksums(read_file(file)));
        }
        current.insert(copy);
      }
    }
    for (const fs::path& file : entries_of(out / kind)) {
      if (file.filename().string().starts_with(prefix) && file.extension() == ".yaml" &&
          !current.contains(file)) {
        OwnFile{file}.remove();
      }
    }
  }
}

// Those that a campaign's later state no longer has, or that have moved. A finding that no campaign
// knows of was put there by someone else.
void remove_stale(const std::vector<Source>& all, const std::set<fs::path>& current,
                  const fs::path& out) {
  for (const Source& source : all) {
    for (const Finding& finding : source.summary.findings) {
      for (const char* parent : {"findings", "duplicates"}) {
        if (const fs::path folder = out / parent / finding.id;
            !current.contains(folder) && is_there(folder / "finding.json")) {
          remove_finding(folder);
        }
      }
    }
  }
}

std::vector<Source> all_sources(const std::vector<fs::path>& folders, const fs::path& out) {
  std::vector<Source> all = sources_in(out);
  for (const fs::path& folder : folders) {
    if (std::error_code ignored; !fs::equivalent(folder, out, ignored)) {
      append(all, sources_in(folder));
    }
  }
  return all;
}

}  // namespace

Policy policy_of(const std::vector<fs::path>& folders, const fs::path& out) {
  return totals_of(latest_of(all_sources(folders, out))).policy;
}

void require_campaigns(const std::vector<fs::path>& folders) {
  for (const fs::path& folder : folders) {
    std::error_code ignored;
    if (!fs::exists(folder / "summary.json", ignored) &&
        !fs::exists(folder / "run.json", ignored)) {
      throw InputError(formatted("{}: {}", folder.string(),
                                 fs::exists(folder, ignored)
                                     ? "this is no campaign's folder: it has no summary.json"
                                     : "there is no such folder"));
    }
  }
}

// Nothing is removed before what replaces it is written, so a merge that is killed can be run
// again.
Merged merge_campaigns(const std::vector<fs::path>& folders, const fs::path& out,
                       const SameCause& same_cause) {
  const std::vector<Source> all = all_sources(folders, out);
  const std::vector<Source> latest = latest_of(all);
  Merged merged{totals_of(latest)};
  merged.runs.insert(merged.summary.run);
  for (const Source& source : latest) {
    merged.runs.insert(source.summary.run);
  }
  for (const fs::path& folder : folders.empty() ? std::vector{out} : folders) {
    for (const Share& share : never_started_in(folder)) {
      merged.summary.parts.push_back(share);
      merged.summary.finished = false;
    }
  }
  std::vector<Joined> joined = join_findings(all, latest);
  merged.summary.findings = without_duplicates(joined, same_cause);

  fs::create_directories(out / "sources");
  remove_stale(all, store_findings(joined, out), out);
  for (const Source& source : latest) {
    store_cases(source, out);
    absorb_coverages(source.folder, out);
    Summary totals = source.summary;
    totals.steering.clear();
    write_summary_file(out / "sources" / (source.key() + ".json"), totals);
  }
  return merged;
}

}  // namespace skew
