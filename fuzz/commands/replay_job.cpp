#include "fuzz/commands/replay_job.h"

#include <deque>

#include "base/algorithm.h"
#include "fuzz/triage/checker.h"
#include "graph/case/version_range.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr size_t batch_size = 32;

bool is_in_finding(const fs::path& path) {
  return fs::exists(path.parent_path() / "finding.json");
}

// The first expectation that applies.
std::optional<Verdict> expected_of(const Case& test, const Selection& selection,
                                   std::string_view torch_version) {
  for (const Expectation& expectation : test.expectations) {
    if (expectation.target == selection.target &&
        version_in_range(torch_version, expectation.torch) &&
        (expectation.device.empty() || expectation.device == selection.device)) {
      return expectation.verdict;
    }
  }
  return std::nullopt;
}

// A pass has nothing unchecked, and whatever is neither a pass nor a finding says what is.
void settle_unchecked(Outcome& outcome) {
  outcome = settled(std::move(outcome));
  if (is_undecided(outcome.verdict) && outcome.unchecked.empty()) {
    const std::string cause = one_line(first_line(trimmed(outcome.cause)));
    outcome.unchecked.push_back(formatted(
        "the results: {}", cause.empty() ? std::string(verdict_names[outcome.verdict]) : cause));
  }
}

// A worker would try to make a tensor of any size, so skew's own LibTorch sees the case first. If
// that crashes, the target's eager side will tell.
std::optional<std::string> limit_passed_by(const Case& test, double timeout_seconds) {
  Child child([&](Channel& parent) {
    Case here = test;
    here.device = "cpu";
    for (const Observation& seen : observe_eager(here)) {
      if (seen.failure && seen.failure->type == Failure::Class::refused) {
        parent.send(seen.failure->message);
      }
    }
  });
  const std::optional<Json> message = child.channel().receive(timeout_seconds);
  return message ? std::optional(message->get<std::string>()) : std::nullopt;
}

// Its targets start when the first file needs them.
class Replayer {
 public:
  Replayer(const ReplayJob& job, const Selection& selection) : job_(job), selection_(selection) {}

  void replay(std::span<const ReplayFile> batch) {
    std::vector<std::optional<Case>> cases(batch.size());
    std::vector<std::string> errors(batch.size());
    std::vector<std::optional<std::string>> obstacles(batch.size());
    std::vector<Case> upcoming;
    for (size_t i = 0; i < batch.size(); ++i) {
      start_for(batch[i]);
      try {
        cases[i] = case_for(batch[i].path);
      } catch (const InputError& error) {
        errors[i] = error.what();
      }
      if (const std::optional<Case>& test = cases[i]; test) {
        obstacles[i] = obstacle_to(*test);
        if (!obstacles[i]) {
          upcoming.push_back(*test);
        }
      }
    }
    if (!upcoming.empty()) {
      checkers_.front().prepare(upcoming);
    }
    for (size_t i = 0; i < batch.size(); ++i) {
      try {
        if (!errors[i].empty()) {
          throw InputError(errors[i]);
        }
        ReplayResult result = result_for(batch[i], cases[i], obstacles[i]);
        if (job_.subject.baseline && is_finding(result.outcome.verdict)) {
          result.is_on_baseline =
              is_shared(result.outcome.verdict, verdict_on_baseline(batch[i], cases[i]));
          result.unexpected = result.unexpected && !result.is_on_baseline;
        }
        job_.on_result(result);
      } catch (const InputError& error) {
        job_.on_error(error.what());
      }
    }
  }

 private:
  Verdict verdict_on_baseline(const ReplayFile& file, std::optional<Case> test) {
    if (!baseline_ && job_.subject.baseline) {
      baseline_ = std::make_unique<Replayer>(job_, *job_.subject.baseline);
    }
    baseline_->start_for(file);
    if (is_script(file.path)) {
      test = baseline_->case_for(file.path);
    }
    return baseline_->result_for(file, test, std::nullopt).outcome.verdict;
  }

  bool is_run_itself(const fs::path& path) const {
    return is_script(path) && selection_.descriptor().runs_scripts;
  }

  // A Python or a backend that will not do is no fault of any one file.
  void start_for(const ReplayFile& file) {
    if (is_script(file.path) && !host_) {
      host_ = std::make_unique<ScriptHost>(selection_, job_.script_arguments);
      host_->torch_version();
    }
    if (!is_run_itself(file.path) && checkers_.empty()) {
      for (const Selection& selection : with_each_backend(selection_)) {
        checkers_.emplace_back(selection);
      }
      std::ranges::for_each(checkers_.front().facts().warnings, job_.on_warning);
    }
  }

