#include "fuzz/campaign/job.h"

#include "base/files.h"
#include "fuzz/libfuzzer/graph_target.h"
#include "fuzz/libfuzzer/mutator.h"
#include "fuzz/triage/checker.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

constexpr size_t longest_case_text = size_t{16} << 20U;

// A small part of its budget, and one that does not depend on the clock.
uint64_t probes_for(const Campaign& campaign) {
  constexpr uint64_t most = 1500;
  constexpr double for_each_second = 2;
  if (!campaign.subject.selection.contract().lacks_operators || !campaign.operators.empty()) {
    return 0;
  }
  const double in_time = std::min<double>(for_each_second * campaign.seconds.value_or(most), most);
  return std::min(campaign.cases.value_or(most) / campaign.jobs, static_cast<uint64_t>(in_time));
}

}  // namespace

Job::Job(const Campaign& campaign, size_t index, Ledger& ledger, CoverageKeeper* coverage,
         const Stop& stop)
    : campaign_(campaign),
      index_(index),
      ledger_(ledger),
      coverage_(coverage),
      script_(longest_case_text),
      assignment_{campaign.subject,
                  ledger.source(),
                  ledger.summary().seed,
                  campaign.most_memory,
                  stop,
                  activity_,
                  current_,
                  script_,
                  ledger.summary().cases == 0 ? probes_for(campaign) : 0,
                  coverage != nullptr} {
  if (campaign.engine == Engine::libfuzzer) {
    guidance_ =
        Guidance{.corpus = campaign.corpus.empty() ? campaign.folder / "corpus" : campaign.corpus,
                 .log = campaign.folder / formatted("libfuzzer-{}.log", index),
                 .shares_corpus = campaign.jobs > 1 || campaign.shard.count > 1};
    make_output_folder(guidance_->corpus);
  }
  go_on();
}

void Job::go_on() {
  worker_.reset();
  if (std::optional<Lead> lead =
          assignment_.stop.asked.get() ? std::nullopt : ledger_.take_leftover()) {
    open_inquiry(std::move(*lead));
  } else {
    start_worker();
  }
}

void Job::start_worker() {
  CaseQueue queue(ledger_.summary().lanes, campaign_.shard, {index_, campaign_.jobs},
                  campaign_.cases);
  activity_.enter(Phase::idle);
  if (!queue.empty() && !assignment_.stop.asked.get()) {
    worker_.emplace([&](Channel& parent) {
      take_gpu(campaign_.subject.selection, index_, campaign_.jobs);
      if (guidance_) {
        work_guided(assignment_, *guidance_, std::move(queue), parent);
      } else {
        work(assignment_, std::move(queue), parent);
      }
    });
    assignment_.most_probes = 0;
  }
}

Channel* Job::channel() {
  std::optional<Child>& child = investigator_ ? investigator_ : worker_;
  return child ? &child->channel() : nullptr;
}

bool Job::is_lost(const Channel& channel) const {
  return channel.is_closed() || activity_.is_overdue(campaign_.subject.selection.patience());
}

// A case that is killed every time, because it takes all memory say, is treated as a crash.
bool Job::is_worth_another_try(const Ending& ending, uint64_t number) {
  if (!ending.was_killed()) {
    return false;
  }
  kills_ = std::exchange(killed_at_, number) == number ? kills_ + 1 : 1;
  return kills_ < Ending::tries_after_kills;
}

// The seconds since it was last asked.
double Job::lap() {
  return seconds_since(std::exchange(lap_start_, Clock::now()));
}

void Job::advance() {
  Channel* busy = channel();
  if (lead_ && busy != nullptr) {
    hear_inquiry(*busy, *lead_);
  }
  // The worker's next message may have come in one piece with the inquiry's last.
  if (!lead_ && worker_) {
    hear_worker(worker_->channel());
  }
}

void Job::give_up() {
  investigator_.reset();
  worker_.reset();
  if (lead_) {
    ledger_.put_off(lead_->report);
    lead_.reset();
  }
}

