#include "fuzz/triage/bisection.h"

#include "fuzz/triage/checker.h"
#include "graph/print/python_compile.h"
#include "graph/support/algorithm.h"
#include "graph/support/files.h"
#include "targets/torch/funnel.h"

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

bool passes(const Outcome& outcome) {
  return outcome.verdict == Verdict::pass || outcome.verdict == Verdict::inconclusive;
}

std::string option_text(const std::string& name, const Value& value) {
  return value.is<None>() ? name + " at its default" : formatted("{}={}", name, to_text(value));
}

class TorchBisector {
 public:
  TorchBisector(const TorchTarget& target, const TorchProgram& program, std::string backend)
      : worker_(target.worker()), program_(program), backend_(std::move(backend)) {}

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
      return passes(program_.check(backend_, subset));
    };
    if (names.empty() || !cures(names)) {
      return std::nullopt;
    }
    const Suspects needed = smallest_cure(
        names, [&](const Suspects& chosen) { return chosen == names || cures(chosen); });
    return Cure{"option", mapped(needed, [&](const std::string& name) {
                  return option_text(name, changes.at(name));
                })};
  }

 private:
  bool passes_without(const Suspects& switches) {
    write_file(log_, "");
    worker_.switch_off(switches, log_);
    return passes(program_.check(backend_, {}));
  }

  Worker& worker_;
  const TorchProgram& program_;
  std::string backend_;
  ScratchFolder folder_;
  std::filesystem::path log_ = folder_.path() / "switches";
};

}  // namespace

Suspects smallest_cure(const Suspects& suspects,
                       const std::function<bool(const Suspects&)>& cures) {
  constexpr size_t most_tried_singly = 12;
  if (suspects.empty() || !cures(suspects)) {
    for (size_t i = 0; suspects.size() > 1 && i < std::min(suspects.size(), most_tried_singly);
         ++i) {
      if (cures({suspects[i]})) {
        return {suspects[i]};
      }
    }
    return {};
  }
  Suspects needed = suspects;
  for (size_t length = (needed.size() + 1) / 2; needed.size() > 1; length = (length + 1) / 2) {
    for (size_t end = needed.size(); end > 0 && needed.size() > length;) {
      const size_t begin = end - std::min(end, length);
      Suspects rest = needed;
      rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(begin),
                 rest.begin() + static_cast<std::ptrdiff_t>(end));
      if (cures(rest)) {
        needed = std::move(rest);
      }
      end = begin;
    }
    if (length == 1) {
      break;
    }
  }
  return needed;
}

Bisection bisect_torch(const TorchTarget& target, const TorchProgram& program,
                       const Outcome& outcome) {
  const Blame blame = blame_stage(target, outcome,
                                  [&](const std::string& name) { return program.check(name, {}); });
  Bisection found{.stages = blame.ablation, .stage = blame.stage};
  const bool is_inductor = builds_kernels(blame.target);
  if (!is_inductor && blame.target != "aot_eager_decomp_partition") {
    return found;
  }
  TorchBisector bisector(target, program,
                         blame.target == target.settings().target ? "" : blame.target);
  const auto keep = [&](const std::optional<Cure>& cure) {
    if (cure) {
      found.cures.push_back(*cure);
    }
    return cure.has_value();
  };
  for (const auto& [subsystem, kind] :
       std::span(subsystems).last(is_inductor ? subsystems.size() : 1)) {
    if (keep(bisector.cure_among(subsystem, kind))) {
      break;
    }
  }
  if (is_inductor) {
    Options defaults;
    for (const auto& option : program.options) {
      if (option.first.starts_with("inductor.")) {
        defaults[option.first] = Value();
      }
    }
    if (!keep(bisector.cure_among(defaults))) {
      keep(bisector.cure_among(cautious_options()));
    }
  }
  return found;
}

Bisection bisect_builtin(const Subject& subject, const Case& test, const Outcome& outcome) {
  Bisection found{.stage = outcome.stage};
  Checker checker(subject);
  for (const auto& [name, choices] : compiler::option_choices()) {
    Case changed = test;
    Value value;
    if (changed.options.erase(name) == 0) {
      value = changed.options[name] = choices.front();
    }
    // Only what takes work away from the compiler can name a culprit.
    if ((value.is<None>() || value == false) && passes(checker.check(changed))) {
      found.cures.push_back({"option", {option_text(name, value)}});
    }
  }
  return found;
}

}  // namespace skew
