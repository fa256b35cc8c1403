#include "fuzz/campaign/funnel.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/campaign/promotion.h"
#include "fuzz/triage/shipped.h"
#include "graph/run/inputs.h"

namespace skew {
namespace {

// Of the numbers of a round, one is for each of the three ways to screen.
constexpr uint64_t numbers_in_a_round = 4;
constexpr uint64_t rounds_in_a_sweep = 32;
// Of so many further cases, those that are programs.
constexpr uint64_t draws_of_programs = 32;
constexpr uint64_t most_programs = 8;

// A screen gets one call and no options. What the profile rules out stays out.
Profile at_its_corners(Profile profile) {
  using enum Feature;
  const auto percent_of = [&](Feature feature) -> int& {
    return profile.features[static_cast<size_t>(feature)];
  };
  for (const Feature rare : {non_finite, extreme_numbers, other_floats, complex_numbers,
                             empty_sizes, low_ranks, unit_sizes, invalid, gradients}) {
    percent_of(rare) = std::max(percent_of(rare), std::min(2 * percent_of(rare), 40));
  }
  for (const Feature idle :
       {marked_dims, changing_sizes, changing_layouts, changing_dtypes, options, large_sizes,
        parameters, control, state, training, caches, gpu}) {
    percent_of(idle) = 0;
  }
  profile.most_steps = 1;
  profile.shares.clear();
  return profile;
}

// One size above 1 has no value while compiling. Says whether there is one.
bool hide_a_size(Case& test, Choices& choices) {
  std::vector<std::pair<size_t, size_t>> places;
  const std::vector<Placement> placements = place_inputs(test, test.calls.front());
  for (size_t input = 0; input < placements.size(); ++input) {
    for (size_t dim = 0; dim < placements[input].size.size(); ++dim) {
      if (placements[input].size[dim] > 1) {
        places.emplace_back(input, dim);
      }
    }
  }
  if (!places.empty()) {
    const auto [input, dim] = choices.pick_from(places);
    test.inputs[input].dims.assign(dim + 1, Dynamism::automatic);
    test.inputs[input].dims[dim] = Dynamism::unbacked;
  }
  return !places.empty();
}

}  // namespace

Funnel::Funnel(Selection selection, GeneratorOptions options)
    : selection_(std::move(selection)),
      options_(std::move(options)),
      corners_(at_its_corners(options_.menu->profile())) {
  options_.share_of_huge = 0;
  if (selection_.descriptor().screens.empty()) {
    return;
  }
  std::set<uint64_t> keys;
  for (const Menu::Group& group : corners_.groups()) {
    std::ranges::copy_if(
        group.entries, std::back_inserter(entries_), [&](const Menu::Entry& entry) {
          return entry.manner == Menu::Manner::fresh && keys.insert(entry.key).second;
        });
  }
  for (const ShippedBug& bug : shipped_bugs_for(selection_)) {
    for (const std::string& op : operator_names(bug.test.graph)) {
      for (const Expectation& expectation : bug.expectations) {
        shipped_.emplace(op, expectation.verdict);
      }
    }
  }
}

// A campaign meets the corpus's bugs often enough without any help.
bool Funnel::is_shipped(const Case& hit, const Outcome& outcome, const Operator& drawn) const {
  for (const Node& node : hit.graph.nodes) {
    if (contains(node.results, outcome.focus.result)) {  // Its layout was wrongly predicted.
      return std::ranges::any_of(
          std::array{Verdict::value, Verdict::stride, Verdict::alias, outcome.verdict},
          [&](Verdict harm) { return shipped_.contains({node.op->name, harm}); });
    }
  }
  return shipped_.contains({drawn.name, outcome.verdict});
}

// The rounds go through all operators in turn, so none waits long and none keeps coming back.
std::optional<Case> Funnel::sweep(uint64_t seed, uint64_t round, uint64_t cases_for_each,
                                  const Screening& screen) const {
  GeneratorOptions options = options_;
  options.menu = &corners_;
  options.corpus = {};
  const std::vector<size_t> order = Choices(seed).permutation(entries_.size());
  const uint64_t operators_in_a_round = ((order.size() - 1) / rounds_in_a_sweep) + 1;
  for (uint64_t i = 0; i < operators_in_a_round * cases_for_each; ++i) {
    const uint64_t place = (round * operators_in_a_round) + (i % operators_in_a_round);
    const Menu::Entry& entry = entries_[order[place % order.size()]];
    if (std::optional<Case> test = generate_around(mix(seed + round) + i, entry, options)) {
      test->calls.resize(1);
      const Outcome outcome = screen(*test);
      if (is_finding(outcome.verdict) && !is_shipped(*test, outcome, *entry.op)) {
        return relying_on_prediction(*test, outcome).value_or(*test);
      }
    }
  }
  return std::nullopt;
}

std::optional<Case> Funnel::failing_operator(Target& target, uint64_t seed, uint64_t round,
                                             uint64_t& screened) const {
  constexpr uint64_t cases_for_each = 10;
  const auto screens = mapped(selection_.descriptor().screens, [&](const std::string& name) {
    return selection_.on(name).start({&target});
  });
  return sweep(mix(seed), round, cases_for_each, [&](const Case& test) {
    ++screened;
    Outcome outcome;
    for (size_t i = 0; i < screens.size() && !is_finding(outcome.verdict); ++i) {
      outcome = check(*screens[i], test, Rigour::hasty);
    }
    return outcome;
  });
}

// On the target itself, which builds no kernels meanwhile.
std::optional<Case> Funnel::failing_with_symbols(Target& target, uint64_t seed, uint64_t round,
                                                 uint64_t& screened) const {
  const std::unique_ptr<Target> screen = selection_.start({&target, Scrutiny::layouts});
  Choices choices(mix(seed) ^ round);
  return sweep(mix(~seed), round, 1, [&](Case& test) {
    if (choices.percent(50) || !hide_a_size(test, choices)) {
      test.dynamism = Dynamism::dynamic;
    }
    ++screened;
    const Outcome outcome = check(*screen, test, Rigour::hasty);
    return matters(outcome.verdict) ? outcome : Outcome();
  });
}

bool Funnel::matters(Verdict verdict) const {
  return is_finding(verdict) && selection_.contract().severity_of(verdict) > Severity::low;
}

// A screen has no cache for twins to meet in.
std::optional<Case> Funnel::failing_program(Target& target, uint64_t seed, uint64_t round,
                                            uint64_t& screened) const {
  const auto screen = selection_.on(selection_.descriptor().program_screen).start({&target});
  const auto is_twin = [](const Call& call) { return call.after != Interlude::none; };
  for (uint64_t i = 0; i < draws_of_programs && screened < most_programs; ++i) {
    Case test = generate(~mix(seed), (round * draws_of_programs) + i, options_).test;
    if (language_of(test) == Language::flat || std::ranges::any_of(test.calls, is_twin)) {
      continue;
    }
    ++screened;
    if (matters(check(*screen, test).verdict)) {
      return test;
    }
  }
  return std::nullopt;
}

std::optional<Case> Funnel::promoted(Target& target, uint64_t seed, uint64_t number,
                                     uint64_t& screened) const {
  if (!options_.wanted.empty() || options_.menu->profile().always_has(Feature::huge_sizes)) {
    return std::nullopt;
  }
  const uint64_t round = number / numbers_in_a_round;
  // By a hash, or the screening would all fall to a few lanes.
  const uint64_t turn = (number + mix(round)) % numbers_in_a_round;
  std::optional<Case> hit;
  if (turn == 0 && !entries_.empty()) {
    hit = failing_operator(target, seed, round, screened);
  } else if (turn == 1 && !selection_.descriptor().program_screen.empty() &&
             options_.menu->gives_programs()) {
    hit = failing_program(target, seed, round, screened);
  } else if (turn == 2 && !entries_.empty() && !selection_.uses_gpu() &&
             options_.menu->profile().features[static_cast<size_t>(Feature::marked_dims)] > 0) {
    hit = failing_with_symbols(target, seed, round, screened);
  }
  if (!hit) {
    return std::nullopt;
  }
  hit->title = formatted("case {} of seed {}, promoted from a screen", number, seed);
  return on_selected_device(selection_, std::move(*hit));
}

}  // namespace skew