void Job::hear_worker(Channel& worker) {
  while (const std::optional<Json> message = worker.receive(0)) {
    if (CoverageKeeper::is_for_it(*message)) {
      worker.send(coverage_->answer(*message));
      continue;
    }
    if (message->is_object()) {
      ledger_.note(message->get<TargetFacts>());
      continue;
    }
    auto report = message->get<CaseReport>();
    ledger_.book(report, lap());
    if (report.needs_answer() && assignment_.stop.asked.get() && !assignment_.stop.settles.get()) {
      ledger_.put_off(report);
      worker.send(nullptr);
      continue;
    }
    if (report.needs_answer()) {
      if (!ledger_.file_repeat(report) && !ledger_.pass_over(report)) {
        open_inquiry({std::move(report)});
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
  const Ending ending = worker_ ? worker_->end() : Ending();
  worker_.reset();
  if (activity_.phase() == Phase::idle || (!hung && is_worth_another_try(ending, current_.get()))) {
    go_on();
  } else {
    open_inquiry(
        {{.number = current_.get(), .outcome = {.cause = hung ? "a time-out" : to_text(ending)}}});
  }
}

// Unless the target has a worker of its own, compiled code has run in this one, and may have
// damaged it.
void Job::open_inquiry(Lead lead) {
  const std::vector<Finding> known = ledger_.known_findings();
  ledger_.book(CaseReport(), lap());  // What a lost child has taken.
  inquiry_ = {};
  activity_.enter(Phase::idle);
  if (guidance_) {
    guidance_->shunned.insert(hash_of(script_.get()));
  }
  const Regenerate generate = [&](const auto& before_running) -> Generated {
    if (!lead.case_text.empty()) {
      return {.test = read_case(lead.case_text)};
    }
    if (const Bytes text = script_.get(); coverage_ != nullptr && !text.empty()) {
      return {.test = read_case(std::string(text.begin(), text.end()))};
    }
    return guidance_
               ? scripted_case(script_.get(), before_running)
               : assignment_.source.draw(assignment_.seed, lead.report.number, before_running);
  };
  if (worker_ && campaign_.subject.selection.descriptor().has_worker) {
    worker_->channel().send(known);
  } else {
    investigator_.emplace([&](Channel& parent) {
      take_gpu(campaign_.subject.selection, index_, campaign_.jobs);
      investigate_afresh(assignment_, generate, known, parent);
    });
  }
  lead_ = std::move(lead);
}

void Job::hear_inquiry(Channel& investigator, Lead& lead) {
  while (const std::optional<Json> message =
             inquiry_.outcome ? std::nullopt : investigator.receive(0)) {
    inquiry_.hear(*message);
    if (inquiry_.has_whole_case && lead.case_text.empty()) {
      lead.case_text = inquiry_.case_text;
      ledger_.hold(lead);
    }
  }
  if (!inquiry_.outcome && !is_lost(investigator)) {
    return;
  }
  const bool has_died = !inquiry_.outcome && investigator.is_closed();
  std::optional<Child>& child = investigator_ ? investigator_ : worker_;
  const Ending ending = has_died && child ? child->end() : Ending();
  const bool worker_waits = investigator_ && worker_;
  if (investigator_ || !inquiry_.outcome) {
    child.reset();
  }
  if (is_worth_another_try(ending, lead.report.number)) {
    open_inquiry(lead);
    return;
  }
  ledger_.book(inquiry_, lap());
  ledger_.file(lead, inquiry_, assignment_.stop.urgent.get());
  lead_.reset();
  if (ledger_.has_enough_findings()) {
    assignment_.stop.asked.set(true);  // Before the worker goes on to another failure.
  }
  if (!worker_) {
    go_on();
  } else if (worker_waits) {
    activity_.enter(Phase::idle);
    worker_->channel().send(nullptr);
  }
}

}  // namespace skew
