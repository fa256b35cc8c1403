#include "reports/reproducer/comparisons.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
#include "oracle/judge/shared_draws.h"
#include "reports/reproducer/calls.h"

namespace skew {
namespace {

bool is_an_error(Verdict verdict) {
  return verdict == Verdict::layout_assert || verdict == Verdict::compile_error ||
         verdict == Verdict::spurious_error;
}

// Eager's calls come first and the assertions last, so that errors seldom change their meaning.
struct Parts {
  std::string definitions;
  std::vector<Statement> eager;
  std::vector<Statement> compiled;
  std::vector<Statement> assertions;

  // Two functions share the blank lines between them.
  void define(std::string_view text) {
    definitions += text.substr(definitions.ends_with("\n\n\n") && text.starts_with("\n\n") ? 2 : 0);
  }
};

// Writes those of one call.
class CallComparisons {
 public:
  CallComparisons(const Case& test, size_t call, Draws draws, const Coverage& coverage,
                  Parts& parts)
      : test_(test),
        call_(test.calls[call]),
        coverage_(coverage),
        parts_(parts),
        bounds_(test, call, draws),
        printed_(test, call, coverage.returns_list, knows_roots() ? &bounds_.eager() : nullptr) {}

  // For what it leaves behind in the compiler, or for a crash.
  void attempt(bool may_raise) {
    parts_.define(printed_.definitions(false));
    const bool is_guarded = may_raise || coverage_.is_careful || bounds_.raises();
    parts_.compiled.push_back({formatted(
        "{}{}\n", is_guarded ? "with contextlib.suppress(Exception):\n    " : "", compiled())});
  }

  void of_finding(const Outcome& outcome) {
    const Focus& focus = outcome.focus;
    if (outcome.verdict == Verdict::crash || outcome.verdict == Verdict::hang) {
      attempt(true);
      if (is_on_gpu(test_)) {
        parts_.assertions.push_back({"torch.cuda.synchronize()\n", true});
      }
    } else if (outcome.verdict == Verdict::missing_error) {
      raises_too();
    } else if (focus.aspect == Focus::Aspect::prediction) {
      predictions(focus.result);
    } else {
      if (!is_an_error(outcome.verdict)) {
        look_at(focus);
      }
      const bool is_of_gradient = !focus.slots.empty() && focus.slots.front().is_gradient();
      both_sides(is_an_error(outcome.verdict), is_an_error(outcome.verdict) || is_of_gradient);
    }
  }

  void of_everything() {
    if (bounds_.raises()) {
      raises_too();
    } else if (coverage_.only_predictions) {
      predictions("");
    } else {
      look_at_values();
      look_at_structure();
      // Any other error may be a refusal, of which the script cannot tell.
      both_sides(std::ranges::any_of(coverage_.failures, is_an_error), true);
    }
  }

 private:
  struct Look {
    std::string text;
    std::optional<Bound> bound;  // Without one, the sides must be equal.
  };

  // Where the sides may differ in what requires grad, only the helper will do.
  bool knows_roots() const {
    return call_.backward && !coverage_.is_careful && !has_failed({Verdict::gradient});
  }

  bool has_failed(std::initializer_list<Verdict> kinds) const {
    return std::ranges::find_first_of(coverage_.failures, kinds) != coverage_.failures.end();
  }

  std::string compiled() const { return printed_.on(Callee::compiled); }

  void add_eager(const std::string& statement) {
    const bool keeps = std::ranges::any_of(test_.inputs, &Input::kept);
    parts_.eager.push_back({keeps ? "with Kept.apart():\n" + indented(statement, 1) : statement});
  }

  void raises_too() {
    constexpr std::string_view raising = "with unittest.TestCase().assertRaises(Exception):\n    ";
    parts_.define(printed_.definitions(true));
    add_eager(formatted("{}{}\n", raising, printed_.on(Callee::eager)));
    parts_.compiled.push_back({formatted("{}{}\n", raising, compiled()), true});
  }

  // Of the named result, or of all if no node has it. They last only until the next call.
  void predictions(std::string_view name) {
    std::string only;
    for (size_t node = 0; node < test_.graph.nodes.size(); ++node) {
      only = contains(test_.graph.nodes[node].results, name) ? formatted(", only={}", node) : only;
    }
    attempt(false);
    parts_.compiled.push_back({formatted("assert_predicted(compiled{})\n", only), true});
  }

