#include "fuzz/campaign/plan.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>

#include "fuzz/campaign/conclude.h"
#include "fuzz/process/child.h"
#include "fuzz/process/interrupts.h"
#include "fuzz/triage/checker.h"
#include "generator/profile.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "reports/json.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr int run_format = 1;
// Parts take turns, so that a night that is cut short has still tried them all.
constexpr double longest_turn_seconds = 1800;
constexpr double shortest_further_turn_seconds = 30;

// What run.json holds.
struct Run {
  RunId id = 0;
  std::string command;  // A hash of what was asked for.
  bool finished = true;
};

Run read_run(const fs::path& folder) {
  const fs::path path = folder / "run.json";
  if (std::error_code ignored; !fs::exists(path, ignored)) {
    return {};
  }
  try {
    const Json json = Json::parse(read_file(path));
    require_format(json, run_format);
    return {json.at("run"), json.at("command"), json.at("finished")};
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not a run's record: {}", path.string(), error.what()));
  }
}

void write_run(const fs::path& folder, const Run& run) {
  write_file(folder / "run.json", to_document({{"format", run_format},
                                               {"run", run.id},
                                               {"command", run.command},
                                               {"finished", run.finished}}));
}

std::string text_of(const Part& part) {
  return formatted("{} --profile {}", flags_of(part.subject.selection), part.profile);
}

std::string command_of(const Plan& plan) {
  const Campaign& common = plan.common;
  const auto text = [](const auto& value) { return value ? formatted("{}", *value) : ""; };
  return formatted(
      "{:016x}", stable_hash(formatted("{} {} {} {} {}/{} {} {}", join(plan.parts, ";", text_of),
                                       text(common.seed), text(common.cases), text(common.seconds),
                                       common.shard.index, common.shard.count,
                                       engine_names[common.engine], common.corpus.string())));
}

// "inductor-cpu-default", and a hash of whatever that does not tell.
std::string folder_name_of(const Part& part) {
  const Selection& selection = part.subject.selection;
  const std::string name = formatted("{}-{}-{}", selection.target, selection.device, part.profile);
  std::string plain = formatted("{}-{}-{}", selection.target, selection.device,
                                fs::path(part.profile).stem().string());
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  const uint64_t rest =
      stable_hash(formatted("{} {} {}", name, selection.python, join(selection.gpus, ",")));
  return plain == name && selection.python.empty() && selection.gpus.empty()
             ? plain
             : formatted("{}-{:06x}", plain, rest >> 40U);
}

Campaign campaign_for(const Plan& plan, size_t index) {
  const size_t count = plan.parts.size();
  Campaign campaign = plan.common;
  campaign.subject = plan.parts[index].subject;
  campaign.profile = plan.parts[index].profile;
  if (count > 1) {
    campaign.folder /= fs::path("parts") / folder_name_of(plan.parts[index]);
    campaign.most_disk /= count;
    if (campaign.cases) {
      campaign.cases = (*campaign.cases / count) + (index < *campaign.cases % count ? 1 : 0);
    }
  }
  return campaign;
}

class Turns {
 public:
  Turns(const Plan& plan, StatusLine& status) : common_(plan.common), status_(status) {
    for (size_t index = 0; index < plan.parts.size(); ++index) {
      Campaign campaign = campaign_for(plan, index);
      Summary so_far = read_summary(campaign.folder).value_or(Summary());
      findings_ += so_far.findings.size();
      waiting_.push_back({std::move(campaign), std::move(so_far)});
    }
    std::ranges::stable_sort(waiting_, {},
                             [](const Turn& turn) { return turn.so_far.wall_seconds; });
  }

  void take_all() {
    do {
      for (size_t i = 0; i < waiting_.size() && !is_over(); ++i) {
        take(waiting_[i], seconds_left() / static_cast<double>(waiting_.size() - i));
      }
      std::erase_if(waiting_, [](const Turn& turn) {
        return !has_work_left(turn.campaign, turn.so_far) ||
               bytes_in(turn.campaign.folder) > turn.campaign.most_disk;
      });
    } while (!waiting_.empty() && !is_over() &&
             seconds_left() >=
                 shortest_further_turn_seconds * static_cast<double>(waiting_.size()));
  }

 private:
  struct Turn {
    Campaign campaign;
    Summary so_far;
  };

  double seconds_left() const {
    return common_.seconds.value_or(std::numeric_limits<double>::infinity()) -
           seconds_since(start_);
  }

  bool is_over() const {
    return was_interrupted() || seconds_left() <= 0 ||
           (common_.most_findings && findings_ >= *common_.most_findings);
  }

