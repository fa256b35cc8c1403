#include "fuzz/triage/checker.h"

#include "base/algorithm.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"

namespace skew {

// A request is a case, a list of them to prepare, or null for the target's facts.
void Checker::serve(Channel& channel) const {
  const std::unique_ptr<Target> target = selection_.start();
  const auto case_in = [](const Json& text) { return read_case(text.get<std::string>()); };
  while (const std::optional<Json> request = channel.receive()) {
    if (request->is_string()) {
      channel.send(activity_.check(*target, case_in(*request)));
    } else if (request->is_array()) {
      target->prepare(mapped(*request, case_in));
      channel.send(nullptr);
    } else {
      channel.send(target->facts());
    }
  }
}

std::optional<Json> Checker::ask(const Json& request) {
  constexpr double glance_seconds = 0.05;
  activity_.enter(Phase::idle);
  if (!child_ || child_->channel().is_closed()) {
    child_.emplace([this](Channel& channel) { serve(channel); });
  }
  Channel& channel = child_->channel();
  // Time spent waiting for a processor is no sign of a hang.
  const Child& child = *child_;
  const double allowed = selection_.patience() - child.seconds_starved();
  try {
    channel.send(request);
    while (!channel.is_closed() && !activity_.is_overdue(allowed + child.seconds_starved())) {
      if (std::optional<Json> answer = channel.receive(glance_seconds)) {
        return answer;
      }
    }
  } catch (const std::exception&) {
    restart();
    throw;
  }
  return std::nullopt;
}

// An idle child gets to end by itself, so that its target can tidy up.
void Checker::restart() {
  constexpr double grace_seconds = 10;
  if (child_ && activity_.phase() == Phase::idle) {
    child_->channel().finish(grace_seconds);
  }
  child_.reset();
}

const TargetFacts& Checker::facts() {
  if (!facts_) {
    const std::optional<Json> answer = ask(nullptr);
    if (!answer) {
      throw std::runtime_error(formatted("{} could not be started", selection_.target));
    }
    facts_ = answer->get<TargetFacts>();
  }
  return *facts_;
}

void Checker::prepare(const std::vector<Case>& upcoming) {
  if (facts().pooled) {
    ask(mapped(upcoming, to_yaml));
  }
}

Outcome Checker::check(const Case& test) {
  for (int tries = 1;; ++tries) {
    if (const std::optional<Json> answer = ask(to_yaml(test))) {
      return answer->get<Outcome>();
    }
    const Ending ending = child_ ? child_->end() : Ending();
    child_.reset();
    if (!ending.was_killed() || tries >= Ending::tries_after_kills) {
      return outcome_of(ending);
    }
  }
}

Outcome Checker::outcome_of(const Ending& ending) const {
  const bool hung = ending.timed_out;
  const std::string cause =
      hung ? formatted("no result within {} seconds", selection_.patience()) : to_text(ending);
  if (activity_.phase() != Phase::compiled) {
    return {.verdict = Verdict::reference_crash, .cause = cause};
  }
  return {.verdict = hung ? Verdict::hang : Verdict::crash,
          .stage = selection_.start()->stage(),
          .cause = cause,
          .detail = formatted("how the calls end\n  eager:    they all end\n  compiled: {}", cause),
          .contrasts = {{"how the calls end", "they all end", std::string(first_line(cause))}},
          .by_sanitizer = !hung && !ending.report.empty()};
}

void to_json(Json& json, const Outcome& outcome) {
  json = {outcome.verdict,   outcome.call,  outcome.stage,
          outcome.frame,     outcome.cause, outcome.detail,
          outcome.contrasts, outcome.name,  outcome.reads_outside_argument,
          outcome.unchecked, outcome.notes, outcome.by_sanitizer};
}

void from_json(const Json& json, Outcome& outcome) {
  outcome = {json.at(0), json.at(1), json.at(2), json.at(3), json.at(4),  json.at(5),
             json.at(6), json.at(7), json.at(8), json.at(9), json.at(10), json.at(11)};
}

void to_json(Json& json, const TargetFacts& facts) {
  json = {{"torch", facts.torch_version},   {"isa", facts.vector_isa},
          {"vectorised", facts.vectorised}, {"pooled", facts.pooled},
          {"warnings", facts.warnings},     {"cxx", facts.cxx},
          {"off", facts.is_switched_off},   {"packages", facts.packages}};
}

void from_json(const Json& json, TargetFacts& facts) {
  facts = {json.at("torch"),    json.at("isa"), json.at("vectorised"), json.at("pooled"),
           json.at("warnings"), json.at("cxx"), json.at("off"),        json.at("packages")};
}

}  // namespace skew
