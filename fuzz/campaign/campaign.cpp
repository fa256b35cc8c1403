#include "fuzz/campaign/campaign.h"

#include <algorithm>
#include <deque>

#include "base/process/interrupts.h"
#include "fuzz/campaign/job.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/recheck.h"

namespace skew {
namespace {

constexpr double glance_seconds = 0.1;
constexpr double save_seconds = 5;
constexpr double measure_seconds = 30;
// Enough for most reductions, but for none on a target that has a worker.
constexpr double grace_seconds = 5;
// Of the time asked for, for the failures at hand when it is up.
constexpr double overtime_share = 0.1;
constexpr double most_overtime_seconds = 600;
// A GPU is rented by the minute, so work that goes on for longer is dropped.
constexpr double last_gpu_seconds = 5;

class Supervisor {
 public:
  Supervisor(const Campaign& campaign, StatusLine& status)
      : campaign_(campaign),
        status_(status),
        ledger_(campaign, status),
        cases_before_(ledger_.summary().cases) {
    if (campaign.engine == Engine::coverage) {
      coverage_.emplace(campaign);
    }
  }

  Summary run() {
    status_.say(formatted("{} {} with seed {} and {}, in {}",
                          cases_before_ > 0 ? "Resuming on" : "Fuzzing",
                          campaign_.subject.selection.target, ledger_.summary().seed,
                          counted(campaign_.jobs, "job"), campaign_.folder.string()));

    recheck_history(campaign_, ledger_, status_, [this] { return is_over(); });
    recheck_shipped(campaign_, ledger_, status_, [this] { return is_over(); });

    stop_.asked.set(is_over());
    for (size_t index = 0; index < campaign_.jobs; ++index) {
      jobs_.emplace_back(campaign_, index, ledger_, coverage_ ? &*coverage_ : nullptr, stop_);
    }
    for (Clock::time_point saved = start_; wait_for_jobs();) {
      wind_up_if_over();
      std::ranges::for_each(jobs_, &Job::advance);
      if (seconds_since(saved) >= save_seconds) {
        ledger_.save();
        saved = Clock::now();
      }
      if (status_.is_due()) {
        status_.show(progress());
      }
    }
    ledger_.close(ending());
    status_.clear();
    return ledger_.summary();
  }

 private:
  bool is_over() {
    if (!is_disk_full_ && (!measured_ || seconds_since(*measured_) >= measure_seconds)) {
      measured_ = Clock::now();
      is_disk_full_ = bytes_in(campaign_.folder) > campaign_.most_disk;
      if (is_disk_full_) {
        status_.say(
            formatted("Stopping: {} holds more than --max-disk", campaign_.folder.string()));
      }
    }
    return is_disk_full_ || was_interrupted() || ledger_.has_enough_findings() || is_time_up();
  }

  bool is_time_up() const {
    return campaign_.seconds && seconds_since(start_) >= *campaign_.seconds;
  }

  RunEnd ending() const {
    if (!has_work_left(campaign_, ledger_.summary())) {
      return RunEnd::budget;
    }
    if (is_disk_full_) {
      return RunEnd::disk;
    }
    if (!was_interrupted() || is_time_up()) {
      return RunEnd::budget;
    }
    return campaign_.has_budget() ? RunEnd::signal : RunEnd::request;
  }

  // While no finding has decided the exit code, a failure at hand may, so it is worth waiting for.
  void wind_up_if_over() {
    if (!over_since_ && is_over()) {
      over_since_ = Clock::now();
    }
    if (!over_since_) {
      return;
    }
    const double waited = seconds_since(*over_since_);
    const double overtime = std::clamp(overtime_share * campaign_.seconds.value_or(0),
                                       grace_seconds, most_overtime_seconds);
    const bool uses_gpu = campaign_.subject.selection.uses_gpu();
    const bool settles = !uses_gpu && is_time_up() && !was_interrupted() &&
                         !ledger_.summary().is_alarming() && waited < overtime;
    const double grace =
        uses_gpu || campaign_.subject.selection.descriptor().has_worker ? 0 : grace_seconds;
    stop_.settles.set(settles);
    stop_.asked.set(true);
    stop_.urgent.set(!settles && waited >= grace);
    if (uses_gpu && waited >= last_gpu_seconds) {
      std::ranges::for_each(jobs_, &Job::give_up);
    }
  }

  // Returns false if all are done.
  bool wait_for_jobs() {
    std::vector<Channel*> channels;
    for (Job& job : jobs_) {
      if (Channel* channel = job.channel()) {
        channels.push_back(channel);
      }
    }
    if (!channels.empty()) {
      Channel::wait_for_any(channels, glance_seconds);
    }
    return !channels.empty();
  }

  std::string progress() const {
    const Summary& summary = ledger_.summary();
    const double elapsed = seconds_since(start_);
    const double rate = static_cast<double>(summary.cases - cases_before_) / elapsed;
    std::string text = formatted("{} | {} | {:.{}f}/s | {} inconclusive | {}",
                                 duration_text(elapsed), counted(summary.cases, "case"), rate,
                                 rate < 10 ? 1 : 0, percentage(summary.inconclusive, summary.cases),
                                 counted(summary.findings.size(), "finding"));
    if (const std::optional<Clock::time_point> last = ledger_.last_discovery()) {
      text += formatted(", last {} ago", duration_text(seconds_since(*last)));
    }
    if (over_since_) {
      return text + " | stopping";
    }
    return std::ranges::any_of(jobs_, &Job::is_investigating) ? text + " | reducing" : text;
  }

  const Campaign& campaign_;
  StatusLine& status_;
  Ledger ledger_;
  uint64_t cases_before_;
  std::optional<CoverageKeeper> coverage_;
  Clock::time_point start_ = Clock::now();

  std::optional<Clock::time_point> measured_;
  bool is_disk_full_ = false;
  std::optional<Clock::time_point> over_since_;
  Stop stop_;
  std::deque<Job> jobs_;
};

}  // namespace

Summary run_campaign(const Campaign& campaign, StatusLine& status) {
  return Supervisor(campaign, status).run();
}

bool has_work_left(const Campaign& campaign, const Summary& summary) {
  return (!campaign.most_findings || summary.news() < *campaign.most_findings) &&
         (summary.lanes.size() != lane_count ||
          !CaseQueue(summary.lanes, campaign.shard, {}, campaign.cases).empty());
}

}  // namespace skew