  void both_sides(bool errors_count, bool with_backward) {
    printed_.show(mapped(looks_, &Look::text), with_backward);
    parts_.define(printed_.definitions(!bounds_.raises()));
    const std::string expected = printed_.name_for("expected");
    const std::string actual = printed_.name_for("actual");
    const auto assigned = [&](const std::string& name, Callee side) {
      return formatted("{}{}\n", looks_.empty() ? "" : name + " = ", printed_.on(side));
    };
    if (!looks_.empty() || !bounds_.raises()) {
      add_eager(assigned(expected, Callee::eager));
    }
    parts_.compiled.push_back({assigned(actual, Callee::compiled), errors_count});
    for (size_t i = 0; i < looks_.size(); ++i) {
      parts_.assertions.push_back(
          {assertion(printed_.look(i, actual), printed_.look(i, expected), looks_[i].bound), true});
    }
  }

  static std::string assertion(const std::string& actual, const std::string& expected,
                               const std::optional<Bound>& bound) {
    if (!bound) {
      return formatted("assert {0} == {1}, f\"compiled {{{0}}}, eager {{{1}}}\"\n", actual,
                       expected);
    }
    const auto entry = [](const auto& one) {
      return std::isfinite(one.second) ? formatted("{}: {:.3g}", one.first, one.second)
                                       : formatted("{}: None", one.first);
    };
    const std::string common = formatted("{}, {}, rtol={:.3g}, atol={:.3g}", actual, expected,
                                         bound->relative, bound->absolute);
    return bound->wider.empty()
               ? formatted("torch.testing.assert_close({}, equal_nan=True)\n", common)
               : formatted("assert_within({}, wider={{{}}})\n", common,
                           join(bound->wider, ", ", entry));
  }

  bool is_tensor(const Slot& slot) {
    return slot.part != Slot::Part::output ||
           (!bounds_.eager().failure && slot.in(bounds_.eager()).is_tensor);
  }

  void look_at(Focus::Aspect aspect, const Slot& slot) {
    using enum Focus::Aspect;
    const bool plain = is_tensor(slot) && !coverage_.is_careful;
    const std::map<Focus::Aspect, std::string_view> properties{
        {size, plain ? "{}.shape" : "torch.as_tensor({}).shape"},
        {dtype, plain ? "{}.dtype" : "getattr({0}, 'dtype', type({0}))"},
        {storage_size, "{}.untyped_storage().nbytes()"},
        {requires_grad, "{}.requires_grad"},
        {layout, "layout({})"}};
    const std::string tensor = printed_.text_of(slot);
    looks_.push_back({formatted_from(properties.at(aspect), fmt::make_format_args(tensor))});
  }

  void look_at_sharing(const std::vector<std::pair<Slot, Slot>>& pairs) {
    const std::string text = join(pairs, ", ", [&](const auto& pair) {
      return formatted("{}.untyped_storage().data_ptr() == {}.untyped_storage().data_ptr()",
                       printed_.text_of(pair.first), printed_.text_of(pair.second));
    });
    looks_.push_back({formatted("[{}]", text)});
  }

  bool is_its_whole_storage(const Slot& input) const {
    const Placement placement = place_inputs(test_, call_)[input.index];
    const auto reshapes = [](const Node& node) {
      return node.op->traits.writes_metadata || node.op->overload.ends_with("out");
    };
    return placement.owner == input.index && placement.offset == 0 &&
           placement.stride == contiguous_strides(placement.size) &&
           element_count(placement.size) == placement.storage_elements && !placement.spec->conj &&
           !placement.spec->neg && std::ranges::none_of(test_.graph.nodes, reshapes);
  }

  void look_at_values(const Slot& slot, const std::optional<Focus::Element>& wrong = {}) {
    const std::optional<DType> legible_as = bounds_.trust_in(slot).legible_as;
    std::string text = printed_.text_of(slot);
    if (slot.is_input() && (legible_as || !is_its_whole_storage(slot))) {
      text = formatted("storage({}){}", text,
                       legible_as ? formatted(".view({})", python_text(*legible_as)) : "");
    }
    looks_.push_back({text, bounds_.of(slot, wrong)});
  }

  void look_at(const Focus& focus) {
    if (focus.slots.empty()) {
      looks_.push_back({"len(result)"});
    } else if (focus.aspect == Focus::Aspect::sharing) {
      look_at_sharing({{focus.slots.front(), focus.slots.back()}});
    } else if (focus.aspect == Focus::Aspect::values) {
      look_at_values(focus.slots.front(), focus.worst);
    } else {
      look_at(focus.aspect, focus.slots.front());
    }
  }

