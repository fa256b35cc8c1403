// One of a campaign's parallel jobs, as its parent sees it. At any time one child does its work:
// the worker, or a fresh one that investigates the worker's last failure.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "fuzz/campaign/ledger.h"
#include "fuzz/campaign/worker.h"

namespace skew {

class Job {
 public:
  Job(const Campaign& campaign, size_t index, Ledger& ledger, const Shared<bool>& stop,
      std::function<void(const Finding&)> announce);

  // Deals with whatever its child has sent or suffered. It never waits.
  void advance();

  // The channel to wait on; null once the job is done.
  Channel* channel();
  bool is_investigating() const { return inquiry_.has_value(); }

 private:
  struct Inquiry {
    CaseReport report;
    std::string case_text;
    std::optional<Dossier> dossier;
    std::optional<Outcome> outcome;
  };

  void start_worker();
  void hear_worker(Child& worker);
  void open_inquiry(CaseReport report);
  void hear_investigator(Child& investigator, Inquiry& inquiry);
  void close_inquiry(Inquiry inquiry);
  bool is_overdue() const;

  const Campaign& campaign_;
  size_t index_;
  Ledger& ledger_;
  Assignment assignment_;
  std::function<void(const Finding&)> announce_;
  Activity activity_;
  Shared<uint64_t> current_;
  std::optional<Child> worker_;
  std::optional<Child> investigator_;
  std::optional<Inquiry> inquiry_;
};

}  // namespace skew
