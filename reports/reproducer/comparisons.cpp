#include "reports/reproducer/comparisons.h"

#include <algorithm>
#include <cmath>

#include "base/algorithm.h"
#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/print/python_calls.h"
#include "oracle/judge/bounds.h"
#include "oracle/judge/shared_draws.h"

namespace skew {
namespace {

std::string slot_text(const Slot& slot, std::string_view side) {
  return formatted("{}{}[{}]{}", side, slot.part == Slot::Part::output ? "" : "_inputs", slot.index,
                   slot.is_gradient() ? ".grad" : "");
}

bool is_an_error(Verdict verdict) {
  return verdict == Verdict::layout_assert || verdict == Verdict::compile_error ||
         verdict == Verdict::spurious_error;
}

// Writes those of one call.
class CallComparisons {
 public:
  CallComparisons(const Case& test, size_t call, Draws draws)
      : test_(test),
        call_(call),
        runner_(test.calls[call].backward ? "run_with_backward" : "run"),
        bounds_(test, call, draws) {}

  std::string attempt() const {
    return formatted("with contextlib.suppress(Exception):\n    {}", run(Callee::compiled));
  }

  std::string of_finding(const Outcome& outcome) {
    if (is_an_error(outcome.verdict)) {
      return returns();
    }
    switch (outcome.verdict) {
      case Verdict::missing_error:
        return raises_too();
      case Verdict::crash:
      case Verdict::hang:
        return attempt() + (is_on_gpu(test_) ? "assert_gpu_survived()\n" : "");
      default:
        return outcome.focus.aspect == Focus::Aspect::prediction
                   ? predictions(outcome.focus.result)
                   : both_sides() + silent_difference(outcome.focus);
    }
  }

  std::string of_everything(const Coverage& coverage) {
    if (bounds_.raises()) {
      return raises_too();
    }
    if (coverage.only_predictions) {
      return predictions("");
    }
    // Any other error may be a refusal, of which the script cannot tell.
    const bool has_raised = std::ranges::any_of(coverage.failures, is_an_error);
    std::string text = has_raised ? returns() + both_sides() : both_sides();
    const auto add_values = [&](const Slot& slot) {
      text += bounds_.trust_in(slot).open_cause.empty() ? same_values(slot)
                                                        : same(Focus::Aspect::size, slot);
    };
    for (size_t i = 0; i < SlotNames(test_).outputs.size(); ++i) {
      add_values({Slot::Part::output, i});
    }
    for (size_t i = 0; i < test_.inputs.size(); ++i) {
      add_values({Slot::Part::input, i});
      const Call& call = test_.calls[call_];
      if (call.backward && call.spec_of(test_.inputs[i]).requires_grad) {
        add_values({Slot::Part::gradient, i});
      }
    }
    return text + structure(coverage.failures);
  }

 private:
  std::string callee(Callee side) const {
    return python_callee(test_, call_, side, side == Callee::eager ? "program" : "compiled");
  }

  std::string run(Callee side) const {
    return formatted("{}({}, {})\n", runner_, callee(side), call_);
  }

  std::string call_and_runner() const {
    return formatted("{}{}", call_, runner_ == "run" ? "" : formatted(", {}", runner_));
  }

  std::string both_sides() const {
    const bool keeps = std::ranges::any_of(test_.inputs, &Input::kept);
    return formatted("{}expected, expected_inputs = {}actual, actual_inputs = {}",
                     keeps ? "with Kept.apart():\n    " : "", run(Callee::eager),
                     run(Callee::compiled));
  }

  std::string returns() {
    return formatted("{}assert_returns({}, {})\n", bounds_.raises() ? "" : run(Callee::eager),
                     callee(Callee::compiled), call_and_runner());
  }

  std::string raises_too() const {
    return formatted("assert_raises_too({}, {}, {})\n", callee(Callee::compiled),
                     callee(Callee::eager), call_and_runner());
  }

  // Of the named result, or of all if no node has it.
  std::string predictions(std::string_view name) const {
    std::string only;
    for (size_t node = 0; node < test_.graph.nodes.size(); ++node) {
      only = contains(test_.graph.nodes[node].results, name) ? formatted(", only={}", node) : only;
    }
    return formatted("{}assert_predicted(compiled{})\n", run(Callee::compiled), only);
  }

  static std::string same(const std::string& what,
                          const std::function<std::string(std::string_view)>& on_side) {
    return formatted("assert_same({}, {}, {})\n", in_quotes(what), on_side("actual"),
                     on_side("expected"));
  }

  std::string same(Focus::Aspect aspect, const Slot& slot) const {
    using enum Focus::Aspect;
    static const std::map<Focus::Aspect, std::pair<std::string_view, std::string_view>> properties{
        {size, {"size", "torch.as_tensor({}).shape"}},
        {dtype, {"dtype", "getattr({0}, \"dtype\", type({0}))"}},
        {storage_size, {"bytes in the storage", "{}.untyped_storage().nbytes()"}},
        {requires_grad, {"requires_grad", "{}.requires_grad"}},
        {layout, {"(size, stride) pairs and offset", "layout({})"}}};
    const auto& property = properties.at(aspect);
    return same(formatted("{} of {}", property.first, slot.title_in(test_)), [&](auto side) {
      const std::string tensor = slot_text(slot, side);
      return formatted_from(property.second, fmt::make_format_args(tensor));
    });
  }

