#include "targets/torch/cures.h"

#include <regex>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "targets/blame.h"
#include "targets/torch/torch_target.h"

namespace skew {
namespace {

using Suspects = std::vector<std::string>;

// As PyTorch's bisector names them, and as people do. Turning an earlier one off changes what the
// later ones see, so the first that cures is the one to blame.
constexpr std::array<std::pair<std::string_view, std::string_view>, 5> subsystems{{
    {"pre_grad_passes", "pre-grad pass"},
    {"joint_graph_passes", "joint-graph pass"},
    {"post_grad_passes", "post-grad pass"},
    {"lowerings", "lowering"},
    {"decomposition", "decomposition"},
}};
constexpr size_t passes = 3;

// Each turns off one of Inductor's optimisations.
Options cautious_options() {
  return {{"inductor.allow_buffer_reuse", false},
          {"inductor.comprehensive_padding", false},
          {"inductor.cpp.enable_tiling_heuristics", false},
          {"inductor.cpp.simdlen", 1},
          {"inductor.emulate_precision_casts", true},
          {"inductor.fallback_random", true},
          {"inductor.inplace_buffers", false},
          {"inductor.layout_optimization", false},
          {"inductor.max_fusion_size", 1},
          {"inductor.pattern_matcher", false}};
}

// None for an option.
Suspects switches_of(const Cure& cure) {
  const auto* const found =
      std::ranges::find(subsystems, cure.kind, [](const auto& entry) { return entry.second; });
  const auto named = [&](const std::string& name) {
    return formatted("{}:{}", found->first, name);
  };
  return found == subsystems.end() ? Suspects() : mapped(cure.names, named);
}

Options defaults_for(const Options& options) {
  Options defaults;
  for (const auto& option : options) {
    if (option.first.starts_with("inductor.")) {
      defaults[option.first] = Value();
    }
  }
  return defaults;
}

// Each mends many bugs that have nothing else in common.
bool is_broad(const std::string& name) {
  static const std::regex broad(
      R"(pass_pattern.*|apply_gm_passes|aten\.(mul|add_?|view|copy_?|clone|alias)(\.\w+)?|)"
      R"(mul|add|view|copy_?|clone|alias|convert_element_type|inductor\.)"
      R"((cpp\.simdlen|emulate_precision_casts|fallback_random|max_fusion_size|pattern_matcher)=.*)");
  return std::regex_match(name, broad);
}

class TorchBisector {
 public:
  explicit TorchBisector(const Trial& trial)
      : worker_(dynamic_cast<const TorchTarget&>(*trial.host).worker()), trial_(trial) {}
  TorchBisector(const TorchBisector&) = delete;
  TorchBisector& operator=(const TorchBisector&) = delete;
  ~TorchBisector() { worker_.switch_all_on(); }

  bool passes_without(const Suspects& switches) {
    write_file(log_, "");
    worker_.switch_off(switches, log_);
    return is_cured(trial_.check({}));
  }

  // The switches that the latest try came to.
  Suspects met(std::string_view prefix) const {
    Suspects switches;
    const std::string log = read_file(log_);
    for (const std::string_view line : split(log, '\n')) {
      if (line.starts_with(prefix) && !contains(switches, line)) {
        switches.emplace_back(line);
      }
    }
    return switches;
  }

  std::optional<Cure> cure_among(std::string_view subsystem, std::string_view kind) {
    const std::string prefix = formatted("{}:", subsystem);
    const bool all_cure = passes_without({prefix + "*"});
    const Suspects suspects = met(prefix);
    // Inductor cannot lower all that it would have decomposed, so those are also tried one by one.
    if (!all_cure && subsystem != "decomposition") {
      return std::nullopt;
    }
    const Suspects needed = smallest_cure(suspects, [&](const Suspects& off) {
      return off == suspects ? all_cure : passes_without(off);
    });
    if (needed.empty()) {
      return std::nullopt;
    }
    return Cure{std::string(kind), mapped(needed, [&](const std::string& name) {
                  return name.substr(prefix.size());
                })};
  }

