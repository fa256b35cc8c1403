// `skew merge` and `skew report`, the commands on finished campaigns.
#include <iostream>

#include "fuzz/campaign/conclude.h"
#include "fuzz/commands/commands.h"
#include "reports/campaign_reports.h"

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
  conclude(folder, merged, false);
}

}  // namespace

Exit merge_command(const MergeFlags& flags) {
  const std::vector<fs::path> folders(flags.folders.begin(), flags.folders.end());
  require_campaigns(folders);
  if (std::error_code ignored; fs::exists(flags.out / "run.json", ignored) ||
                               (fs::exists(flags.out / "summary.json", ignored) &&
                                !fs::exists(flags.out / "sources", ignored))) {
    throw InputError(
        formatted("--out: {} holds a campaign; give a new folder, or an earlier merge's",
                  flags.out.string()));
  }
  const FolderLock lock(flags.out);
  Merged merged = merge_on_targets(folders, flags.out);
  Policy& policy = merged.summary.policy;
  policy.history = flags.history.empty() ? policy.history : flags.history;
  policy.fail_on = flags.fail_on.value_or(policy.fail_on);
  conclude(flags.out, merged, true);
  std::cout << formatted("Merged {}: ", counted(merged.summary.parts.size(), "campaign"))
            << to_text(merged.summary, flags.out);
  return merged.summary.is_alarming() ? Exit::unexpected : Exit::fine;
}

Exit report_command(const fs::path& folder) {
  require_campaigns({folder});
  if (fs::exists(folder / "parts")) {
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
