#include "reports/python_check.h"

#include "graph/case/devices.h"
#include "graph/case/precision.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/numeric.h"

namespace skew {
namespace {

constexpr std::string_view gpu_crash_source = R"(    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return traceback.format_exc()
)";

std::string slot_text(const Slot& slot, std::string_view side) {
  return formatted("{}{}[{}]{}", side, slot.part == Slot::Part::output ? "" : "_inputs", slot.index,
                   slot.is_gradient() ? ".grad" : "");
}

std::string values_text(const Slot& slot, std::string_view side) {
  return slot.is_input() ? formatted("storage({})", slot_text(slot, side)) : slot_text(slot, side);
}

// Writes the comparisons of one call.
class Checker {
 public:
  Checker(const Case& test, size_t call)
      : test_(test), call_(call), audit_(audit_call(test, test.calls[call])) {}

  std::string comparison_for(const Outcome& outcome) const {
    switch (outcome.verdict) {
      case Verdict::missing_error:
        return must_raise();
      case Verdict::crash:
      case Verdict::hang:
        return formatted("    with contextlib.suppress(Exception):\n        run(compiled, {})\n{}",
                         call_, is_on_gpu(test_) ? gpu_crash_source : "");
      case Verdict::layout_assert:
      case Verdict::compile_error:
      case Verdict::spurious_error:
        return must_return();
      default:
        return both_sides() + silent_difference(outcome.focus);
    }
  }

  std::string every_comparison(Route route) const {
    if (audit_.error) {
      return must_raise();
    }
    if (route == Route::meta) {
      return predictions("");
    }
    std::string text = both_sides();
    for (size_t i = 0; i < test_.graph.outputs.size(); ++i) {
      text += same_values({Slot::Part::output, i});
    }
    for (size_t i = 0; i < test_.inputs.size(); ++i) {
      text += same_values({Slot::Part::input, i});
      const Call& call = test_.calls[call_];
      if (call.backward && call.spec_of(test_.inputs[i]).requires_grad) {
        text += same_values({Slot::Part::gradient, i});
      }
    }
    return text;
  }

  // Of the named result, or of all if `name` is empty.
  std::string predictions(std::string_view name) const {
    std::string selection;
    for (size_t node = 0; node < test_.graph.nodes.size(); ++node) {
      if (contains(test_.graph.nodes[node].results, name)) {
        selection = formatted("node == {} and ", node);
      }
    }
    return formatted(R"(    run(compiled, {})
    for node, _, real, fake in getattr(compiled, "predictions", []):
        strides = [a == b for n, a, b in zip(real[1], real[2], fake[2]) if n > 1 and all(real[1])]
        if {}(real[:2] != fake[:2] or not all(strides)):
            return f"line {{node + 1}} of program: real {{real[:3]}}, fake {{fake[:3]}}"
)",
                     call_, selection);
  }

 private:
  std::string both_sides() const {
    return formatted(
        "    expected, expected_inputs = run(program, {0})\n"
        "    actual, actual_inputs = run(compiled, {0})\n",
        call_);
  }

