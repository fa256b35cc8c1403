#include "oracle/case_reference.h"

#include "base/algorithm.h"
#include "oracle/judge/stability.h"
#include "oracle/poison.h"

namespace skew {

const Trust& CaseReference::trust() {
  if (!trust_) {
    Case single = test_;
    single.calls = {test_.calls[call_]};
    trust_ = trust_in(std::move(single), draws_);
  }
  return *trust_;
}

Observation CaseReference::in_float64() {
  return target_.run_eager(float64_variant(audited().single, audited().audit)).front();
}

Observation CaseReference::on_poisoned_memory() {
  const Case& single = audited().single;
  const Poison poison(Poison::not_a_number);
  return target_.run_eager(single).front();
}

std::optional<Observation> CaseReference::under_noise(Noise noise, size_t trial) {
  const auto& [single, audit] = audited();
  if (draws_ == Draws::shared || !noisy_.contains(noise)) {
    noisy_[noise] = noise_variant(single, audit, noise, trial);
  }
  Case& variant = noisy_[noise];
  if (noise != Noise::snap && variant.graph == single.graph) {
    return std::nullopt;
  }
  variant.seed = draws_ == Draws::shared ? variant.seed : trial + 1;
  return target_.run_eager(variant).front();
}

bool CaseReference::noise_moves_counts_before_error() {
  const auto& [single, audit] = audited();
  if (!audit.error) {
    return false;
  }
  Case before = single;
  before.calls[0].backward = false;
  before.graph.nodes.resize(audit.nodes.size());
  before.graph.outputs.clear();
  for (const Node& node : before.graph.nodes) {
    if (node.op->traits.data_dependent) {
      append(before.graph.outputs, node.results);
    }
  }
  if (before.graph.outputs.empty() || !contains(audit.nodes, Quality::rounded)) {
    return false;
  }
  const Observation eager = target_.run_eager(before).front();
  std::vector<Suspect> numbers;
  for (size_t i = 0; i < eager.outputs.size(); ++i) {
    if (!eager.outputs[i].is_tensor && is_integral(eager.outputs[i].dtype)) {
      numbers.push_back({.slot = {Slot::Part::output, i}, .elements = {0}});
    }
  }
  const size_t count = numbers.size();
  CaseReference shorter(target_, before, 0, draws_);
  return !survives_noise(shorter, eager, eager, numbers, true) || numbers.size() < count;
}

}  // namespace skew
