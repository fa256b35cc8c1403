#include "targets/builtin/causes.h"

#include <ranges>

#include "base/algorithm.h"
#include "compiler/pipeline.h"
#include "oracle/stand_in.h"
#include "targets/blame.h"

namespace skew {
namespace {

constexpr const char* most_passes = "builtin.most_passes";
// What comes after the optional passes is told apart by options of its own.
constexpr std::array late_options{"builtin.reuse_buffers", "builtin.combo_kernels"};

class CauseFinder {
 public:
  explicit CauseFinder(const Trial& trial) : trial_(trial) {}

  // A switch that does not cure stays off, so that an earlier part cannot cure by chance what a
  // later one gets wrong.
  std::optional<Cure> find() {
    off_ = {{most_passes, 0}, {late_options[0], false}, {late_options[1], false}};
    if (const Outcome bare = trial_.check(off_); !is_cured(bare)) {
      // A pass that always runs, and raises, names the cause better than what leads up to it.
      const bool is_in_a_pass = bare.verdict == Verdict::compile_error && bare.stage != "lower" &&
                                bare.stage != "runtime";
      return is_in_a_pass ? std::nullopt : needed_part();
    }
    off_.clear();
    for (const char* option : late_options) {
      off_[option] = false;
      if (passes_with({})) {
        return Cure{"option", {changed_option_text(option, false)}};
      }
    }
    return first_failing_pass();
  }

 private:
  bool passes_with(Options changes) const {
    changes.insert(off_.begin(), off_.end());
    return is_cured(trial_.check(changes));
  }

  bool passes_without(std::string_view part) const {
    return passes_with({{"builtin.without", std::string(part)}});
  }

  Cure first_failing_pass() const {
    const std::vector<std::string_view> passes = compiler::optional_passes();
    int64_t good = 0;
    for (int64_t bad = std::ssize(passes); bad - good > 1;) {
      const int64_t middle = (good + bad) / 2;
      (passes_with({{most_passes, middle}}) ? good : bad) = middle;
    }
    return {"pass", {std::string(passes[good])}};
  }

  // What several lowerings share comes before them, and what most of them do after.
  std::optional<Cure> needed_part() const {
    using namespace compiler::parts;
    constexpr std::array shared{loose_aliasing, code_reuse, extrema, promotion};
    const std::span suspects =
        std::span(shared).first(passes_without(join(shared, " ")) ? shared.size() : 0);
    for (const std::string_view part : suspects) {
      if (passes_without(part)) {
        return Cure{"part", {std::string(part)}};
      }
    }
    // Leaving a node to LibTorch also hides its result from the later ones, so the last one counts.
    // A check has no result, and comes before all.
    const std::vector<Node>& nodes = trial_.test->graph.nodes;
    std::vector<std::string> lowerings;
    for (const Node& node : nodes | std::views::reverse) {
      const std::string name(compiler::lowering_name(*node.op));
      if (compiler::can_lower(*node.op) && is_operator(node) && !is_stand_in(node) &&
          !contains(lowerings, name)) {
        insert_at(lowerings, node.op->kind == OperatorKind::check ? 0 : lowerings.size(), name);
      }
    }
    const std::vector<std::string> needed = smallest_cure(
        lowerings,
        [&](const std::vector<std::string>& off) { return passes_without(join(off, " ")); });
    if (!needed.empty()) {
      return Cure{"lowering", needed};
    }
    if (passes_with({{"builtin.functionalize", false}})) {
      return Cure{"option", {changed_option_text("builtin.functionalize", false)}};
    }
    return passes_without(control) ? std::optional(constructs_in(nodes)) : std::nullopt;
  }

  static Cure constructs_in(const std::vector<Node>& nodes) {
    Cure cure{"construct"};
    for (const Node& node : nodes) {
      if (node.op->kind == OperatorKind::begin) {
        // One piece of code decides both.
        cure.names.push_back(node.op->construct == Construct::cond ? "branch" : node.op->name);
      }
    }
    sort_unique(cure.names);
    return cure;
  }

  const Trial& trial_;
  Options off_;
};

}  // namespace

// Only what takes work away from the compiler can name a culprit.
std::vector<Cure> cures_among_options(const Trial& trial) {
  std::vector<Cure> cures;
  for (const auto& [name, choices] : compiler::option_choices()) {
    const Value value = trial.options.contains(name) ? Value() : choices.front();
    if ((value.is<None>() || value == false) && is_cured(trial.check({{name, value}}))) {
      cures.push_back({"option", {changed_option_text(name, value)}});
    }
  }
  return cures;
}

std::optional<Cure> cause_in_builtin(const Trial& trial) {
  return CauseFinder(trial).find();
}

}  // namespace skew
