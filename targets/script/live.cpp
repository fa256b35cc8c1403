#include "targets/script/live.h"

#include "oracle/contract.h"
#include "targets/script/halted_call.h"
#include "targets/torch/rows.h"

namespace skew {
namespace {

// It limits the time of its own copies, and is never ended from here.
class Caller : public Exchange {
 public:
  explicit Caller(Channel& channel) : channel_(channel) {}

  void tell(const Json& request) override { channel_.send(request); }
  std::optional<Json> hear(double /*timeout_seconds*/) override { return channel_.receive(); }
  ByteSpan attached() const override { return channel_.attached(); }
  Failure abandon() override { return {.type = Failure::Class::crash}; }
  std::string output() const override { return ""; }
  void retire() override {}

 private:
  Channel& channel_;
};

Json verdict_on(const ScriptCall& call, JudgedCall judged) {
  Outcome& outcome = judged.outcome;
  const bool raises = !judged.eager_error.empty();
  if (outcome.verdict == Verdict::pass && judged.graphs == 0 && !call.ahead_of_time && !raises) {
    outcome = {.verdict = Verdict::refused, .cause = "it ran eagerly: Dynamo compiled no graph"};
  }
  if (outcome.verdict == Verdict::pass && raises && outcome.unchecked.empty()) {
    outcome.unchecked = {"the results: both sides raise " +
                         one_line(first_line(to_text(judged.eager_error)))};
  }
  if (outcome.verdict == Verdict::pass && !outcome.unchecked.empty()) {
    outcome.verdict = Verdict::inconclusive;
  }
  if (outcome.verdict != Verdict::pass && !is_finding(outcome.verdict) &&
      outcome.unchecked.empty()) {
    outcome.unchecked = {"the results: " + one_line(first_line(trimmed(outcome.cause)))};
  }
  const bool fails = is_finding(outcome.verdict);
  return {{"verdict", verdict_names[outcome.verdict]},
          {"severity", fails ? severity_names[Contract().severity_of(outcome.verdict)] : ""},
          {"detail", fails ? outcome.detail : ""},
          {"unchecked", outcome.unchecked},
          {"notes", outcome.notes},
          {"drew_apart", judged.drew_apart},
          {"in_backward", judged.in_backward}};
}

}  // namespace

void judge_live_calls(Channel& caller) {
  for (Caller exchange(caller);;) {
    ScriptRun run(exchange, {.presumes_backward = true});
    const std::optional<ScriptCall> call = run.next_call();
    if (!call) {
      return;
    }
    const TorchRow row = torch_row(call->backend);
    const Json verdict =
        verdict_on(*call, judge_halted_call(run, *call, row.stage.empty() ? row.name : row.stage));
    run.release();
    caller.send(verdict);
  }
}

}  // namespace skew
