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
      {pointwise_rules(), 12}, {reduction_rules(), 4}, {view_rules(), 7},
      {copy_rules(), 4},       {matmul_rules(), 2},    {attention_rules(), 2},
      {fft_rules(), 2},        {strided_rules(), 2},   {unbacked_rules(), 3},
  };
  return groups;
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
    const Rule& rule = choices.pick_from(choices.pick_from(urn)->rules);
    const size_t before = builder.node_count();
    rule.propose(builder, operator_named(rule.op));
    done += builder.node_count() > before ? 1 : 0;
  }
  choices.end_steps();
  Generated generated = builder.finish();
  for (const auto& [name, values] : options.options) {
    if (choices.percent(10)) {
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
