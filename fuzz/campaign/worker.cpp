#include "fuzz/campaign/worker.h"

#include <algorithm>

#include <unistd.h>

#include "base/algorithm.h"
#include "fuzz/campaign/funnel.h"
#include "fuzz/campaign/guide.h"
#include "fuzz/campaign/prober.h"
#include "fuzz/libfuzzer/mutator.h"
#include "fuzz/triage/checker.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

class CaseWorker {
 public:
  CaseWorker(const Assignment& assignment, Channel& parent)
      : assignment_(assignment),
        parent_(parent),
        source_(assignment.source),
        funnel_(assignment.subject.selection, source_.options()),
        examiner_(assignment.subject.selection, assignment.activity),
        investigator_(assignment.subject),
        prober_(assignment, source_, examiner_.target()) {}

  void run(CaseQueue& queue) {
    Target& target = examiner_.target();
    assignment_.current.set(queue.next());
    examiner_.introduce(parent_);
    prober_.survey();
    if (assignment_.is_guided) {
      guide_.emplace(assignment_.subject.selection, target, source_, parent_).confer();
    }

    Lifespan lifespan(assignment_.subject.selection, assignment_.most_memory);
    for (size_t done = 0;
         !queue.empty() && !assignment_.stop.asked.get() && !lifespan.is_over(done);) {
      const size_t size = std::min(batch_size_after(done), target.batch_size());
      std::vector<Case> batch;
      std::vector<CaseReport> reports;
      // With no lane twice in a batch, its cases may be reported in any order.
      while (batch.size() < size && !queue.empty() &&
             (reports.empty() ||
              (queue.next() - reports[0].number < lane_count && !assignment_.stop.asked.get()))) {
        batch.push_back(draw(reports.emplace_back(CaseReport{.number = queue.take()})));
      }
      reports.resize(check_batch(batch, reports));
      if (guide_ && !assignment_.stop.asked.get() &&
          (queue.empty() || guide_->has_much_to_tell())) {
        guide_->confer();
      }
      hand_in(batch, reports);
      done += batch.size();
    }
    assignment_.activity.enter(Phase::idle);
  }

 private:
  // Batches start small, so that a campaign soon has something to show, and stay a small part of
  // it, since stopping drops the one at hand.
  static size_t batch_size_after(size_t done) {
    return std::max<size_t>(std::min<size_t>(done + 8, 32), done / 8);
  }

  // So that the parent has it if this process is lost.
  void turn_to(uint64_t number, const Case* test) const {
    assignment_.current.set(number);
    assignment_.script.set(bytes_of(guide_ && test != nullptr ? to_yaml(*test) : ""));
  }

  Case draw(CaseReport& report) {
    turn_to(report.number, nullptr);
    assignment_.activity.enter(Phase::reference);
    const Clock::time_point start = Clock::now();
    const double probing_before = prober_.seconds();
    std::optional<Case> promoted = source_.is_a_shares_turn(report.number)
                                       ? std::nullopt
                                       : funnel_.promoted(examiner_.target(), assignment_.seed,
                                                          report.number, report.screened);
    report.seconds_screening = report.screened > 0 ? seconds_since(start) : 0;
    Generated generated = promoted
                              ? Generated{.test = std::move(*promoted), .features = {"promoted"}}
                              : prober_.draw_vetted(report.number);
    if (guide_ && !promoted) {
      generated = guide_->choose(std::move(generated), assignment_.seed, report.number,
                                 [&](const Case& so_far) { turn_to(report.number, &so_far); });
    }
    if (guide_) {
      guide_->expect(generated);
    }
    report.describe(generated);
    report.seconds_generating =
        seconds_since(start) - report.seconds_screening - (prober_.seconds() - probing_before);
    return std::move(generated.test);
  }

  // How many it checked before the campaign was told to stop. A resumed run meets the others again.
  size_t check_batch(const std::vector<Case>& batch, std::vector<CaseReport>& reports) {
    Target& target = examiner_.target();
    turn_to(reports[0].number, batch.data());
    target.interrupt_when([&] { return assignment_.stop.asked.get(); });
    size_t checked = 0;
    try {
      target.prepare(batch);
      for (; checked < batch.size(); ++checked) {
        CaseReport& report = reports[checked];
        turn_to(report.number, &batch[checked]);
        examiner_.check(batch[checked], report.number, report);
        prober_.settle(batch[checked], report);
        report.case_text = guide_ && report.needs_answer() ? to_yaml(batch[checked]) : "";
      }
    } catch (const Interrupted&) {
      assignment_.activity.enter(Phase::idle);
    }
    target.interrupt_when(nullptr);
    return checked;
  }

