#include "fuzz/campaign/conclude.h"

#include "base/algorithm.h"
#include "base/process/child.h"
#include "fuzz/triage/checker.h"
#include "fuzz/triage/recognise.h"
#include "generator/menu.h"
#include "graph/yaml/case_file.h"
#include "reports/render/campaign_reports.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// Nothing for a target that may not be on this machine, or whose checks take seconds.
std::optional<Selection> selection_of(Settings settings, const Finding& finding) {
  // A stage before the back ends fails under any of them.
  Selection selection{.target = settings["target"],
                      .backend = is_backend(finding.stage) ? finding.stage : settings["backend"]};
  if (selection.descriptor().has_worker || settings["device"] != "cpu") {
    return std::nullopt;
  }
  try {
    for (const std::string_view fault : split(settings["fault"], ',')) {
      if (!fault.empty()) {
        plant_fault(selection, fault);
      }
    }
    return with_each_backend(selection).front();
  } catch (const InputError&) {
    return std::nullopt;
  }
}

// Recognising runs the case on LibTorch, so it is done in a child.
const Finding* same_cause(const Settings& settings, const fs::path& folder, const Finding& finding,
                          const std::vector<Finding>& earlier) {
  const std::optional<Selection> selection = selection_of(settings, finding);
  std::vector<Finding> alike;
  std::ranges::copy_if(earlier, std::back_inserter(alike), [&](const Finding& other) {
    return other.target == finding.target && other.symptom == finding.symptom;
  });
  if (!selection || alike.empty()) {
    return nullptr;
  }
  Child child([&](Channel& parent) {
    Checker checker(*selection);
    const auto check = [&](const Case& test) { return checker.check(test); };
    const Case original = load_case(folder / "original.yaml");
    const Outcome outcome = check(original);
    const Finding* same =
        is_finding(outcome.verdict) ? recognise(original, outcome, alike, check) : nullptr;
    parent.send(same != nullptr ? same->id : "");
  });
  const std::string id = child.channel().receive().value_or("");
  const auto same = std::ranges::find(earlier, id, &Finding::id);
  return same == earlier.end() ? nullptr : &*same;
}

// Shards that were not given the history have not checked its cases again.
void recheck_namesakes(Summary& summary) {
  const Memory memory(summary.policy);
  for (const Finding& finding : summary.findings) {
    const auto entry = memory.past().find(finding.id);
    if (entry == memory.past().end() || summary.rechecks.contains(finding.id) ||
        entry->second.run >= finding.last_run) {
      continue;
    }
    const Finding& earlier = entry->second;
    const std::optional<Selection> selection = selection_of(summary.settings, finding);
    const fs::path file = memory.folder_of(finding.id) / "case.yaml";
    if (selection && !earlier.is_flaky() && !finding.replay.ends_with(" --sanitize") &&
        is_there(file)) {
      summary.rechecks[finding.id] =
          recheck_text(earlier, Checker(*selection).check(load_case(file)));
    } else if (earlier.status != Status::fixed) {
      summary.parts.front().unchecked.push_back(
          formatted("Whether {} is the history's finding, or only has its signature: give the "
                    "shards the history too",
                    finding.id));
    }
  }
}

}  // namespace

Merged merge_on_targets(const std::vector<fs::path>& folders, const fs::path& out) {
  return merge_campaigns(folders, out, same_cause);
}

void note_unexercised(Summary& summary) {
  const auto lacking = [](std::vector<std::string> names, const Counts& counts) {
    std::erase_if(names, [&](const std::string& name) {
      return counts.contains(name) || counts.contains(name + "_");
    });
    return names;
  };
  summary.unexercised = {{"operators", lacking(generated_operators(), summary.operators)},
                         {"dtypes", lacking(dtype_names.all(), summary.dtypes)}};
}

void conclude(const fs::path& folder, Merged& merged, bool record) {
  if (record && !merged.summary.parts.empty()) {
    recheck_namesakes(merged.summary);
  }
  Memory::review(folder, merged.summary, merged.runs, record);
  note_unexercised(merged.summary);
  write_summary(folder, merged.summary);
  write_reports(folder, merged.summary);
}

}  // namespace skew
