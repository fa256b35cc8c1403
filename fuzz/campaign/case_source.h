// Which case a campaign's number stands for, on the selected target.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "fuzz/campaign/declines.h"
#include "generator/generator.h"
#include "targets/selection.h"

namespace skew {

using BeforeRunning = std::function<void(const Case&)>;

// A case follows from its number and from what its lane has learnt so far.
class CaseSource {
 public:
  // `profile` is a name or a path, and `corpus` a case file, a folder of them or a script. Throws
  // an InputError.
  explicit CaseSource(Selection selection = {}, const std::string& profile = "default",
                      const std::filesystem::path& corpus = {},
                      const std::vector<std::string>& operators = {});

  // With no lane's steering. They refer to this source.
  GeneratorOptions options(const BeforeRunning& before_running = nullptr) const;

  // Each `redraw` gives another case for the number.
  Generated draw(uint64_t seed, uint64_t number, const BeforeRunning& before_running = nullptr,
                 uint64_t redraw = 0) const;
  // Another for a guide to choose from, which is not huge. Most start from `donors`, if any.
  Generated draw_candidate(uint64_t seed, uint64_t number, uint64_t candidate,
                           std::span<const Case> donors, const BeforeRunning& before_running) const;

  // What a probe tries, the most often drawn first, and a small case for one of them.
  std::vector<const Menu::Entry*> entries() const;
  std::optional<Case> draw_step(uint64_t seed, const Menu::Entry& entry) const;

  // The first numbers go to each share of the profile in turn.
  bool is_a_shares_turn(uint64_t number) const;

  // Unlike a lane's steering, what one worker learns here bears on all its later cases.
  Declines& declines() { return declines_; }
  Steering& lane_of(uint64_t number) { return lanes_[number % lanes_.size()]; }
  std::span<Steering> lanes() { return lanes_; }

  // What a resumed campaign must have again; empty for the default profile, and for no corpus.
  std::string profile_label() const;
  std::string corpus_label() const;

 private:
  Generated draw_with(GeneratorOptions steered, uint64_t seed, uint64_t number,
                      uint64_t redraw) const;
  bool admits(const Node& node, const Audit& audit) const;

  Selection selection_;
  Contract contract_;  // That its cases keep within.
  Menu menu_;
  std::vector<OptionRange> options_;
  std::vector<Case> corpus_;
  std::vector<WantedOperator> wanted_;
  std::vector<Steering> lanes_;
  Declines declines_;
};

}  // namespace skew
