#include "fuzz/triage/checker.h"

#include "graph/yaml/case_file.h"

namespace skew {

void Checker::serve(Channel& channel) const {
  const std::unique_ptr<Target> target = subject_.make(subject_.selection);
  while (const std::optional<Json> request = channel.receive()) {
    channel.send(activity_.check(*target, read_case(request->get<std::string>())));
  }
}

Outcome Checker::check(const Case& test) {
  constexpr double glance_seconds = 0.05;
  activity_.enter(Phase::idle);
  if (!child_) {
    child_.emplace([this](Channel& channel) { serve(channel); });
  }
  Channel& channel = child_->channel();
  const double limit = subject_.selection.timeout_seconds;
  try {
    channel.send(to_yaml(test));
    while (!channel.is_closed() && !activity_.is_overdue(limit)) {
      if (const std::optional<Json> answer = channel.receive(glance_seconds)) {
        return answer->get<Outcome>();
      }
    }
  } catch (const std::exception&) {
    restart();
    throw;
  }
  const bool hung = !channel.is_closed();
  const std::string ending = child_->end();
  restart();
  const std::string cause = hung ? formatted("no result within {} seconds", limit) : ending;
  if (activity_.phase() != Phase::compiled) {
    return {.verdict = Verdict::reference_crash, .cause = cause};
  }
  return {
      .verdict = hung ? Verdict::hang : Verdict::crash,
      .stage = subject_.make(subject_.selection)->stage(),
      .cause = cause,
      .detail = formatted("how the calls end\n  eager:    they all end\n  compiled: {}", cause)};
}

void to_json(Json& json, const Outcome& outcome) {
  json = {outcome.verdict,
          outcome.call,
          outcome.stage,
          outcome.frame,
          outcome.cause,
          outcome.detail,
          outcome.reads_outside_argument};
}

void from_json(const Json& json, Outcome& outcome) {
  outcome = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4), json.at(5), json.at(6)};
}

}  // namespace skew
