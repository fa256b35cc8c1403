#include "reports/python_reproducer.h"

#include <algorithm>

#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/print/python_compile.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/numeric.h"
#include "oracle/judge/variants.h"

namespace skew {
namespace {

constexpr std::string_view storage_source = R"(

def storage(tensor):
    """Every element of the tensor's storage, those outside its view too."""
    return tensor.new_empty(0).set_(tensor.untyped_storage())
)";

constexpr std::string_view rounding_source = R"(

def beyond_rounding(*results, rtol, atol):
    """The elements where compiled departs from eager, and is over 3 times as far from float64."""
    wide = torch.complex128 if torch.as_tensor(results[0]).is_complex() else torch.float64
    actual, expected, precise = (torch.as_tensor(x, dtype=wide).detach() for x in results)
    allowed = 3 * (expected - precise).abs() + atol + rtol * precise.abs()
    close = torch.isclose(actual, expected, rtol, atol, equal_nan=True)
    wrong = ~(close | ((actual - precise).abs() <= allowed))
    if wrong.any():
        return f"eager    {expected[wrong]}\ncompiled {actual[wrong]}\nfloat64  {precise[wrong]}"
)";

constexpr std::string_view run_source = R"(

def run(function, call):
    """The outputs of one call on fresh inputs, and those inputs afterwards."""
    make_arguments, grad = CALLS[call]
    arguments = make_arguments()
    torch.manual_seed({})
    with torch.set_grad_enabled(grad):
        outputs, inputs = function(*arguments), [{}]
{}    return outputs, inputs
)";

// The last of CALLS may be the float64 variant of one that has a backward pass.
constexpr std::string_view backward_source = R"(    if call in BACKWARD or call < 0:
        for x, gradient in zip(inputs, gradients(outputs, inputs)):
            x.grad = gradient if x.requires_grad else None
)";

// An error on a GPU shows only when it is waited for, and nothing can run after it.
constexpr std::string_view gpu_run_source = R"(

def run(function, call, enqueue=run):
    try:
        return enqueue(function, call)
    finally:
        torch.cuda.synchronize()
)";

constexpr std::string_view gpu_crash_source = R"(    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return traceback.format_exc()
)";

constexpr std::string_view main_source = R"(

def main():
    torch.set_num_threads(1)
    try:
        problem = check(compile_program(*sys.argv[1:2]))
    except Exception:
        traceback.print_exc()
        sys.exit(2)
    print(problem or "no disagreement")
    sys.exit(1 if problem else 0)


if __name__ == "__main__":
)";

constexpr std::string_view supervised_main =
    R"(    child = multiprocessing.get_context("fork").Process(target=main)
    child.start()
    child.join({})
    ending = child.exitcode
    child.kill()
    if ending is None or ending < 0:
        sys.exit("it hangs" if ending is None else f"killed by signal {{-ending}}")
    sys.exit(ending)
)";

constexpr std::string_view private_cache =
    R"(cache = tempfile.TemporaryDirectory()  # Other programs must not reuse the probe.
os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache.name
)";

// Python reads an encoding from a comment on the first two lines, so users' text comes later.
std::string header(const Case& test, const Outcome& outcome,
                   const PythonReproducerSettings& settings) {
  std::string text =
      "# Exits 1 while compiled and eager PyTorch disagree, and 0 once they agree.\n"
      "# An optional argument names another backend; `eager` is the control for all but Dynamo.\n";
  std::vector<std::string> lines{test.title};
  if (is_finding(outcome.verdict)) {
    lines.push_back(formatted("{} on {}{}{}, in call {} of {}:", verdict_names[outcome.verdict],
                              settings.target, settings.torch_version.empty() ? "" : ", PyTorch ",
                              settings.torch_version, outcome.call + 1, test.calls.size()));
    for (const std::string_view line : split(outcome.detail, '\n')) {
      lines.emplace_back(line);
    }
  }
  std::erase(lines, "");
  text += lines.empty() ? "" : "#\n";
  for (const std::string& line : lines) {
    text += formatted("# {}\n", one_line(line));
  }
  return text;
}

std::string slot_text(const Slot& slot, std::string_view side) {
  return formatted("{}{}[{}]{}", side, slot.part == Slot::Part::output ? "" : "_inputs", slot.index,
                   slot.is_gradient() ? ".grad" : "");
}

std::string values_text(const Slot& slot, std::string_view side) {
  return slot.is_input() ? formatted("storage({})", slot_text(slot, side)) : slot_text(slot, side);
}

bool needs_baseline(const Focus& focus) {
  return focus.rounded && !is_integral(*focus.rounded);
}

// The oracle's own float64 rewrite of the call, as the last of CALLS.
std::string baseline_source(const Case& test, size_t call) {
  Case single = test;
  single.calls = {test.calls[call]};
  const Case precise = float64_variant(single, audit_call(single, single.calls[0]));
  return python_variant(precise, "in_float64") + std::string(rounding_source);
}

// Writes the body of `check`, which returns what disagrees.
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

  std::string same_values(const Slot& slot) const {
    const Quality quality = audit_.error || slot.is_gradient()
                                ? Quality::rounded
                                : audit_.audit.quality_of(slot.name_in(test_));
    if (quality == Quality::unspecified) {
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
        return focus.rounded && needs_baseline(focus) ? rounded_values(slot, *focus.rounded)
                                                      : same_values(slot);
    }
  }

  const Case& test_;
  size_t call_;
  CallAudit audit_;
};

std::string check_body(const Case& test, const Outcome& outcome, Route route) {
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

// Imports at the top and in order, of just the standard modules that the script uses.
std::string with_imports(std::string_view script) {
  std::vector<std::string> standard;
  std::vector<std::string> torch;
  std::string rest;
  for (const std::string_view line : split(script, '\n')) {
    if (line.starts_with("import ")) {
      (line.starts_with("import torch") ? torch : standard).emplace_back(line);
    } else {
      rest += formatted("{}\n", line);
    }
  }
  for (const std::string_view name :
       {"contextlib", "ctypes", "multiprocessing", "os", "sys", "tempfile", "traceback"}) {
    if (rest.find(formatted(" {}.", name)) != std::string::npos) {
      standard.push_back(formatted("import {}", name));
    }
  }
  sort_unique(standard);
  sort_unique(torch);
  return formatted("{}\n\n{}\n\n\n{}\n", join(standard, "\n"), join(torch, "\n"), trimmed(rest));
}

}  // namespace

std::string python_reproducer(const Case& test, const Outcome& outcome,
                              const PythonReproducerSettings& settings) {
  std::vector<std::string> inputs(test.inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i] = python_input(test, i, "arguments");
  }
  const std::string body = check_body(test, outcome, route_of(settings.target));
  std::string script;
  if (settings.mend_sleef) {
    script = formatted("{}{}\n", python_sleef_mend(), private_cache);
  }
  script += python_compiled_module(test, settings.target);
  if (needs_baseline(outcome.focus)) {
    script += baseline_source(test, outcome.call);
  }
  script += formatted(run_source, test.seed, join(inputs, ", "),
                      std::ranges::any_of(test.calls, &Call::backward) ? backward_source : "");
  script += is_on_gpu(test) ? gpu_run_source : "";
  if (body.find("(storage(") != std::string::npos) {
    script += storage_source;
  }
  script += formatted("\n\ndef check(compiled):\n{}{}", body, main_source);
  const bool dies = outcome.verdict == Verdict::crash || outcome.verdict == Verdict::hang;
  script += dies ? formatted(supervised_main, settings.hang_seconds) : "    main()\n";
  return header(test, outcome, settings) + with_imports(script);
}

}  // namespace skew