  std::optional<Cure> cure_among(const Options& changes) {
    worker_.switch_all_on();
    const Suspects names = mapped(changes, [](const auto& change) { return change.first; });
    const auto cures = [&](const Suspects& chosen) {
      Options subset = changes;
      std::erase_if(subset, [&](const auto& change) { return !contains(chosen, change.first); });
      return is_cured(trial_.check(subset));
    };
    if (names.empty() || !cures(names)) {
      return std::nullopt;
    }
    const Suspects needed = smallest_cure(
        names, [&](const Suspects& chosen) { return chosen == names || cures(chosen); });
    return Cure{"option", mapped(needed, [&](const std::string& name) {
                  return changed_option_text(name, changes.at(name));
                })};
  }

  // The program's own, or else Inductor's optimisations.
  std::optional<Cure> cure_among_options() {
    const std::optional<Cure> own = cure_among(defaults_for(trial_.options));
    return own ? own : cure_among(cautious_options());
  }

 private:
  Worker& worker_;
  const Trial& trial_;
  ScratchFolder folder_;
  std::filesystem::path log_ = folder_.path() / "switches";
};

}  // namespace

std::vector<Cure> cures_in_pytorch(const Trial& trial, TorchRow::Switches switches) {
  std::vector<Cure> cures;
  if (switches == TorchRow::Switches::none) {
    return cures;
  }
  const bool is_inductor = switches == TorchRow::Switches::inductor;
  TorchBisector bisector(trial);
  const auto keep = [&](const std::optional<Cure>& cure) {
    if (cure) {
      cures.push_back(*cure);
    }
    return cure.has_value();
  };
  // Most bugs are in no pass, which one try shows.
  const bool in_a_pass =
      is_inductor &&
      bisector.passes_without(mapped(std::span(subsystems).first(passes), [](const auto& entry) {
        return formatted("{}:*", entry.first);
      }));
  const size_t first = in_a_pass ? 0 : passes + (is_inductor ? 0 : 1);
  for (const auto& [subsystem, kind] : std::span(subsystems).subspan(first)) {
    const bool is_too_deep = kind == "lowering" && trial.depth == Trial::Depth::rewrites;
    if (is_too_deep ? bisector.passes_without({"lowerings:*"})
                    : keep(bisector.cure_among(subsystem, kind))) {
      break;
    }
  }
  if (trial.depth == Trial::Depth::options && is_inductor) {
    keep(bisector.cure_among_options());
  }
  return cures;
}

std::optional<Cure> cause_in_pytorch(Trial trial, TorchRow::Switches switches) {
  const auto is_narrow = [](const Cure& cure) {
    return !std::ranges::all_of(cure.names, is_broad);
  };
  trial.depth = Trial::Depth::lowerings;
  const std::vector<Cure> cures = cures_in_pytorch(trial, switches);
  if (!cures.empty() && is_narrow(cures.front())) {
    return cures.front();
  }
  std::optional<Cure> cure = switches == TorchRow::Switches::inductor
                                 ? TorchBisector(trial).cure_among_options()
                                 : std::nullopt;
  return cure && is_narrow(*cure) ? cure : std::nullopt;
}

// Most failures are new to them all, which one try shows. It also tells which ones the program
// meets.
std::optional<Cure> cure_in_pytorch_among(const Trial& trial, const std::vector<Cure>& cures) {
  Suspects all;
  for (const Cure& cure : cures) {
    append(all, switches_of(cure));
  }
  if (TorchBisector bisector(trial); !all.empty() && bisector.passes_without(all)) {
    const Suspects met = bisector.met("");
    for (const Cure& cure : cures) {
      const Suspects off = switches_of(cure);
      if (!off.empty() &&
          (off == all || (contains(met, off.front()) && bisector.passes_without(off)))) {
        return cure;
      }
    }
  }
  for (const Cure& cure : cures) {
    Options changes = defaults_for(trial.options);
    changes.merge(cautious_options());
    std::erase_if(changes, [&](const auto& change) {
      return !contains(cure.names, changed_option_text(change.first, change.second));
    });
    if (changes.size() == cure.names.size() && is_cured(trial.check(changes))) {
      return cure;
    }
  }
  return std::nullopt;
}

}  // namespace skew