  std::string must_return() const {
    return formatted(R"({}    try:
        run(compiled, {})
    except torch._dynamo.exc.InvalidBackend:
        raise
    except Exception:
        return traceback.format_exc()
)",
                     audit_.error ? "" : formatted("    run(program, {})\n", call_), call_);
  }

  std::string must_raise() const {
    return formatted(R"(    with contextlib.suppress(Exception):
        run(compiled, {0})
        try:
            run(program, {0})
        except Exception as error:
            return f"compiled returns, but eager raises: {{error}}"
)",
                     call_);
  }

  // `property` is Python with "{}" for each mention of the thing that has it.
  static std::string same(std::string_view property, std::string_view what, std::string_view eager,
                          std::string_view compiled) {
    return agree(what, formatted_from(property, fmt::make_format_args(eager)),
                 formatted_from(property, fmt::make_format_args(compiled)));
  }

  static std::string agree(std::string_view what, std::string_view eager,
                           std::string_view compiled) {
    return formatted(R"(    want = {}
    got = {}
    if got != want:
        return f"{}: eager {{want}}, compiled {{got}}"
)",
                     eager, compiled, what);
  }

  std::string same(std::string_view property, std::string_view what, const Slot& slot) const {
    return same(property, formatted("{} of {}", what, slot.title_in(test_)),
                slot_text(slot, "expected"), slot_text(slot, "actual"));
  }

  // What the oracle has `compared` is not unspecified after all: both sides draw alike, say.
  std::string same_values(const Slot& slot, bool compared = false) const {
    const Quality quality = audit_.error || slot.is_gradient()
                                ? Quality::rounded
                                : audit_.audit.quality_of(slot.name_in(test_));
    if (quality == Quality::unspecified && !compared) {
      return same("torch.as_tensor({}).shape", "size", slot);
    }
    return formatted(R"(    try:
        torch.testing.assert_close({}, {}, {}equal_nan=True)
    except AssertionError as error:
        return f"{}: {{error}}"
)",
                     values_text(slot, "actual"), values_text(slot, "expected"),
                     quality == Quality::exact ? "rtol=0, atol=0, " : "", slot.title_in(test_));
  }

  std::string same_layout(const Slot& slot) const {
    return same("[(n, s) for n, s in zip({0}.shape, {0}.stride()) if n != 1], {0}.storage_offset()",
                "(size, stride) pairs and offset", slot);
  }

  std::string rounded_values(const Slot& slot, DType dtype) const {
    const double absolute = tolerance(dtype, 0);
    return formatted(
        "    precise, precise_inputs = run(program_in_float64, -1)\n"
        "    return beyond_rounding({}, {}, {}, rtol={:g}, atol={:g})\n",
        values_text(slot, "actual"), values_text(slot, "expected"), values_text(slot, "precise"),
        tolerance(dtype, 1) - absolute, absolute);
  }

  std::string same_sharing(const Slot& one, const Slot& other) const {
    const auto shared = [&](std::string_view side) {
      return formatted("{}.untyped_storage().data_ptr() == {}.untyped_storage().data_ptr()",
                       slot_text(one, side), slot_text(other, side));
    };
    return agree(formatted("{} shares memory with {}", one.title_in(test_), other.title_in(test_)),
                 shared("expected"), shared("actual"));
  }

  std::string silent_difference(const Focus& focus) const {
    using enum Focus::Aspect;
    if (focus.slots.empty()) {
      return same("len({})", "the number of outputs", "expected", "actual");
    }
    const Slot& slot = focus.slots.front();
    switch (focus.aspect) {
      case size:
        return same("torch.as_tensor({}).shape", "size", slot);
      case dtype:
        return same("getattr({0}, \"dtype\", type({0}))", "dtype", slot);
      case storage_size:
        return same("{}.untyped_storage().nbytes()", "bytes in the storage", slot);
      case requires_grad:
        return same("{}.requires_grad", "requires_grad", slot);
      case layout:
        return same_layout(slot);
      case sharing:
        return same_sharing(slot, focus.slots.back());
      default:
        return focus.rounded && needs_baseline(focus)
                   ? rounded_values(slot, coarsest_dtype(test_, *focus.rounded))
                   : same_values(slot, true);
    }
  }

  const Case& test_;
  size_t call_;
  CallAudit audit_;
};

}  // namespace

bool needs_baseline(const Focus& focus) {
  return focus.rounded && !is_integral(*focus.rounded);
}

std::string python_check_body(const Case& test, const Outcome& outcome, Route route) {
  std::string text;
  if (!is_finding(outcome.verdict)) {
    for (size_t call = 0; call < test.calls.size(); ++call) {
      text += Checker(test, call).every_comparison(route);
    }
    return text;
  }
  if (outcome.call > 0) {
    text = formatted(R"(    for call in range({}):  # The earlier calls decide what is compiled.
        with contextlib.suppress(Exception):
            run(compiled, call)
)",
                     outcome.call);
  }
  const Checker checker(test, outcome.call);
  if (outcome.focus.aspect == Focus::Aspect::prediction) {
    return checker.predictions(outcome.focus.result);
  }
  return text + checker.comparison_for(outcome);
}

}  // namespace skew
