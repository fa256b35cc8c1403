// One of a campaign's parallel jobs, as its parent sees it. At any time one child does its work:
// the worker, or a fresh one that investigates the worker's last failure.
#pragma once

#include <optional>

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/worker.h"
#include "fuzz/libfuzzer/guided_worker.h"

namespace skew {

class Job {
 public:
  Job(const Campaign& campaign, size_t index, Ledger& ledger, const Shared<bool>& stop);

  // Deals with whatever its child has sent or suffered. It never waits.
  void advance();

  // The channel to wait on; null once the job is done.
  Channel* channel();
  bool is_investigating() const { return suspect_.has_value(); }

 private:
  void start_worker();
  void hear_worker(Channel& worker);
  void open_inquiry(CaseReport report);
  void hear_inquiry(Channel& investigator, const CaseReport& suspect);
  bool is_lost(const Channel& channel) const;

  const Campaign& campaign_;
  size_t index_;
  Ledger& ledger_;
  Activity activity_;
  Shared<uint64_t> current_;
  SharedBytes script_;
  Assignment assignment_;
  std::optional<Guidance> guidance_;  // Under libFuzzer.
  std::optional<Child> worker_;
  std::optional<Child> investigator_;
  std::optional<CaseReport> suspect_;
  Inquiry inquiry_;
};

}  // namespace skew
