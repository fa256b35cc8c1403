// One of a campaign's parallel jobs, as its parent sees it. At any time one child does its work:
// the worker, or a fresh one that investigates a failure.
#pragma once

#include <optional>

#include "fuzz/campaign/guide.h"
#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/worker.h"
#include "fuzz/libfuzzer/guided_worker.h"

namespace skew {

class Job {
 public:
  // `coverage` is null unless it guides the campaign.
  Job(const Campaign& campaign, size_t index, Ledger& ledger, CoverageKeeper* coverage,
      const Stop& stop);

  // Deals with whatever its child has sent or suffered. It never waits.
  void advance();

  // Ends its children. A failure at hand stays in `unreduced/`, for when the campaign resumes.
  void give_up();

  // The channel to wait on; null once the job is done.
  Channel* channel();
  bool is_investigating() const { return lead_.has_value(); }

 private:
  void go_on();
  void start_worker();
  void hear_worker(Channel& worker);
  void open_inquiry(Lead lead);
  void hear_inquiry(Channel& investigator, Lead& lead);
  bool is_lost(const Channel& channel) const;
  bool is_worth_another_try(const Ending& ending, uint64_t number);
  double lap();

  const Campaign& campaign_;
  size_t index_;
  Ledger& ledger_;
  CoverageKeeper* coverage_;
  Activity activity_;
  Shared<uint64_t> current_;
  SharedBytes script_;
  Assignment assignment_;
  std::optional<Guidance> guidance_;  // Under libFuzzer.
  std::optional<Child> worker_;
  std::optional<Child> investigator_;
  std::optional<Lead> lead_;
  Inquiry inquiry_;
  uint64_t killed_at_ = 0;  // A case's number, and how often a child was killed over it.
  int kills_ = 0;
  Clock::time_point lap_start_ = Clock::now();
};

}  // namespace skew