  // What needs no investigation comes first, and then the gravest.
  void hand_in(const std::vector<Case>& batch, const std::vector<CaseReport>& reports) {
    const auto rank = [](const CaseReport* report) {
      return report->needs_answer()
                 ? 3 - static_cast<int>(Contract().severity_of(report->outcome.verdict))
                 : 0;
    };
    std::vector<const CaseReport*> order =
        mapped(reports, [](const CaseReport& report) { return &report; });
    std::ranges::stable_sort(order, {}, rank);
    for (const CaseReport* report : order) {
      parent_.send(*report);
      report->teach(source_);
      const Json known = rank(report) > 0 ? parent_.receive().value_or(nullptr) : nullptr;
      if (!known.is_null()) {
        investigator_.investigate(&examiner_.target(), batch[report - reports.data()], known,
                                  assignment_.stop.urgent, parent_, &report->outcome);
      }
    }
  }

  const Assignment& assignment_;
  Channel& parent_;
  CaseSource source_;
  Funnel funnel_;
  Examiner examiner_;
  Investigator investigator_;
  Prober prober_;
  std::optional<Guide> guide_;
};

}  // namespace

bool Lifespan::is_over(uint64_t cases_done) {
  constexpr uint64_t most_cases = 10'000;
  constexpr double worker_measure_seconds = 2;
  if (seconds_since(measured_) >= worker_measure_seconds) {
    measured_ = Clock::now();
    if (cases_done > 0 && resident_bytes_of(getpid()) > most_memory_) {
      return true;
    }
  }
  return counts_cases_ && cases_done >= most_cases;
}

Examiner::Examiner(const Selection& selection, const Activity& activity)
    : activity_(activity),
      targets_(
          mapped(with_each_backend(selection), [](const Selection& one) { return one.start(); })) {}

void Examiner::introduce(const Channel& parent) const {
  activity_.enter(Phase::compiled);
  parent.send(target().facts());
  target().prove();
}

void Examiner::check(const Case& test, uint64_t key, CaseReport& report) const {
  // By a hash, or the native cases would all fall to a few lanes.
  const size_t wanted = mix(key) % native_share == 0 ? targets_.size() : 1;
  for (size_t i = 0; i < wanted && !is_finding(report.outcome.verdict); ++i) {
    Outcome outcome = activity_.check(*targets_[i], test, Rigour::hasty);
    report.checked_by.push_back(targets_[i]->stage());
    if (outcome.verdict > report.outcome.verdict) {
      report.outcome = std::move(outcome);
    }
  }
}

void CaseReport::describe(const Generated& generated) {
  features = generated.features;
  dtypes = generated.dtypes;
  encounters = generated.encounters;
  operators = operator_names(generated.test.graph);
  sort_unique(operators);
}

void CaseReport::teach(CaseSource& source) const {
  // Whether a case hangs depends on the clock, which must not steer.
  const bool failed = is_finding(outcome.verdict) && outcome.verdict != Verdict::hang;
  source.lane_of(number).learn(encounters, operators, failed);
  source.declines().add(declined);
}

void to_json(Json& json, const CaseReport& report) {
  json = Json::array({report.number, report.outcome, report.screened, report.checked_by,
                      report.features, report.operators, report.dtypes, report.encounters,
                      report.seconds_screening, report.seconds_generating, report.declined,
                      report.case_text});
}

void from_json(const Json& json, CaseReport& report) {
  report = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4),  json.at(5),
            json.at(6), json.at(7), json.at(8), json.at(9), json.at(10), json.at(11)};
}

void work(const Assignment& assignment, CaseQueue queue, Channel& parent) {
  CaseWorker(assignment, parent).run(queue);
}

void investigate_afresh(const Assignment& assignment, const Regenerate& generate,
                        const std::vector<Finding>& known, Channel& parent) {
  assignment.activity.enter(Phase::reference);
  const Generated failing = generate([&](const Case& so_far) { tell_case(parent, so_far); });
  assignment.activity.enter(Phase::idle);
  Investigator(assignment.subject)
      .investigate(nullptr, failing.test, known, assignment.stop.urgent, parent);
}

}  // namespace skew
