#include "fuzz/campaign/job.h"

#include "fuzz/libfuzzer/graph_target.h"
#include "fuzz/libfuzzer/mutator.h"
#include "fuzz/triage/checker.h"
#include "graph/support/files.h"

namespace skew {

Job::Job(const Campaign& campaign, size_t index, Ledger& ledger, const Shared<bool>& stop)
    : campaign_(campaign),
      index_(index),
      ledger_(ledger),
      script_(longest_script),
      assignment_{campaign.subject, ledger.source(), ledger.summary().seed, stop, activity_,
                  current_,         script_} {
  if (campaign.engine == Engine::libfuzzer) {
    guidance_ =
        Guidance{.corpus = campaign.corpus.empty() ? campaign.folder / "corpus" : campaign.corpus,
                 .log = campaign.folder / formatted("libfuzzer-{}.log", index),
                 .shares_corpus = campaign.jobs > 1 || campaign.shard.count > 1};
    make_output_folder(guidance_->corpus);
  }
  start_worker();
}

void Job::start_worker() {
  CaseQueue queue(ledger_.summary().lanes, campaign_.shard, {index_, campaign_.jobs},
                  campaign_.cases);
  worker_.reset();
  activity_.enter(Phase::idle);
  if (!queue.empty() && !assignment_.stop.get()) {
    worker_.emplace([&](Channel& parent) {
      take_gpu(campaign_.subject.selection, index_, campaign_.jobs);
      if (guidance_) {
        work_guided(assignment_, *guidance_, std::move(queue), parent);
      } else {
        work(assignment_, std::move(queue), parent);
      }
    });
  }
}

Channel* Job::channel() {
  std::optional<Child>& child = investigator_ ? investigator_ : worker_;
  return child ? &child->channel() : nullptr;
}

bool Job::is_lost(const Channel& channel) const {
  return channel.is_closed() || activity_.is_overdue(campaign_.subject.selection.patience());
}

void Job::advance() {
  Channel* busy = channel();
  if (suspect_ && busy != nullptr) {
    hear_inquiry(*busy, *suspect_);
  }
  // The worker's next message may have come in one piece with the inquiry's last.
  if (!suspect_ && worker_) {
    hear_worker(worker_->channel());
  }
}

void Job::hear_worker(Channel& worker) {
  while (const std::optional<Json> message = worker.receive(0)) {
    if (message->is_object()) {
      ledger_.note(message->get<TargetFacts>());
      continue;
    }
    auto report = message->get<CaseReport>();
    if (report.needs_answer()) {
      if (!ledger_.file_repeat(report.outcome)) {
        open_inquiry(std::move(report));
        return;
      }
      worker.send(nullptr);
    }
    ledger_.count(report);
  }
  if (!is_lost(worker)) {
    return;
  }
  const bool hung = !worker.is_closed();
  const std::string ending = worker_ ? worker_->end() : "";
  worker_.reset();
  if (activity_.phase() == Phase::idle) {
    start_worker();  // It has finished, or was killed between two cases.
  } else {
    open_inquiry({.number = current_.get(), .outcome = {.cause = hung ? "a time-out" : ending}});
  }
}

// The built-in compiler's code has run inside the worker, and may have damaged it. PyTorch's has
// not.
void Job::open_inquiry(CaseReport report) {
  const uint64_t number = report.number;
  const std::vector<Finding>& known = ledger_.summary().findings;
  suspect_ = std::move(report);
  inquiry_ = {};
  activity_.enter(Phase::idle);
  if (guidance_) {
    guidance_->shunned.insert(hash_of(script_.get()));
  }
  const Regenerate generate = [&](const auto& before_running) {
    return guidance_ ? scripted_case(script_.get(), before_running)
                     : assignment_.source.draw(assignment_.seed, number, before_running);
  };
  if (worker_ && !campaign_.subject.selection.is_builtin()) {
    worker_->channel().send(known);
  } else {
    investigator_.emplace([&](Channel& parent) {
      take_gpu(campaign_.subject.selection, index_, campaign_.jobs);
      investigate_afresh(assignment_, generate, known, parent);
    });
  }
}

void Job::hear_inquiry(Channel& investigator, const CaseReport& suspect) {
  while (const std::optional<Json> message =
             inquiry_.outcome ? std::nullopt : investigator.receive(0)) {
    inquiry_.hear(*message);
  }
  if (!inquiry_.outcome && !is_lost(investigator)) {
    return;
  }
  // One that was put off stays uncounted, for a resumed run to meet again.
  if (!assignment_.stop.get() || !inquiry_.outcome ||
      inquiry_.outcome->verdict != Verdict::skipped) {
    ledger_.file(suspect, inquiry_);
  }
  suspect_.reset();
  if (ledger_.has_enough_findings()) {
    assignment_.stop.set(true);  // Before the worker goes on to another failure.
  }
  const bool worker_waits = investigator_ && worker_;
  const bool worker_is_fine = worker_waits || (!investigator_ && inquiry_.outcome);
  investigator_.reset();
  if (worker_waits) {
    activity_.enter(Phase::idle);
    worker_->channel().send(nullptr);
  } else if (!worker_is_fine) {
    start_worker();
  }
}

}  // namespace skew