  std::string same_sharing(const Slot& one, const Slot& other) const {
    return same(formatted("{} shares memory with {}", one.title_in(test_), other.title_in(test_)),
                [&](auto side) {
                  return formatted("share_memory({}, {})", slot_text(one, side),
                                   slot_text(other, side));
                });
  }

  std::string same_values(const Slot& slot, const std::optional<Focus::Element>& wrong = {}) {
    const std::optional<DType> legible_as = bounds_.trust_in(slot).legible_as;
    const auto values = [&](std::string_view side) {
      const std::string view = legible_as ? formatted(".view({})", python_text(*legible_as)) : "";
      return slot.is_input() ? formatted("storage({}){}", slot_text(slot, side), view)
                             : slot_text(slot, side);
    };
    const auto entry = [](const auto& one) {
      return std::isfinite(one.second) ? formatted("{}: {:.3g}", one.first, one.second)
                                       : formatted("{}: None", one.first);
    };
    const Bound bound = bounds_.of(slot, wrong);
    return formatted(
        "assert_within({}, {}, {}, rtol={:.3g}, atol={:.3g}{})\n", in_quotes(slot.title_in(test_)),
        values("actual"), values("expected"), bound.relative, bound.absolute,
        bound.wider.empty() ? "" : formatted(", wider={{{}}}", join(bound.wider, ", ", entry)));
  }

  std::string silent_difference(const Focus& focus) {
    if (focus.slots.empty()) {
      return same("the number of outputs", [](auto side) { return formatted("len({})", side); });
    }
    if (focus.aspect == Focus::Aspect::sharing) {
      return same_sharing(focus.slots.front(), focus.slots.back());
    }
    return focus.aspect == Focus::Aspect::values ? same_values(focus.slots.front(), focus.worst)
                                                 : same(focus.aspect, focus.slots.front());
  }

  std::string structure(const std::vector<Verdict>& failures) {
    if (failures.empty()) {
      return "";
    }
    const Observation& eager = bounds_.eager();
    std::vector<Slot> tensors;
    for (size_t i = 0; i < eager.inputs.size() + eager.outputs.size(); ++i) {
      const Slot slot = i < eager.inputs.size() ? Slot{Slot::Part::input, i}
                                                : Slot{Slot::Part::output, i - eager.inputs.size()};
      if (slot.in(eager).storage >= 0) {
        tensors.push_back(slot);
      }
    }
    std::string text;
    for (size_t i = 0; i < tensors.size(); ++i) {
      const Slot& slot = tensors[i];
      text += contains(failures, slot.is_input() ? Verdict::mutation : Verdict::stride)
                  ? same(Focus::Aspect::layout, slot)
                  : "";
      text += contains(failures, Verdict::gradient) ? same(Focus::Aspect::requires_grad, slot) : "";
      for (size_t j = 0; j < i && !slot.is_input() && contains(failures, Verdict::alias); ++j) {
        text += same_sharing(slot, tensors[j]);
      }
    }
    return text;
  }

  const Case& test_;
  size_t call_;
  std::string_view runner_;
  Bounds bounds_;
};

// Those before the last restart are made by other processes.
std::string in_processes(const Case& test, const std::vector<std::string>& calls) {
  const std::span all(calls);
  std::string text;
  size_t begin = 0;
  for (const size_t end : restarts_of(test)) {
    if (end < calls.size()) {
      text +=
          "for _ in another_process():\n" + indented(join(all.subspan(begin, end - begin), ""), 1);
      begin = end;
    }
  }
  return text + join(all.subspan(begin), "");
}

}  // namespace

std::string indented(std::string_view text, size_t levels) {
  return join(split(trimmed(text), '\n'), "", [&](std::string_view line) {
    return formatted("{:{}}{}\n", "", line.empty() ? 0 : 4 * levels, line);
  });
}

std::string python_comparisons(const Case& test, const Outcome& outcome, const Coverage& coverage) {
  std::vector<std::string> calls;
  if (is_finding(outcome.verdict)) {
    // The earlier calls decide what is compiled.
    for (size_t call = 0; call < outcome.call; ++call) {
      calls.push_back(CallComparisons(test, call, Draws::shared).attempt());
    }
    calls.push_back(CallComparisons(test, outcome.call, Draws::shared).of_finding(outcome));
    return in_processes(test, calls);
  }
  for (size_t call = 0; call < test.calls.size(); ++call) {
    const bool alike = surely_draws_alike(coverage.draws, test, audit_call(test, test.calls[call]));
    calls.push_back(
        CallComparisons(test, call, alike ? Draws::shared : Draws::open).of_everything(coverage));
  }
  return in_processes(test, calls);
}

}  // namespace skew
