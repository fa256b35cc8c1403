#include "generator/steps.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/algorithm.h"
#include "generator/rules/rules.h"
#include "graph/value/strides.h"

namespace skew {
namespace {

constexpr int steered_percent = 30;

// A bit for each way in which a layout can be odd.
uint64_t layout_class(const Tensor& tensor) {
  const IntSpan size = tensor.size();
  const std::array oddities{
      size.empty(),
      contains(size, 0),
      contains(tensor.stride(), 0),
      !same_significant_strides(size, tensor.stride(), contiguous_strides(size)),
      storage_end(size, tensor.stride(), tensor.offset()) != tensor.numel(),
      tensor.is_conj()};
  uint64_t bits = 0;
  for (const bool odd : oddities) {
    bits = (2 * bits) + (odd ? 1 : 0);
  }
  return bits;
}

template <typename Items, typename Weigh>
size_t pick_weighted(Choices& choices, const Items& items, int64_t total, const Weigh& weigh) {
  int64_t left = choices.between(0, total - 1);
  size_t index = 0;
  while ((left -= std::invoke(weigh, items[index])) >= 0) {
    ++index;
  }
  return index;
}

}  // namespace

Stepper::Stepper(Builder& builder)
    : builder_(builder),
      choices_(builder.choices()),
      groups_(builder.options().menu->groups()),
      steering_(builder.options().steering) {
  while (total_weight_ == 0) {
    weights_ = mapped(groups_, [&](const Menu::Group& group) {
      return group.weight * (choices_.is_scripted() ? 1 : choices_.pick({1, 1, 0, 3}));
    });
    total_weight_ = std::reduce(weights_.begin(), weights_.end());
  }
}

const Menu::Entry& Stepper::draw() {
  for (;;) {
    const Menu::Group& group =
        groups_[pick_weighted(choices_, weights_, total_weight_, std::identity())];
    const Menu::Entry& entry =
        group.entries[pick_weighted(choices_, group.entries, group.weight, &Menu::Entry::weight)];
    if (steering_ == nullptr || choices_.percent(steering_->trust_in(entry.op->name))) {
      return entry;
    }
  }
}

// A rule that this lane has yet to try on something like the latest tensor. Light ones often wait.
const Menu::Entry* Stepper::seek_encounter() {
  if (builder_.nodes().empty() || !builder_.items().back().is_operand()) {
    return nullptr;
  }
  const Item& latest = builder_.items().back();
  const std::array traits{stable_hash(builder_.nodes().back().op->name),
                          mix(layout_class(builder_.tensor_of(latest, 0))),
                          mix(1000 + static_cast<uint64_t>(latest.dtype))};
  const size_t first = choices_.below(groups_.size());
  for (size_t i = 0; i < groups_.size(); ++i) {
    const size_t group = (first + i) % groups_.size();
    for (const Menu::Entry& entry :
         weights_[group] > 0 ? std::span(groups_[group].entries) : std::span<const Menu::Entry>()) {
      for (const uint64_t trait : traits) {
        const std::optional<Steering::Encounter> encounter =
            steering_->wanted(mix(trait ^ entry.key));
        if (encounter && !contains(encounters_, *encounter) &&
            choices_.between(1, 2 * builder_.options().menu->mean_weight()) <= entry.weight &&
            choices_.percent(steering_->trust_in(entry.op->name))) {
          encounters_.push_back(*encounter);
          return &entry;
        }
      }
    }
  }
  return nullptr;
}

bool Stepper::step() {
  const Menu::Entry* sought =
      steering_ != nullptr && choices_.percent(steered_percent) ? seek_encounter() : nullptr;
  return step(sought != nullptr ? *sought : draw(), sought != nullptr);
}

bool Stepper::step(const Menu::Entry& entry, bool on_latest) {
  const size_t before = builder_.nodes().size();
  builder_.begin_step(on_latest);
  if (entry.manner == Menu::Manner::in_place && !on_latest) {
    perhaps_view(builder_);
  }
  entry.rule->propose(builder_, *entry.op);
  if (entry.manner == Menu::Manner::out && builder_.nodes().size() > before &&
      builder_.nodes().back().op == entry.op) {
    redirect_to_out(builder_);
  }
  return builder_.nodes().size() > before;
}

void Stepper::take_steps(int64_t count) {
  int64_t done = 0;
  for (int64_t tries = 0;
       done < count && tries < (4 * count) + 8 && builder_.can_grow() && choices_.next_step();
       ++tries) {
    done += step() ? 1 : 0;
  }
}

}  // namespace skew