  std::optional<Case> case_for(const fs::path& path) {
    if (is_run_itself(path)) {
      return std::nullopt;
    }
    if (is_in_finding(path) && path.filename() == "case.yaml" &&
        selection_.descriptor().has_worker) {
      require_companions(fs::absolute(path).parent_path(), selection_);
    }
    TracedScript given = is_script(path) ? host_->trace(path) : TracedScript{load_case_at(path)};
    left_out_[path] = std::move(given.left_out);
    return on_selected_device(selection_, std::move(given.test));
  }

  // Why the case is skipped, if it is.
  std::optional<std::string> obstacle_to(const Case& test) const {
    if (test.device != selection_.device) {
      return formatted("the case needs the device {}", test.device);
    }
    return selection_.descriptor().has_worker ? limit_passed_by(test, selection_.timeout())
                                              : std::nullopt;
  }

  ReplayResult result_for(const ReplayFile& file, const std::optional<Case>& test,
                          const std::optional<std::string>& obstacle) {
    const Clock::time_point start = Clock::now();
    ReplayResult result{.path = file.path.string(), .target = selection_.target};
    if (test) {
      check_case(file, *test, obstacle, result);
      append(result.outcome.unchecked, left_out_[file.path]);
    } else {
      check_script(file, result);
    }
    settle_unchecked(result.outcome);
    // Whether two correct results differ at all depends on the machine's kernels.
    if (result.expected == Verdict::inconclusive && result.outcome.verdict == Verdict::pass) {
      result.expected = Verdict::pass;
    }
    append(result.remarks, std::exchange(result.outcome.notes, {}));
    const Verdict verdict = result.outcome.verdict;
    const bool grave =
        is_finding(verdict) && selection_.contract().severity_of(verdict) >= job_.fail_on;

    result.unexpected = !is_undecided(verdict) && verdict != result.expected &&
                        (grave || result.expected != Verdict::pass);
    result.seconds = seconds_since(start);
    return result;
  }

  void check_script(const ReplayFile& file, ReplayResult& result) {
    try {
      const ScriptVerdict verdict = host_->check(file.path, {.on_progress = job_.on_progress});
      result.outcome = verdict.outcome;
      result.target = result.target.empty() ? verdict.deciding.backend : result.target;
      if (is_finding(verdict.outcome.verdict)) {
        result.outcome.detail += formatted("\nin what line {} compiles with {}",
                                           verdict.deciding.line, one_line(result.target));
      }
    } catch (const NothingCompiled&) {
      if (!file.in_folder()) {
        throw;
      }
      result.outcome = {.verdict = Verdict::skipped, .cause = "it calls nothing that is compiled"};
      result.is_bystander = true;
    }
    result.torch_version = host_->torch_version();
    std::ranges::for_each(host_->warnings(), job_.on_warning);
  }

  void check_case(const ReplayFile& file, const Case& test,
                  const std::optional<std::string>& obstacle, ReplayResult& result) {
    result.torch_version = checkers_.front().facts().torch_version;
    const std::optional<Verdict> stated = expected_of(test, selection_, result.torch_version);
    result.expected = stated.value_or(Verdict::pass);
    // No expectation excuses a compiler that is not even asked.
    if (checkers_.front().facts().is_switched_off && is_undecided(result.expected)) {
      result.expected = Verdict::pass;
    }
    result.in_corpus = !test.expectations.empty() ||
                       (file.in_folder() && !is_script(file.path) && !is_in_finding(file.path));
    if (obstacle) {
      result.outcome = {.verdict = Verdict::skipped, .cause = *obstacle};
      result.is_bystander = file.in_folder() && test.device != selection_.device;
      return;
    }
    for (auto checker = checkers_.begin();
         checker != checkers_.end() && !is_finding(result.outcome.verdict); ++checker) {
      try {
        if (Outcome outcome = checker->check(test);
            checker == checkers_.begin() || outcome.verdict > result.outcome.verdict) {
          result.outcome = std::move(outcome);
        }
      } catch (const InputError& error) {
        throw InputError(formatted("{}: {}", file.path.string(), error.what()));
      }
    }
    // The oracle's pass leaves something unchecked only if every call raised on both sides.
    Outcome& outcome = result.outcome;
    if (outcome.verdict == Verdict::pass && !outcome.unchecked.empty() &&
        stated != Verdict::inconclusive &&
        (stated == Verdict::pass || is_about_an_error(test, file.path))) {
      append(outcome.notes, std::exchange(outcome.unchecked, {}));
    }
  }

  const ReplayJob& job_;
  const Selection& selection_;
  std::unique_ptr<ScriptHost> host_;
  std::deque<Checker> checkers_;
  std::unique_ptr<Replayer> baseline_;
  std::map<fs::path, std::vector<std::string>> left_out_;  // By the trace of a script.
};

}  // namespace

void ReplayJob::run(std::span<const ReplayFile> files) const {
  Replayer replayer(*this, subject.selection);
  for (size_t start = 0; start < files.size(); start += batch_size) {
    replayer.replay(files.subspan(start, std::min(batch_size, files.size() - start)));
  }
}

}  // namespace skew
