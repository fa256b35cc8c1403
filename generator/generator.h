// Makes cases by running: each proposed node is tried eagerly on all calls, and kept if it works.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generator/choices.h"
#include "generator/menu.h"
#include "generator/steering.h"
#include "generator/wanted.h"
#include "graph/case/options.h"

namespace skew {

class Audit;

// What the pointers and the span refer to must outlive the call that is given them.
struct GeneratorOptions {
  const Menu* menu = &default_menu();
  int64_t most_elements =
      4096;                     // In one tensor; a case with large sizes may have 16 times as many.
  int64_t most_work = 100'000;  // Elements read and written by all nodes over all calls; 4 times.
  std::span<const OptionRange> options;
  bool is_for_gpu = false;
  bool autograd = false;               // Whether the target can differentiate.
  Language language = Language::flat;  // The most that it takes.
  double share_of_huge = 0;            // A factor on the share of a profile with huge sizes.
  // If given, the profile's shares take turns by it, and chance has no say.
  std::optional<uint64_t> turn;
  const Steering* steering = nullptr;
  std::span<const Case> corpus;            // Most cases then start from one or two of these.
  std::span<const WantedOperator> wanted;  // Every case has them all.
  std::vector<Feature> banned;             // Whatever the profile says.
  // Whether a node that has just run may stay. Null keeps all.
  std::function<bool(const Node&, const Audit&)> admits;
  // Sees the case so far before its last node runs, so that a crash in LibTorch can be recorded.
  std::function<void(const Case&)> before_running;
};

struct Generated {
  Case test;
  // What it exercises, for a campaign's statistics; docs/files.md lists them. Both are sorted.
  std::vector<std::string> features;
  std::vector<DType> dtypes;
  std::vector<Steering::Encounter> encounters;  // Those that steering had it try.
};

// Throws an InputError if the wanted operators do not come.
Generated generate(Choices& choices, const GeneratorOptions& options = {});

// One step with that entry, on plain inputs. Nothing if it adds no node.
std::optional<Case> generate_step(uint64_t seed, const Menu::Entry& entry,
                                  GeneratorOptions options);

// One try at a case that wants only that entry. Nothing if its operator does not come.
std::optional<Case> generate_around(uint64_t seed, const Menu::Entry& entry,
                                    GeneratorOptions options);

// Case number `index` of the campaign with this seed.
Generated generate(uint64_t seed, uint64_t index, const GeneratorOptions& options = {});

}  // namespace skew
