#include "fuzz/campaign/case_source.h"

#include <algorithm>

#include "base/algorithm.h"
#include "fuzz/campaign/lanes.h"
#include "fuzz/campaign/promotion.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A wrong prediction that keeps recurring can then take no more than a quarter of the cases.
constexpr uint64_t numbers_per_screening = 4;
constexpr uint64_t cases_per_screening = 12;

Menu menu_for(const Selection& selection, const std::string& profile) {
  const auto& weight_of = selection.descriptor().weight_of;
  return Menu(load_profile(profile),
              [&](const Operator& op) { return weight_of ? weight_of(op) : 1; });
}

std::vector<OptionChoice> options_for(const Selection& selection) {
  const auto& options = selection.descriptor().options;
  return mapped(options ? options(selection) : std::vector<OptionRange>(),
                [](const OptionRange& option) {
                  return OptionChoice{option.name, option.values, option.chance};
                });
}

// A finding's folder gives its reduced case alone.
std::vector<Case> load_corpus(const fs::path& path) {
  if (path.empty()) {
    return {};
  }
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    return {load_case(path)};
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    const fs::path& file = entry.path();
    if (entry.is_regular_file() && is_named_as_case(file) && file.filename() != "original.yaml") {
      files.push_back(file);
    }
  }
  if (files.empty()) {
    throw InputError(formatted("{}: there is no case file in this folder", path.string()));
  }
  std::ranges::sort(files);
  return mapped(files, [](const fs::path& file) { return load_case(file); });
}

}  // namespace

CaseSource::CaseSource(Selection selection, const std::string& profile, const fs::path& corpus)
    : selection_(std::move(selection)),
      menu_(menu_for(selection_, profile)),
      options_(options_for(selection_)),
      corpus_(load_corpus(corpus)) {
  for (size_t lane = 0; lane < lane_count; ++lane) {
    lanes_.emplace_back(lane, lane_count);
  }
}

GeneratorOptions CaseSource::options(const BeforeRunning& before_running) const {
  return {.menu = &menu_,
          .options = options_,
          .autograd = selection_.contract().takes_gradients,
          .corpus = corpus_,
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

std::optional<Case> CaseSource::promoted(Target& target, uint64_t seed, uint64_t number,
                                         uint64_t& screened) const {
  const std::string& screen_name = selection_.descriptor().screen;
  if (screen_name.empty() || mix(number) % numbers_per_screening != 0) {
    return std::nullopt;
  }
  const std::unique_ptr<Target> screen = selection_.on(screen_name).start({&target});
  for (uint64_t i = 0; i < cases_per_screening; ++i) {
    const Case test =
        generate(mix(seed), (number * cases_per_screening) + i, {.menu = &menu_, .corpus = corpus_})
            .test;
    ++screened;
    if (std::optional<Case> hit = relying_on_prediction(test, check(*screen, test))) {
      hit->title = formatted("case {} of seed {}, promoted from {}", number, seed, screen_name);
      return on_selected_device(selection_, std::move(*hit));
    }
  }
  return std::nullopt;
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
