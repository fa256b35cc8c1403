#include "generator/generator.h"

#include "base/algorithm.h"
#include "generator/autograd.h"
#include "generator/features.h"
#include "generator/graft.h"
#include "generator/programs/programs.h"
#include "generator/steps.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

constexpr int percent_from_corpus = 75;

// One case of the corpus with a few steps around it, or two, of which the second may feed on the
// first. Returns the last.
const Case& grow_from_corpus(Builder& builder, Stepper& stepper) {
  Choices& choices = builder.choices();
  const std::span corpus = builder.options().corpus;
  if (const Case* first = choices.percent(30) ? &choices.pick_from(corpus) : nullptr;
      first != nullptr && is_straight(*first)) {
    graft(builder, stepper, *first);
  } else {
    stepper.take_steps(choices.pick({0, 0, 1, 2}));
  }
  const Case& donor = choices.pick_from(corpus);
  if (!is_straight(donor)) {
    return donor;
  }
  graft(builder, stepper, donor);
  stepper.take_steps(choices.pick({0, 1, 1, 3}));
  builder.note("from_corpus");
  return donor;
}

int chance_of(const OptionRange& option, const Builder& builder, const Case& test) {
  const auto has_node = [&](const auto& suits, int64_t least = 1) {
    const auto counts = [&](const Node& node) { return suits(*node.op); };
    return builder.has(Feature::gpu) && std::ranges::count_if(test.graph.nodes, counts) >= least;
  };
  const auto is_reduction = [](const Operator& op) {
    return op.position_of("keepdim").has_value();
  };
  switch (option.occasion) {
    case OptionRange::Occasion::huge_sizes:
      return builder.has(Feature::huge_sizes) ? 70 : option.chance;
    case OptionRange::Occasion::weights:
      return builder.has(Feature::parameters) && builder.has(Feature::no_grad) ? option.chance : 0;
    case OptionRange::Occasion::products:
      return has_node([](const Operator& op) { return op.traits.hazard == Hazard::multiplies; })
                 ? 50
                 : option.chance;
    case OptionRange::Occasion::attention:
      return has_node([](const Operator& op) { return op.name == "scaled_dot_product_attention"; })
                 ? 70
                 : option.chance;
    case OptionRange::Occasion::reductions:
      return has_node(is_reduction, 2) ? 80 : option.chance;
    case OptionRange::Occasion::unbacked_sizes:
      return has_node([](const Operator& op) {
        return op.traits.data_dependent || op.kind == OperatorKind::check;
      })
                 ? 70
                 : option.chance;
    case OptionRange::Occasion::repeats:
      return builder.has(Feature::gpu) ? 40 : option.chance;
    default:
      return option.chance;
  }
}

void draw_options(const Builder& builder, Case& test) {
  Choices& choices = builder.choices();
  for (const OptionRange& option : builder.options().options) {
    if (choices.percent(chance_of(option, builder, test))) {
      test.options[option.name] = choices.pick_from(option.values);
      test.options.insert(option.companions.begin(), option.companions.end());
    }
  }
}

void draw_circumstances(const Builder& builder, std::span<const std::string> untouched,
                        Case& test) {
  Choices& choices = builder.choices();
  if (builder.has(Feature::options)) {
    draw_options(builder, test);
  }
  if (is_frozen(test.options)) {
    make_frozen_model(choices, untouched, test);
    return;
  }
  if (builder.has(Feature::parameters)) {
    draw_roles(choices, untouched, test);
  }
  if (builder.has(Feature::no_grad)) {
    draw_grad_modes(choices, test);
  }
}

// The menu of one of the profile's shares, or else its own.
const Menu& draw_menu(Choices choices, const GeneratorOptions& options) {
  constexpr int64_t steps = 10'000;
  double left = static_cast<double>(choices.between(0, (100 * steps) - 1)) / steps;
  std::vector<Menu::Share> shares = options.menu->shares();
  std::erase_if(shares, [&](const Menu::Share& share) {
    return !options.is_for_gpu && share.menu->profile().always_has(Feature::gpu);
  });
  if (options.turn && !shares.empty()) {
    const std::span earlier = std::span(shares).first(*options.turn % shares.size());
    left = 0;
    for (const Menu::Share& share : earlier) {
      left += share.percent;
    }
  }
  for (const auto& [percent, menu] : shares) {
    const Profile& profile = menu->profile();
    const double factor = profile.always_has(Feature::huge_sizes) ? options.share_of_huge : 1;
    const auto is_about = [&](Feature feature) { return profile.always_has(feature); };
    if (left >= 0 && left < percent * factor && profile.language() <= options.language &&
        std::ranges::none_of(options.banned, is_about)) {
      return *menu;
    }
    left -= percent;
  }
  return *options.menu;
}

