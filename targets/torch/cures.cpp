#include "targets/torch/cures.h"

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

  std::optional<Cure> cure_among(std::string_view subsystem, std::string_view kind) {
    const std::string prefix = formatted("{}:", subsystem);
    const bool all_cure = passes_without({prefix + "*"});
    Suspects suspects;
    const std::string log = read_file(log_);
    for (const std::string_view line : split(log, '\n')) {
      if (line.starts_with(prefix) && !contains(suspects, line)) {
        suspects.emplace_back(line);
      }
    }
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
  if (trial.depth != Trial::Depth::options) {
    return cures;
  }
  Options defaults;
  for (const auto& option : trial.options) {
    if (option.first.starts_with("inductor.")) {
      defaults[option.first] = Value();
    }
  }
  if (is_inductor && !keep(bisector.cure_among(defaults))) {
    keep(bisector.cure_among(cautious_options()));
  }
  return cures;
}

bool is_cure_in_pytorch(const Trial& trial, const Cure& cure) {
  const auto* const found =
      std::ranges::find(subsystems, cure.kind, [](const auto& entry) { return entry.second; });
  return TorchBisector(trial).passes_without(mapped(
      cure.names, [&](const std::string& name) { return formatted("{}:{}", found->first, name); }));
}

}  // namespace skew
