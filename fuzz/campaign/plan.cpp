#include "fuzz/campaign/plan.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ctime>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/child.h"
#include "base/process/interrupts.h"
#include "fuzz/campaign/conclude.h"
#include "fuzz/triage/checker.h"
#include "generator/profile.h"
#include "generator/wanted.h"
#include "reports/store/claim.h"
#include "reports/store/run_record.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// Parts take turns, so that a night that is cut short has still tried them all.
constexpr double longest_turn_seconds = 1800;
constexpr double shortest_further_turn_seconds = 30;

std::string text_of(const Part& part) {
  return formatted("{} --profile {}{}", flags_of(part.subject.selection), part.profile,
                   part.subject.baseline_name);
}

std::string command_of(const Plan& plan) {
  const Campaign& common = plan.common;
  const auto text = [](const auto& value) { return value ? formatted("{}", *value) : ""; };
  return formatted(
      "{:016x}",
      stable_hash(formatted("{} {} {} {} {}/{} {} {}", join(plan.parts, ";", text_of),
                            text(common.seed), text(common.cases), text(common.seconds),
                            common.shard.index, common.shard.count, engine_names[common.engine],
                            common.corpus.string() + join(common.operators, " "))));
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
    RunId latest = 0;
    for (size_t index = 0; index < plan.parts.size(); ++index) {
      Campaign campaign = campaign_for(plan, index);
      Summary so_far = read_summary(campaign.folder).value_or(Summary());
      latest = std::max(latest, so_far.run);
      fs::create_directories(campaign.folder);  // So that a merge misses one that never starts.
      waiting_.push_back({std::move(campaign), std::move(so_far)});
    }
    const Memory memory(common_.policy);
    for (Turn& turn : waiting_) {
      memory.label_all(turn.so_far, latest);
      findings_ += turn.so_far.news();
    }
    // With enough findings it is the last run over again. Otherwise they are no news to a new one.
    if (latest != common_.run && !is_over()) {
      findings_ = 0;
      for (Turn& turn : waiting_) {
        memory.label_all(turn.so_far, common_.run);
      }
    }
    std::ranges::stable_sort(waiting_, {},
                             [](const Turn& turn) { return turn.so_far.wall_seconds; });
  }

  RunEnd take_all() {
    do {
      for (size_t i = 0; i < waiting_.size() && !is_over(); ++i) {
        take(waiting_[i], seconds_left() / static_cast<double>(waiting_.size() - i));
      }
      std::erase_if(waiting_, [](const Turn& turn) {
        return !has_work_left(turn.campaign, turn.so_far) || turn.so_far.ending == RunEnd::disk;
      });
    } while (!waiting_.empty() && !is_over() &&
             seconds_left() >=
                 shortest_further_turn_seconds * static_cast<double>(waiting_.size()));
    if (!was_interrupted() || waiting_.empty()) {
      return RunEnd::budget;
    }
    return common_.has_budget() ? RunEnd::signal : RunEnd::request;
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
    const uint64_t elsewhere = findings_ - turn.so_far.news();
    turn.campaign.seconds = std::min(seconds, longest_turn_seconds);
    if (common_.most_findings) {
      turn.campaign.most_findings = *common_.most_findings - elsewhere;
    }
    const FolderLock lock(turn.campaign.folder);
    turn.so_far = run_campaign(turn.campaign, status_);
    // One with nothing left to do has stayed in its last run.
    Memory(common_.policy).label_all(turn.so_far, common_.run);
    findings_ = elsewhere + turn.so_far.news();
  }

  const Campaign& common_;
  StatusLine& status_;
  Clock::time_point start_ = Clock::now();
  std::vector<Turn> waiting_;
  uint64_t findings_ = 0;  // New and regressed ones.
};

// A misspelt target or a missing GPU must not show only when its turn comes, hours later.
void prove_targets(const Plan& plan) {
  std::set<std::string> proven;
  for (const Part& part : plan.parts) {
    if (proven.insert(flags_of(part.subject.selection)).second) {
      Checker(part.subject.selection).facts();
    }
  }
}

void refuse_other_kind(const Plan& plan) {
  const fs::path& folder = plan.common.folder;
  const bool is_single = !read_summary(folder).value_or(Summary()).lanes.empty();
  const bool has_parts = !is_single && !entries_of(folder / "parts").empty();
  const auto holds = [&](std::string_view what) {
    return FolderTaken(formatted("{} holds {}; give another --out", folder.string(), what));
  };
  if (!is_single && !has_parts && !entries_of(folder / "sources").empty()) {
    throw holds("merged campaigns, which cannot be resumed");
  }
  if (has_parts && plan.parts.size() == 1) {
    throw holds("a campaign with several targets, devices or profiles");
  }
  if (!has_parts && plan.parts.size() > 1 && fs::exists(folder / "summary.json")) {
    throw holds("a campaign with one target, device and profile");
  }
}

uint64_t cases_in(const Plan& plan) {
  uint64_t cases = 0;
  for (size_t index = 0; index < plan.parts.size(); ++index) {
    cases += read_summary(campaign_for(plan, index).folder).value_or(Summary()).cases;
  }
  return cases;
}

// Whether a run that checked no case has done nothing else that it was started for: checking only
// the history's cases, with --cases 0, or concluding a run that died after its last case.
bool was_idle(const Campaign& common, const RunRecord& last, const Summary& summary) {
  const bool only_rechecks =
      common.cases == 0U && summary.run == common.run && !summary.rechecks.empty();
  return !only_rechecks && (last.finished || summary.cases == 0 || !common.cases);
}

Conclusion run_in(const fs::path& folder, Plan plan, StatusLine& status) {
  Campaign& common = plan.common;
  common.folder = folder;
  keep_apart(folder, common.policy);
  claim_for_campaign(folder);
  const FolderLock lock(folder);
  keep_apart(folder, common.policy);
  refuse_other_kind(plan);
  const RunRecord last = read_run(folder);
  const uint64_t cases_before = cases_in(plan);
  const auto now = static_cast<RunId>(unix_time() * 1e6);
  RunRecord run{last.finished ? std::max(now, last.id + 1) : last.id, command_of(plan), false};
  common.run = run.id;

  Merged merged;
  if (plan.parts.size() == 1) {
    write_run(folder, run);
    merged.summary = run_campaign(campaign_for(plan, 0), status);
    merged.runs = {merged.summary.run};
    run.ending = merged.summary.ending;
  } else {
    prove_targets(plan);
    write_run(folder, run);
    run.ending = Turns(plan, status).take_all();
    write_run(folder, run);
    merged = merge_on_targets({}, folder);
    merged.summary.missing_shards.clear();
    merged.summary.policy = common.policy;
    merged.summary.ending = run.ending;
  }
  if (run.ending == RunEnd::budget && cases_in(plan) == cases_before &&
      was_idle(common, last, merged.summary)) {
    merged.summary.ending = RunEnd::idle;
  }
  // A shard sees only some of the night's findings, so the history hears of them from the merge.
  conclude(folder, merged, common.shard.count == 1);
  run.finished = run.ending == RunEnd::budget;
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
      if (const RunRecord run = read_run(*folder); run.command == command) {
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
    const Menu menu(load_profile(part.profile));
    for (const std::string& name : plan.common.operators) {
      const WantedOperator drawable(name, menu);
    }
    // One that is no target of skew's own may be misspelt, and is not needed until a case fails.
    if (const std::optional<Selection>& baseline = part.subject.baseline;
        baseline && !baseline->own && !contains(target_names(), baseline->target)) {
      Checker(*baseline).facts();
    }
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
