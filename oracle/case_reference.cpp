#include "oracle/case_reference.h"

#include "base/algorithm.h"
#include "graph/case/draws.h"
#include "graph/case/edit.h"
#include "graph/case/language.h"
#include "oracle/judge/stability.h"
#include "oracle/poison.h"

namespace skew {
namespace {

// Runs under noise only what leads to some outputs of a call.
class Cone : public Reference {
 public:
  // `part` has those outputs alone, in the order of `slots`.
  Cone(Target& target, Reference& whole, Case part, Draws draws, std::vector<Slot> slots,
       const Observation& eager)
      : whole_(whole),
        part_(std::move(part)),
        own_(target, part_, 0, draws),
        slots_(std::move(slots)),
        eager_(eager) {}

  const SlotNames& names() const override { return whole_.names(); }
  const Trust& trust() override { return whole_.trust(); }
  DType coarsest_for(DType dtype) override { return own_.coarsest_for(dtype); }
  bool is_smooth(bool gradients) override { return own_.is_smooth(gradients); }
  Rigour rigour() const override { return whole_.rigour(); }
  Observation in_float64() override { return whole_.in_float64(); }
  Observation on_poisoned_memory() override { return whole_.on_poisoned_memory(); }

  std::optional<Observation> under_noise(Noise noise, size_t trial) override {
    std::optional<Observation> seen = own_.under_noise(noise, trial);
    if (!seen || seen->failure) {
      return seen;
    }
    Observation all = eager_;
    for (size_t i = 0; i < slots_.size(); ++i) {
      all.outputs[slots_[i].index].size = seen->outputs[i].size;
      all.outputs[slots_[i].index].bytes = std::move(seen->outputs[i].bytes);
    }
    return all;
  }

 private:
  Reference& whole_;
  Case part_;
  CaseReference own_;
  std::vector<Slot> slots_;
  const Observation& eager_;
};

}  // namespace

// Random numbers that both sides share would be others without the nodes that draw before them.
std::unique_ptr<Reference> CaseReference::narrowed(const std::vector<Slot>& slots,
                                                   const Observation& eager) {
  Case part = audited().single;
  const std::vector<std::string> outputs = std::exchange(part.graph.outputs, {});
  for (const Slot& slot : slots) {
    if (slot.part != Slot::Part::output || slot.index >= outputs.size()) {
      return nullptr;
    }
    part.graph.outputs.push_back(outputs[slot.index]);
  }
  if (slots.empty() || may_draw(part.graph) || language_of(test_) != Language::flat) {
    return nullptr;
  }
  part.calls[0].backward = false;
  remove_dead_nodes(part.graph);
  remove_unused_inputs(part);
  return std::make_unique<Cone>(target_, *this, std::move(part), draws_, slots, eager);
}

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
