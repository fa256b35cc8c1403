#include "reports/python_reproducer.h"

#include <algorithm>

#include "graph/case/devices.h"
#include "graph/print/python.h"
#include "graph/print/python_compile.h"
#include "graph/run/audit.h"
#include "graph/support/algorithm.h"
#include "oracle/judge/variants.h"
#include "reports/python_check.h"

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

// The oracle's own float64 rewrite of the call, as the last of CALLS.
std::string baseline_source(const Case& test, size_t call) {
  Case single = test;
  single.calls = {test.calls[call]};
  const Case precise = float64_variant(single, audit_call(single, single.calls[0]));
  return python_variant(precise, "in_float64") + std::string(rounding_source);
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
  const std::string body = python_check_body(test, outcome, route_of(settings.target));
  std::string script;
  if (settings.mend_sleef) {
    script = formatted("{}{}\n", python_sleef_mend(), private_cache);
  }
  if (!settings.compiler_folder.empty()) {
    script += formatted("os.environ[\"PATH\"] += os.pathsep + {}  # For a machine without g++.\n",
                        in_quotes(settings.compiler_folder));
  }
  Case compiled = test;
  compiled.options.insert(outcome.focus.options.begin(), outcome.focus.options.end());
  script += python_compiled_module(compiled, settings.target);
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
