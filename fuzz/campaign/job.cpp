#include "fuzz/campaign/job.h"

#include "fuzz/triage/checker.h"

namespace skew {

Job::Job(const Campaign& campaign, size_t index, Ledger& ledger, const Shared<bool>& stop,
         std::function<void(const Finding&)> announce)
    : campaign_(campaign),
      index_(index),
      ledger_(ledger),
      assignment_{campaign.subject, ledger.summary().seed, stop},
      announce_(std::move(announce)) {
  start_worker();
}

void Job::start_worker() {
  CaseQueue queue(ledger_.summary().lanes, campaign_.shard, {index_, campaign_.jobs},
                  campaign_.cases);
  worker_.reset();
  activity_.enter(Phase::idle);
  if (!queue.empty() && !assignment_.stop.get()) {
    worker_.emplace(
        [&](Channel& parent) { work(assignment_, std::move(queue), activity_, current_, parent); });
  }
}

Channel* Job::channel() {
  std::optional<Child>& child = investigator_ ? investigator_ : worker_;
  return child ? &child->channel() : nullptr;
}

bool Job::is_overdue() const {
  return activity_.is_overdue(campaign_.subject.selection.timeout_seconds);
}

void Job::advance() {
  if (investigator_ && inquiry_) {
    hear_investigator(*investigator_, *inquiry_);
  } else if (worker_) {
    hear_worker(*worker_);
  }
}

void Job::hear_worker(Child& worker) {
  while (const std::optional<Json> message = worker.channel().receive(0)) {
    auto report = message->get<CaseReport>();
    if (is_finding(report.outcome.verdict)) {
      if (!ledger_.file_repeat(report.outcome)) {
        open_inquiry(std::move(report));
        return;
      }
      worker.channel().send("go on");
    }
    ledger_.count(report);
  }
  if (!worker.channel().is_closed() && !is_overdue()) {
    return;
  }
  worker_.reset();
  if (activity_.phase() == Phase::idle) {
    start_worker();  // It has finished, or was killed between two cases.
  } else {
    open_inquiry({.number = current_.get()});
  }
}

void Job::open_inquiry(CaseReport report) {
  const uint64_t number = report.number;
  inquiry_ = Inquiry{.report = std::move(report)};
  activity_.enter(Phase::idle);
  investigator_.emplace([&](Channel& parent) {
    triage(assignment_, number, ledger_.summary().findings, activity_, parent);
  });
}

void Job::hear_investigator(Child& investigator, Inquiry& inquiry) {
  while (const std::optional<Json> message = investigator.channel().receive(0)) {
    if (message->contains("case")) {
      inquiry.case_text = message->at("case");
    } else if (message->contains("dossier")) {
      inquiry.dossier = message->at("dossier").get<Dossier>();
    } else {
      inquiry.outcome = message->at("outcome").get<Outcome>();
    }
  }
  if (investigator.channel().is_closed() || is_overdue()) {
    close_inquiry(std::move(inquiry));
  }
}

void Job::close_inquiry(Inquiry inquiry) {
  investigator_.reset();
  inquiry_.reset();
  const Finding* news = nullptr;
  if (inquiry.dossier) {
    news = ledger_.file(*inquiry.dossier);
  } else if (!inquiry.outcome || inquiry.outcome->verdict == Verdict::reference_crash) {
    // Without an outcome the investigator has died, and it runs nothing but eager operators.
    ledger_.file_reference_crash(inquiry.report.number, inquiry.case_text);
  } else {
    ledger_.file_unconfirmed(inquiry.report.number, inquiry.case_text);
  }
  ledger_.count(inquiry.report);
  if (news != nullptr) {
    announce_(*news);
    ledger_.save();
  }
  if (worker_) {
    activity_.enter(Phase::idle);
    worker_->channel().send("go on");
  } else {
    start_worker();
  }
}

}  // namespace skew
