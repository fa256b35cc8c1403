#include "generator/generator.h"

#include "generator/builder.h"
#include "generator/rules/rules.h"
#include "graph/support/algorithm.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

struct Group {
  std::span<const Rule> rules;
  int64_t weight;
  bool in_place = false;  // Its operators are replaced by their in-place twins.
};

// Each case weighs the groups anew, so that some are all views and others all arithmetic.
std::vector<const Group*> draw_weights(Choices& choices, const std::vector<Group>& groups) {
  std::vector<const Group*> urn;
  for (const Group& group : groups) {
    const int factor = choices.is_scripted() ? 1 : choices.pick({1, 1, 0, 3});
    urn.insert(urn.end(), group.weight * factor, &group);
  }
  urn.push_back(&groups.front());
  return urn;
}

const std::vector<Group>& all_groups() {
  static const std::vector<Group> groups{
      {pointwise_rules(), 14}, {reduction_rules(), 4},       {view_rules(), 7},
      {copy_rules(), 4},       {matmul_rules(), 2},          {attention_rules(), 2},
      {fft_rules(), 2},        {strided_rules(), 3},         {unbacked_rules(), 3},
      {write_rules(), 2},      {pointwise_rules(), 4, true}, {structure_rules(), 3},
      {network_rules(), 2},
  };
  return groups;
}

void propose(Builder& builder, const Group& group) {
  Choices& choices = builder.choices();
  const Rule& rule = choices.pick_from(group.rules);
  const Operator& op = operator_named(rule.op);
  const Operator* twin = group.in_place ? twin_of(op) : nullptr;
  if (twin == nullptr || !twin->traits.python.method) {
    rule.propose(builder, op);
    return;
  }
  perhaps_view(builder);
  rule.propose(builder, *twin);
}

}  // namespace

Generated generate(Choices& choices, const GeneratorOptions& options) {
  const GradMode no_grad(false);
  Builder builder(choices, options);
  const std::vector<const Group*> urn = draw_weights(choices, all_groups());
  const int64_t steps =
      choices.between(choices.is_scripted() ? options.most_steps : 1, options.most_steps);
  int64_t done = 0;
  for (int64_t tries = 0;
       done < steps && tries < 4 * steps + 8 && builder.can_grow() && choices.next_step();
       ++tries) {
    const size_t before = builder.nodes().size();
    propose(builder, *choices.pick_from(urn));
    done += builder.nodes().size() > before ? 1 : 0;
  }
  choices.end_steps();
  Generated generated = builder.finish();
  const bool varies_options = choices.percent(60);
  for (const auto& [name, values] : options.options) {
    if (varies_options && choices.percent(25)) {
      generated.test.options[name] = choices.pick_from(values);
    }
  }
  return generated;
}

Generated generate(uint64_t seed, uint64_t index, const GeneratorOptions& options) {
  Choices choices(mix(seed) ^ index);
  Generated generated = generate(choices, options);
  generated.test.title = formatted("case {} of seed {}", index, seed);
  return generated;
}

std::vector<std::string> generated_operators() {
  std::vector<std::string> names;
  for (const Group& group : all_groups()) {
    append(names,
           mapped(group.rules, [](const Rule& rule) { return operator_named(rule.op).name; }));
  }
  sort_unique(names);
  return names;
}

}  // namespace skew
