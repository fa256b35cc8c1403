// Which case a campaign's number stands for, on the selected target.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

  Generated draw(uint64_t seed, uint64_t number,
                 const BeforeRunning& before_running = nullptr) const;

  // The funnel. If the target has a screen, some numbers first spend a little time on further cases
  // there. The first wrong prediction or failing program among them is promoted, and takes the
  // drawn case's place. `screened` counts them.
  std::optional<Case> promoted(Target& target, uint64_t seed, uint64_t number,
                               uint64_t& screened) const;

  Steering& lane_of(uint64_t number) { return lanes_[number % lanes_.size()]; }
  std::span<Steering> lanes() { return lanes_; }

  // What a resumed campaign must have again; empty for the default profile, and for no corpus.
  std::string profile_label() const;
  std::string corpus_label() const;

 private:
  std::optional<Case> wrong_prediction(Target& screen, uint64_t seed, uint64_t number,
                                       uint64_t& screened) const;
  std::optional<Case> failing_program(Target& screen, uint64_t seed, uint64_t number,
                                      uint64_t& screened) const;

  Selection selection_;
  Menu menu_;
  std::vector<OptionChoice> options_;
  std::vector<Case> corpus_;
  std::vector<WantedOperator> wanted_;
  std::vector<Steering> lanes_;
};

}  // namespace skew
