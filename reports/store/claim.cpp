#include "reports/store/claim.h"

#include <array>

#include "base/algorithm.h"
#include "reports/render/campaign_reports.h"
#include "reports/store/run_record.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr std::array<std::string_view, 8> subfolders{
    "findings", "unreduced", "unconfirmed", "reference-crashes",
    "parts",    "sources",   "duplicates",  "superseded"};

void claim_unused(const fs::path& folder) {
  for (const fs::path& entry : entries_of(folder)) {
    const std::string name = entry.filename();
    std::error_code ignored;
    if ((contains(subfolders, name) &&
         !(fs::is_directory(entry, ignored) && entries_of(entry).empty())) ||
        (name.starts_with("libfuzzer-") && name.ends_with(".log"))) {
      throw InputError(
          formatted("{} is in the way, and {} holds no campaign that it could belong to; give "
                    "another --out",
                    entry.string(), folder.string()));
    }
  }
}

// Whether there is one. Anything else of that name is an error.
bool has_summary(const fs::path& folder) {
  const fs::path path = folder / "summary.json";
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) {
    claim_vacant(path);
    return false;
  }
  read_summary_file(path);
  return true;
}

// The first step on the way from `outer` to `inner`: "." if they are one, ".." if it leads out.
std::string first_step(const fs::path& outer, const fs::path& inner) {
  std::error_code ignored;
  const fs::path way = fs::relative(fs::absolute(inner), fs::absolute(outer), ignored);
  return way.empty() ? ".." : way.begin()->string();
}

}  // namespace

void claim_for_campaign(const fs::path& folder) {
  const bool has_run = read_run(folder).id != 0;
  if (!has_summary(folder) && !has_run) {
    claim_unused(folder);
  }
  claim_reports(folder);
}

// A merge makes sources/ before all else, so one that was killed is known again.
void claim_for_merge(const fs::path& folder) {
  const bool is_merge = is_there(folder / "sources");
  if (read_run(folder).id != 0 || (has_summary(folder) && !is_merge)) {
    throw InputError(formatted(
        "--out: {} holds a campaign; give a new folder, or an earlier merge's", folder.string()));
  }
  if (!is_merge) {
    claim_unused(folder);
  }
  claim_reports(folder);
}

void keep_apart(const fs::path& folder, const Policy& policy) {
  if (policy.history.empty()) {
    return;
  }
  const std::string step = first_step(folder, policy.history);
  if (std::error_code ignored; step == "." || fs::equivalent(folder, policy.history, ignored) ||
                               contains(subfolders, step) ||
                               first_step(policy.history, folder) == "findings") {
    throw InputError(formatted(
        "--out {} and --history {} would share files; a history needs a folder of its own",
        folder.string(), policy.history));
  }
}

}  // namespace skew