  void take(Turn& turn, double seconds) {
    const uint64_t elsewhere = findings_ - turn.so_far.findings.size();
    turn.campaign.seconds = std::min(seconds, longest_turn_seconds);
    if (common_.most_findings) {
      turn.campaign.most_findings = *common_.most_findings - elsewhere;
    }
    const FolderLock lock(turn.campaign.folder);
    turn.so_far = run_campaign(turn.campaign, status_);
    findings_ = elsewhere + turn.so_far.findings.size();
  }

  const Campaign& common_;
  StatusLine& status_;
  Clock::time_point start_ = Clock::now();
  std::vector<Turn> waiting_;
  uint64_t findings_ = 0;
};

// A misspelt target or a missing GPU must not show only when its turn comes, hours later.
void prove_targets(const Plan& plan) {
  std::set<std::string> proven;
  for (const Part& part : plan.parts) {
    if (proven.insert(flags_of(part.subject.selection)).second) {
      Checker(part.subject).facts();
    }
  }
}

void refuse_other_kind(const Plan& plan) {
  const fs::path& folder = plan.common.folder;
  const bool has_parts = fs::exists(folder / "parts");
  const auto holds = [&](std::string_view what) {
    return FolderTaken(formatted("{} holds {}; give another --out", folder.string(), what));
  };
  if (!has_parts && fs::exists(folder / "sources")) {
    throw holds("merged campaigns, which cannot be resumed");
  }
  if (has_parts && plan.parts.size() == 1) {
    throw holds("a campaign with several targets, devices or profiles");
  }
  if (!has_parts && plan.parts.size() > 1 && fs::exists(folder / "summary.json")) {
    throw holds("a campaign with one target, device and profile");
  }
}

Conclusion run_in(const fs::path& folder, Plan plan, StatusLine& status) {
  Campaign& common = plan.common;
  common.folder = folder;
  const FolderLock lock(folder);
  refuse_other_kind(plan);
  const Run last = read_run(folder);
  const auto now = static_cast<RunId>(unix_time() * 1e6);
  Run run{last.finished ? std::max(now, last.id + 1) : last.id, command_of(plan), false};
  common.run = run.id;
  write_run(folder, run);

  Merged merged;
  if (plan.parts.size() == 1) {
    merged.summary = run_campaign(campaign_for(plan, 0), status);
    merged.runs = {merged.summary.run};
  } else {
    prove_targets(plan);
    fs::create_directories(folder / "parts");
    Turns(plan, status).take_all();
    merged = merge_on_targets({}, folder);
    merged.summary.missing_shards.clear();
    merged.summary.policy = common.policy;
  }
  // A shard sees only some of the night's findings, so the history hears of them from the merge.
  conclude(folder, merged, common.shard.count == 1);
  run.finished = !was_interrupted();
  write_run(folder, run);
  return {std::move(merged.summary), folder};
}

fs::path new_folder_in(const fs::path& parent) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
  fs::path folder = parent / stamp.data();
  for (int copy = 2; !fs::create_directory(folder); ++copy) {
    folder = parent / formatted("{}-{}", stamp.data(), copy);
  }
  return folder;
}

// The latest run of the same command, if that was cut short.
std::optional<fs::path> folder_to_resume(const fs::path& parent, const Plan& plan) {
  const std::vector<fs::path> folders = entries_of(parent);
  const std::string command = command_of(plan);
  for (auto folder = folders.rbegin(); folder != folders.rend(); ++folder) {
    try {
      if (const Run run = read_run(*folder); run.command == command) {
        return run.finished ? std::nullopt : std::optional(*folder);
      }
    } catch (const InputError&) {
      continue;  // Another campaign's damage is not this one's concern.
    }
  }
  return std::nullopt;
}

}  // namespace

Conclusion run_plan(Plan plan, StatusLine& status) {
  // Bad input is named before a folder is made for nothing.
  for (const Part& part : plan.parts) {
    load_profile(part.profile);
  }
  const Memory readable(plan.common.policy);
  if (!plan.common.folder.empty()) {
    return run_in(plan.common.folder, plan, status);
  }
  const fs::path parent = "skew-out";
  make_output_folder(parent);

  if (const std::optional<fs::path> earlier = folder_to_resume(parent, plan)) {
    try {
      return run_in(*earlier, plan, status);
    } catch (const FolderTaken& error) {
      status.say(formatted("Not resuming: {}", error.what()));
    }
  }
  const fs::path folder = new_folder_in(parent);
  // Such runs share one corpus. Through the link, a resumed run finds it again.
  if (plan.common.engine == Engine::libfuzzer && plan.common.corpus.empty()) {
    make_output_folder(parent / "corpus");
    fs::create_directory_symlink("../corpus", folder / "corpus");
  }
  return run_in(folder, std::move(plan), status);
}

}  // namespace skew
