#include "fuzz/campaign/case_source.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/campaign/corpus.h"
#include "fuzz/campaign/lanes.h"
#include "fuzz/campaign/promotion.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

// A failure that keeps recurring on a screen can then take no more than a quarter of the cases.
constexpr uint64_t numbers_per_screening = 4;
constexpr uint64_t cases_per_screening = 12;
// Of so many further cases, those that are programs.
constexpr uint64_t draws_per_program_screening = 32;

Menu menu_for(const Selection& selection, const std::string& profile) {
  const auto& weight_of = selection.descriptor().weight_of;
  Profile loaded = load_profile(profile);
  if (loaded.language() > selection.contract().language) {
    throw InputError(formatted("the target {} cannot take the programs of the profile {}",
                               selection.target, loaded.name));
  }
  return Menu(std::move(loaded), [&](const Operator& op) { return weight_of ? weight_of(op) : 1; });
}

std::vector<OptionChoice> options_for(const Selection& selection) {
  const auto& options = selection.descriptor().options;
  return mapped(
      options ? options(selection) : std::vector<OptionRange>(), [](const OptionRange& option) {
        return OptionChoice{option.name, option.values, option.chance, option.is_for_huge};
      });
}

}  // namespace

CaseSource::CaseSource(Selection selection, const std::string& profile,
                       const std::filesystem::path& corpus,
                       const std::vector<std::string>& operators)
    : selection_(std::move(selection)),
      menu_(menu_for(selection_, profile)),
      options_(options_for(selection_)),
      corpus_(load_corpus(selection_, corpus)),
      wanted_(
          mapped(operators, [&](const std::string& name) { return WantedOperator(name, menu_); })) {
  for (size_t lane = 0; lane < lane_count; ++lane) {
    lanes_.emplace_back(lane, lane_count);
  }
}

GeneratorOptions CaseSource::options(const BeforeRunning& before_running) const {
  return {.menu = &menu_,
          .options = options_,
          .autograd = selection_.contract().takes_gradients,
          .language = selection_.contract().language,
          .share_of_huge = selection_.descriptor().share_of_huge,
          .corpus = corpus_,
          .wanted = wanted_,
          .before_running = before_running};
}

Generated CaseSource::draw(uint64_t seed, uint64_t number,
                           const BeforeRunning& before_running) const {
  GeneratorOptions steered = options(before_running);
  steered.steering = &lanes_[number % lane_count];
  Generated generated = generate(seed, number, steered);
  generated.test =
      on_selected_device(selection_, selection_.contract().fitted(std::move(generated.test)));
  return generated;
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
      menu_.profile().always_has(Feature::huge_sizes)) {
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
