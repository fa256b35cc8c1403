#include "fuzz/campaign/case_source.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/lanes.h"
#include "fuzz/campaign/promotion.h"
#include "graph/case/draws.h"
#include "graph/yaml/case_file.h"
#include "oracle/terms.h"

namespace skew {
namespace {

// A failure that keeps recurring on a screen can then take no more than a quarter of the cases.
constexpr uint64_t numbers_per_screening = 4;
constexpr uint64_t cases_per_screening = 12;
// Of so many further cases, those that are programs.
constexpr uint64_t draws_per_program_screening = 32;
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
  if (selection_.descriptor().builds_kernels && number < cases_in_turns) {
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

std::optional<Case> CaseSource::wrong_prediction(Target& screen, uint64_t seed, uint64_t number,
                                                 uint64_t& screened) const {
  for (uint64_t i = 0; i < cases_per_screening; ++i) {
    const Case test =
        generate(mix(seed), (number * cases_per_screening) + i, {.menu = &menu_, .corpus = corpus_})
            .test;
    ++screened;
    if (std::optional<Case> hit = relying_on_prediction(test, check(screen, test))) {
      return hit;
    }
  }
  return std::nullopt;
}

// A screen has no cache for twins to meet in.
std::optional<Case> CaseSource::failing_program(Target& screen, uint64_t seed, uint64_t number,
                                                uint64_t& screened) const {
  constexpr uint64_t most_programs = 8;
  GeneratorOptions plain = options();
  plain.share_of_huge = 0;
  const auto is_twin = [](const Call& call) { return call.after != Interlude::none; };
  for (uint64_t i = 0; i < draws_per_program_screening && screened < most_programs; ++i) {
    Case test = generate(~mix(seed), (number * draws_per_program_screening) + i, plain).test;
    if (language_of(test) == Language::flat || std::ranges::any_of(test.calls, is_twin)) {
      continue;
    }
    ++screened;
    if (const Verdict verdict = check(screen, test).verdict;
        is_finding(verdict) && selection_.contract().severity_of(verdict) > Severity::low) {
      return test;
    }
  }
  return std::nullopt;
}

std::optional<Case> CaseSource::promoted(Target& target, uint64_t seed, uint64_t number,
                                         uint64_t& screened) const {
  const Descriptor& descriptor = selection_.descriptor();
  const uint64_t turn = mix(number) % numbers_per_screening;
  const bool is_for_programs = turn == 1 && menu_.gives_programs();
  const std::string& name = is_for_programs ? descriptor.program_screen : descriptor.screen;
  if (name.empty() || !wanted_.empty() || (turn != 0 && !is_for_programs) ||
      menu_.profile().always_has(Feature::huge_sizes) ||
      (number < cases_in_turns && !menu_.shares().empty())) {
    return std::nullopt;
  }
  const std::unique_ptr<Target> screen = selection_.on(name).start({&target});
  std::optional<Case> hit = is_for_programs ? failing_program(*screen, seed, number, screened)
                                            : wrong_prediction(*screen, seed, number, screened);
  if (!hit) {
    return std::nullopt;
  }
  hit->title = formatted("case {} of seed {}, promoted from {}", number, seed, name);
  return on_selected_device(selection_, std::move(*hit));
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
