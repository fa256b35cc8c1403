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
    worker_.switch_off({}, log_);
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
  bool passes_without(const Suspects& switches) {
    write_file(log_, "");
    worker_.switch_off(switches, log_);
    return is_cured(trial_.check({}));
  }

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
  for (const auto& [subsystem, kind] :
       std::span(subsystems).last(is_inductor ? subsystems.size() : 1)) {
    if (keep(bisector.cure_among(subsystem, kind))) {
      break;
    }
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

}  // namespace skew