Generated described(Generated generated) {
  append(generated.features, features_of(generated.test));
  sort_unique(generated.features);
  return generated;
}

Generated attempt(Choices& choices, const GeneratorOptions& given) {
  const GradMode no_grad(false);
  GeneratorOptions options = given;
  options.menu = &draw_menu(choices.aside(), given);
  Builder builder(choices, options);
  Stepper stepper(builder);
  const Case* donor = nullptr;
  if (!options.corpus.empty() && choices.percent(percent_from_corpus)) {
    donor = &grow_from_corpus(builder, stepper);
    if (!is_straight(*donor)) {
      return described({vary_program(*donor, choices, options), {"from_corpus"}});
    }
  } else if (options.wanted.empty()) {
    const int64_t most = options.menu->profile().most_steps;
    // Huge cases are few, so each makes the most of its compilation.
    const bool is_full = choices.is_scripted() || builder.has(Feature::huge_sizes);
    stepper.take_steps(choices.between(is_full ? most : 1, most));
    // Many mistakes turn out harmless. The feature ends once one has raised.
    for (int extra = 0; extra < 3 && builder.has(Feature::invalid) && !choices.is_scripted();
         ++extra) {
      stepper.take_steps(1);
    }
  }
  if (!options.wanted.empty()) {
    grow_around(options.wanted, builder, stepper);
  }
  choices.end_steps();
  const std::vector<std::string> untouched = builder.untouched_inputs();
  Generated generated = builder.finish();
  Case& test = generated.test;
  generated.encounters = stepper.encounters();
  if (donor != nullptr && choices.percent(80)) {
    test.options = donor->options;
    test.dynamism = donor->dynamism;
  }
  draw_circumstances(builder, untouched, test);
  const bool inherited = donor != nullptr && std::ranges::any_of(donor->calls, &Call::backward);
  if (options.autograd && (builder.has(Feature::gradients) || inherited)) {
    differentiate(choices, untouched, options.before_running, test);
  }
  make_program(builder, test);
  return described(std::move(generated));
}

}  // namespace

Generated generate(Choices& choices, const GeneratorOptions& options) {
  constexpr int most_attempts = 500;
  for (int attempts = 1;; ++attempts) {
    Generated generated = attempt(choices, options);
    const auto missing = std::ranges::find_if_not(
        options.wanted, [&](const WantedOperator& op) { return op.is_in(generated.test.graph); });
    if (missing == options.wanted.end()) {
      return generated;
    }
    if (attempts == most_attempts) {
      throw InputError(formatted("the generator cannot draw the operator {} with the profile {}",
                                 in_quotes(missing->name), options.menu->profile().name));
    }
  }
}

std::optional<Case> generate_step(uint64_t seed, const Menu::Entry& entry,
                                  GeneratorOptions options) {
  const GradMode no_grad(false);
  for (size_t feature = 0; feature < feature_count; ++feature) {
    options.banned.push_back(static_cast<Feature>(feature));
  }
  Choices choices(mix(seed) ^ entry.key);
  Builder builder(choices, options);
  if (!Stepper(builder).step(entry, false)) {
    return std::nullopt;
  }
  Case test = builder.finish().test;
  test.calls.resize(1);
  return test;
}

std::optional<Case> generate_around(uint64_t seed, const Menu::Entry& entry,
                                    GeneratorOptions options) {
  const WantedOperator wanted(entry);
  options.wanted = {&wanted, 1};
  Choices choices(mix(seed) ^ entry.key);
  Case test = attempt(choices, options).test;
  return wanted.is_in(test.graph) ? std::optional(std::move(test)) : std::nullopt;
}

Generated generate(uint64_t seed, uint64_t index, const GeneratorOptions& options) {
  Choices choices(mix(seed) ^ index);
  Generated generated = generate(choices, options);
  generated.test.title = formatted("case {} of seed {}", index, seed);
  return generated;
}

}  // namespace skew