  void look_at_values() {
    using enum Verdict;
    const bool all = coverage_.is_thorough || coverage_.failures.empty();
    const auto add = [&](const Slot& slot, std::initializer_list<Verdict> kinds) {
      if (!all && !has_failed(kinds)) {
        return;
      }
      if (bounds_.trust_in(slot).open_cause.empty()) {
        look_at_values(slot);
      } else {
        look_at(Focus::Aspect::size, slot);
      }
    };
    for (size_t i = 0; i < SlotNames(test_).outputs.size(); ++i) {
      add({Slot::Part::output, i}, {value, shape, dtype});
    }
    for (size_t i = 0; i < test_.inputs.size(); ++i) {
      add({Slot::Part::input, i}, {mutation});
      if (call_.backward && call_.spec_of(test_.inputs[i]).requires_grad) {
        add({Slot::Part::gradient, i}, {gradient});
      }
    }
  }

  void look_at_structure() {
    using enum Verdict;
    if (!has_failed({mutation, gradient, alias, stride})) {
      return;
    }
    const Observation& eager = bounds_.eager();
    std::vector<Slot> tensors;
    std::vector<std::pair<Slot, Slot>> pairs;
    for (size_t i = 0; i < eager.inputs.size() + eager.outputs.size(); ++i) {
      const Slot slot = i < eager.inputs.size() ? Slot{Slot::Part::input, i}
                                                : Slot{Slot::Part::output, i - eager.inputs.size()};
      if (slot.in(eager).storage < 0) {
        continue;
      }
      if (has_failed({slot.is_input() ? mutation : stride})) {
        look_at(Focus::Aspect::layout, slot);
      }
      if (has_failed({gradient})) {
        look_at(Focus::Aspect::requires_grad, slot);
      }
      for (const Slot& earlier : slot.is_input() ? std::span<const Slot>() : tensors) {
        pairs.emplace_back(slot, earlier);
      }
      tensors.push_back(slot);
    }
    if (has_failed({alias}) && !pairs.empty()) {
      look_at_sharing(pairs);
    }
  }

  const Case& test_;
  const Call& call_;
  const Coverage& coverage_;
  Parts& parts_;
  Bounds bounds_;
  PrintedCall printed_;
  std::vector<Look> looks_;
};

Draws draws_of(const Case& test, size_t call, const Coverage& coverage) {
  return surely_draws_alike(coverage.draws, test, audit_call(test, test.calls[call]))
             ? Draws::shared
             : Draws::open;
}

// The statements so far become another process's, which leaves only its cache on disk.
void restart(std::vector<Statement>& statements, size_t& begin) {
  const std::string text =
      join(std::span(statements).subspan(begin), "", [](const Statement& one) { return one.text; });
  statements.resize(begin++);
  statements.push_back({"for _ in another_process():\n" + indented(text, 1)});
}

}  // namespace

std::vector<Statement> python_comparisons(const Case& given, const Outcome& outcome,
                                          const Coverage& coverage) {
  const Case test = with_python_names(given);
  const bool is_failing = is_finding(outcome.verdict);
  const size_t last = is_failing ? outcome.call : test.calls.size() - 1;
  Ints restarts = restarts_of(test);
  std::erase_if(restarts, [&](int64_t call) { return std::cmp_greater(call, last); });
  Parts parts;
  size_t begin = 0;
  for (size_t call = 0; call <= last; ++call) {
    if (contains(restarts, static_cast<int64_t>(call))) {
      restart(parts.compiled, begin);
    }
    CallComparisons comparisons(
        test, call, is_failing ? Draws::shared : draws_of(test, call, coverage), coverage, parts);
    if (is_failing ? call < last : !restarts.empty() && std::cmp_less(call, restarts.back())) {
      comparisons.attempt(false);
    } else if (is_failing) {
      comparisons.of_finding(outcome);
    } else {
      comparisons.of_everything();
    }
  }
  // A process that has run a backward pass cannot fork and run another.
  const auto forked = parts.compiled.begin() + static_cast<std::ptrdiff_t>(begin);
  parts.compiled.insert(forked, parts.eager.begin(), parts.eager.end());
  std::vector<Statement> statements{{parts.definitions}};
  append(statements, parts.compiled);
  append(statements, parts.assertions);
  return statements;
}

}  // namespace skew
