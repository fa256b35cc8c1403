#include "fuzz/campaign/guide.h"

#include <algorithm>

#include "base/algorithm.h"
#include "graph/case/language.h"
#include "graph/case/options.h"
#include "graph/run/audit.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

constexpr uint64_t candidates_for_a_number = 24;
constexpr size_t most_donors = 48;

// What an untried trait is taken to promise, in branches.
constexpr double of_a_new_option = 60;
constexpr double of_a_new_operator = 20;
constexpr double of_a_new_use = 5;

bool has_symbolic_sizes(const Case& test) {
  const auto differs = [&](const Call& call) { return call.symbols != test.calls[0].symbols; };
  return test.dynamism == Dynamism::dynamic ||
         (test.dynamism == Dynamism::automatic && std::ranges::any_of(test.calls, differs));
}

// The ways in which a node uses its operator, for which a compiler is likely to have other code.
std::vector<std::string> uses_of(const Node& node, const Scope& scope) {
  std::vector<std::string> uses;
  for (const std::string& name : operand_names(node)) {
    const auto found = scope.find(name);
    if (const Tensor* tensor = found == scope.end() ? nullptr : found->second.get<Tensor>()) {
      uses.emplace_back(dtype_names[tensor->dtype()]);
      if (tensor->numel() == 0 || tensor->rank() == 0) {
        uses.emplace_back(tensor->rank() == 0 ? "of rank 0" : "empty");
      }
    }
  }
  for (size_t i = 0; i < node.arguments.size(); ++i) {
    const Parameter& parameter = node.op->parameters[i];
    if (const Value& value = node.arguments[i].value;
        parameter.default_value && !node.has_default(i)) {
      uses.push_back(parameter.name + (value.is<std::string>() ? "=" + to_text(value) : "="));
    }
  }
  return uses;
}

// In operators. A case that is compiled again, or differentiated, costs that much more.
double cost_of(const Case& test) {
  constexpr double of_any_graph = 6;
  const auto calls = static_cast<double>(std::min<size_t>(test.calls.size(), 3));
  return (of_any_graph + static_cast<double>(test.graph.nodes.size())) * (2 + calls) *
         (std::ranges::any_of(test.calls, &Call::backward) ? 1.5 : 1);
}

std::string coverage_key(const Selection& selection) {
  return formatted("{} on {}{}", selection.target, selection.device,
                   selection.python.empty() ? "" : " with " + selection.python);
}

}  // namespace

std::map<std::string, double> promises_of(const Generated& generated, const Advice& advice) {
  std::map<std::string, double> promises;
  const auto add = [&](const std::string& trait, double untried) {
    const auto found = advice.traits.find(trait);
    const Yield yield = found == advice.traits.end() ? Yield() : found->second;
    const auto tries = static_cast<double>(yield.cases + 1);
    promises[trait] = (untried + yield.gain) / (tries * tries);
  };
  const Case& test = generated.test;
  const CallAudit audit = audit_call(test, test.calls.front());
  std::vector<std::string> circumstances = surroundings_of(test);
  for (const auto& [name, value] : test.options) {
    circumstances.push_back(option_assignment(name, value));
  }
  for (const std::string& circumstance : circumstances) {
    add(circumstance, of_a_new_option);
    for (const std::string& feature : generated.features) {
      add(formatted("{} {}", circumstance, feature), of_a_new_use / 2);
    }
  }
  const bool is_symbolic = has_symbolic_sizes(test);
  const bool has_backward = std::ranges::any_of(test.calls, &Call::backward);
  for (const Node& node : test.graph.nodes) {
    const std::string op = node.op->full_name();
    add(op, of_a_new_operator);
    add(op + (is_symbolic ? " symbolic" : " static"), of_a_new_use);
    add(op + (has_backward ? " backward" : " forward"), of_a_new_use);
    for (const std::string& use : uses_of(node, audit.audit.scope())) {
      add(formatted("{} {}", op, use), of_a_new_use);
    }
  }
  return promises;
}

// Some cases stay as they were drawn, so that what is dear, or looks like nothing new, still comes.
Generated Guide::choose(Generated drawn, uint64_t seed, uint64_t number,
                        const BeforeRunning& before_running) {
  if (mix(seed ^ number) % 6 == 0 || contains(drawn.features, "huge")) {
    return drawn;
  }
  const auto worth_of = [&](const Generated& candidate) {
    double promised = 0;
    for (const auto& [trait, promise] : promises_of(candidate, advice_)) {
      promised += promise;
    }
    return promised / cost_of(candidate.test);
  };
  double most = worth_of(drawn);
  for (uint64_t i = 1; i < candidates_for_a_number; ++i) {
    const std::span<const Case> donors = i % 3 == 0 ? donors_ : std::span<const Case>();
    Generated candidate = source_.draw_candidate(seed, number, i, donors, before_running);
    if (const double worth = worth_of(candidate); worth > most) {
      most = worth;
      drawn = std::move(candidate);
    }
  }
  return drawn;
}

void Guide::expect(const Generated& generated) {
  Lesson& lesson = expected_[generated.test.title];
  lesson = {to_yaml(generated.test), promises_of(generated, advice_)};
  for (const auto& [trait, promise] : lesson.traits) {
    ++advice_.traits[trait].cases;
  }
}

bool Guide::has_much_to_tell() const {
  constexpr size_t worth_a_message = 8;
  return expected_.size() >= worth_a_message;
}

void Guide::confer() {
  ReachNews news = selection_.descriptor().take_reach(target_);
  std::vector<Lesson> lessons(1);
  for (auto& [title, reach] : news.by_title) {
    (expected_.contains(title) ? expected_[title] : lessons.front()).reach.add(reach);
  }
  append(lessons, mapped(std::exchange(expected_, {}), [](const auto& x) { return x.second; }));
  parent_.send({{"lessons", lessons}, {"atlas", news.atlas}});
  if (const std::optional<Json> answer = parent_.receive()) {
    advice_ = *answer;
    donors_ = mapped(advice_.cases, [](const std::string& text) { return read_case(text); });
  }
}

CoverageKeeper::CoverageKeeper(const Campaign& campaign)
    : folder_(campaign.folder),
      name_(coverage_key(campaign.subject.selection)),
      coverages_(read_coverages(folder_)) {
  if (!coverages_.contains(name_) && !campaign.policy.history.empty()) {
    CompilerCoverage& own = coverages_[name_] = read_coverages(campaign.policy.history)[name_];
    own.inherited = own.reach.branch_count();
  }
}

// Half of the donors are the latest cases, and half are any.
Json CoverageKeeper::answer(const Json& message) {
  CompilerCoverage& coverage = coverages_[name_];
  coverage.learn(message.at("atlas"), message.at("lessons"));
  write_coverages(folder_, coverages_);
  Advice advice = coverage.advice;
  while (advice.cases.size() > most_donors) {
    erase_at(advice.cases, dice_.below(advice.cases.size() - (most_donors / 2)));
  }
  return advice;
}

}  // namespace skew
