// `skew merge` and `skew report`, the commands on finished campaigns.
#include <iostream>

#include "fuzz/campaign/conclude.h"
#include "fuzz/commands/commands.h"
#include "reports/render/campaign_reports.h"
#include "reports/store/claim.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// The totals of a campaign with parts are behind while it runs, and after a kill.
void conclude_parts(const fs::path& folder) {
  std::optional<FolderLock> lock;
  try {
    lock.emplace(folder, 0);
  } catch (const FolderTaken&) {
    throw InputError(
        formatted("{} is still running; for a report on it so far: skew merge {} --out DIR",
                  folder.string(), shell_word(folder.string())));
  }
  Merged merged = merge_on_targets({}, folder);
  merged.summary.missing_shards.clear();
  // Only the run itself could tell that it had nothing to do.
  const RunEnd ending = read_summary(folder).value_or(Summary()).ending;
  merged.summary.ending = merged.summary.finished ? ending : RunEnd::none;
  conclude(folder, merged, false);
}

}  // namespace

Exit merge_command(const MergeFlags& flags) {
  const std::vector<fs::path> folders(flags.folders.begin(), flags.folders.end());
  require_campaigns(folders);
  claim_for_merge(flags.out);
  Policy policy = policy_of(folders, flags.out);
  policy.history = flags.history.empty() ? policy.history : flags.history;
  policy.fail_on = flags.fail_on.value_or(policy.fail_on);
  keep_apart(flags.out, policy);
  const Memory readable(policy);
  const FolderLock lock(flags.out);
  keep_apart(flags.out, policy);
  Merged merged = merge_on_targets(folders, flags.out);
  merged.summary.policy = policy;
  conclude(flags.out, merged, true);
  std::cout << formatted("Merged {}: ", counted(merged.summary.parts.size(), "campaign"))
            << to_text(merged.summary, flags.out);
  return exit_for(merged.summary);
}

Exit report_command(const fs::path& folder) {
  require_campaigns({folder});
  claim_reports(folder);
  if (is_there(folder / "run.json") && is_there(folder / "parts") &&
      read_summary(folder).value_or(Summary()).lanes.empty()) {
    conclude_parts(folder);
  }
  std::optional<Summary> summary = read_summary(folder);
  if (!summary) {
    throw InputError(formatted("{}: this campaign never started", folder.string()));
  }
  note_unexercised(*summary);
  write_reports(folder, *summary);
  std::cout << to_text(*summary, folder);
  return Exit::fine;
}

}  // namespace skew
