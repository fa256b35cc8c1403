#include "fuzz/campaign/case_source.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/lanes.h"
#include "graph/case/draws.h"
#include "graph/yaml/case_file.h"
#include "oracle/terms.h"

namespace skew {
namespace {

// Where a case takes seconds, ten minutes could pass before chance comes to a small share.
constexpr uint64_t cases_in_turns = 40;

// Whoever names a profile for a backend of unknown promises wants what that profile makes.
Contract contract_for(const Selection& selection, const std::string& profile) {
  Contract contract = selection.contract();
  if (contract.is_assumed && (profile == "default" || profile == "operator")) {
    contract.language = Language::flat;
    contract.takes_gradients = false;
  } else if (contract.is_assumed) {
    contract.promises = {};
  }
  return contract;
}

std::vector<Feature> features_beyond(const Contract& contract) {
  std::vector<Feature> banned;
  for (const auto& [is_within, feature] :
       {std::pair(contract.promises.errors, Feature::invalid),
        {contract.promises.gradients, Feature::gradients},
        {contract.promises.gradients, Feature::training},
        {contract.domain.nan, Feature::non_finite},
        {contract.domain.empty, Feature::empty_sizes},
        {contract.domain.zero_dim, Feature::low_ranks},
        {contract.domain.integer_bits == 64, Feature::extreme_numbers}}) {
    if (!is_within) {
      banned.push_back(feature);
    }
  }
  return banned;
}

Menu menu_for(const Selection& selection, const std::string& profile) {
  const auto& weight_of = selection.descriptor().weight_of;
  Profile loaded = load_profile(profile);
  if (loaded.language() > selection.contract().language) {
    throw InputError(formatted("the target {} cannot take the programs of the profile {}",
                               selection.target, loaded.name));
  }
  for (const Feature feature : features_beyond(contract_for(selection, profile))) {
    if (loaded.always_has(feature)) {
      throw InputError(formatted("the contract of {} leaves out what the profile {} is about: {}",
                                 selection.target, loaded.name, feature_names[feature]));
    }
  }
  return Menu(std::move(loaded), [&](const Operator& op) { return weight_of ? weight_of(op) : 1; });
}

std::vector<OptionRange> options_for(const Selection& selection) {
  const auto& options = selection.descriptor().options;
  return options ? options(selection) : std::vector<OptionRange>();
}

}  // namespace

CaseSource::CaseSource(Selection selection, const std::string& profile,
                       const std::filesystem::path& corpus,
                       const std::vector<std::string>& operators)
    : selection_(std::move(selection)),
      contract_(contract_for(selection_, profile)),
      menu_(menu_for(selection_, profile)),
      options_(options_for(selection_)),
      corpus_(load_corpus(selection_, corpus)),
      wanted_(
          mapped(operators, [&](const std::string& name) { return WantedOperator(name, menu_); })) {
  for (size_t lane = 0; lane < lane_count; ++lane) {
    lanes_.emplace_back(lane, lane_count);
  }
}

bool CaseSource::admits(const Node& node, const Audit& audit) const {
  const auto is_it = [&](const WantedOperator& op) { return op.is_in({.nodes = {node}}); };
  return !need_beyond(contract_, node, audit) &&
         (!declines_.rules_out(node, audit) || std::ranges::any_of(wanted_, is_it));
}

GeneratorOptions CaseSource::options(const BeforeRunning& before_running) const {
  using Admits = decltype(GeneratorOptions::admits);
  return {.menu = &menu_,
          .options = options_,
          .is_for_gpu = selection_.uses_gpu(),
          .autograd = contract_.takes_gradients,
          .language = contract_.language,
          .share_of_huge = selection_.descriptor().share_of_huge,
          .corpus = corpus_,
          .wanted = wanted_,
          .banned = features_beyond(contract_),
          .admits = contract_.is_narrow() || contract_.lacks_operators
                        ? std::bind_front(&CaseSource::admits, this)
                        : Admits(),
          .before_running = before_running};
}

Generated CaseSource::draw(uint64_t seed, uint64_t number, const BeforeRunning& before_running,
                           uint64_t redraw) const {
  return draw_with(options(before_running), seed, number, redraw);
}

Generated CaseSource::draw_candidate(uint64_t seed, uint64_t number, uint64_t candidate,
                                     std::span<const Case> donors,
                                     const BeforeRunning& before_running) const {
  GeneratorOptions small = options(before_running);
  small.share_of_huge = 0;
  small.corpus = donors.empty() ? small.corpus : donors;
  return draw_with(std::move(small), seed, number, candidate);
}

Generated CaseSource::draw_with(GeneratorOptions steered, uint64_t seed, uint64_t number,
                                uint64_t redraw) const {
  steered.steering = &lanes_[number % lane_count];
  if (is_a_shares_turn(number)) {
    steered.turn = number;
  }
  // Few nodes come in past `admits`.
  constexpr uint64_t most_attempts = 20;
  Generated generated;
  for (uint64_t attempt = 0; attempt < most_attempts; ++attempt) {
    const uint64_t salt = (redraw * most_attempts) + attempt;
    generated = generate(salt == 0 ? seed : mix(seed) + salt, number, steered);
    generated.test = on_selected_device(selection_, contract_.fitted(std::move(generated.test)));
    if (!need_beyond(contract_, generated.test)) {
      break;
    }
  }
  // With the compiler's own random numbers, comparing values takes a second compilation.
  if (Case& test = generated.test; may_draw(test.graph) && mix(seed + number) % 4 != 0 &&
                                   selection_.descriptor().builds_kernels) {
    test.options.merge(selection_.start()->randomness(test).for_eagers_generator);
  }
  generated.test.title = formatted("case {} of seed {}", number, seed);
  return generated;
}

std::vector<const Menu::Entry*> CaseSource::entries() const {
  std::vector<const Menu::Entry*> all;
  for (const Menu::Group& group : menu_.groups()) {
    append(all, mapped(group.entries, [](const Menu::Entry& entry) { return &entry; }));
  }
  std::ranges::stable_sort(all, std::greater(), &Menu::Entry::weight);
  return all;
}

std::optional<Case> CaseSource::draw_step(uint64_t seed, const Menu::Entry& entry) const {
  std::optional<Case> test = generate_step(seed, entry, options());
  if (test) {
    test = on_selected_device(selection_, contract_.fitted(std::move(*test)));
  }
  return test && !need_beyond(contract_, *test) ? test : std::nullopt;
}

bool CaseSource::is_a_shares_turn(uint64_t number) const {
  return selection_.descriptor().builds_kernels && number < cases_in_turns &&
         !menu_.shares().empty();
}

std::string CaseSource::profile_label() const {
  const Profile& profile = menu_.profile();
  return profile.fingerprint() == default_menu().profile().fingerprint()
             ? ""
             : formatted("{} ({:08x})", profile.name, static_cast<uint32_t>(profile.fingerprint()));
}

std::string CaseSource::corpus_label() const {
  return corpus_.empty()
             ? ""
             : formatted("of {} ({:08x})", counted(corpus_.size(), "case"),
                         static_cast<uint32_t>(stable_hash(join(corpus_, "", to_yaml))));
}

}  // namespace skew
