#include "fuzz/triage/reproducer.h"

#include <gtest/gtest.h>

#include "base/algorithm.h"
#include "reports/store/folder.h"
#include "targets/torch/confirm.h"
#include "tests/targets/torch/fixtures.h"

namespace skew::torch_tests {
namespace {

std::string script_of(const Case& test, const Outcome& outcome, const std::string& target) {
  return reproducer_for({.target = target}, test, outcome).text;
}

std::string script_for(const std::string& name, const Case& test) {
  TorchTarget target = target_named(name);
  return script_of(test, check(target, test), name);
}

void expect_exit(int code, const std::string& script, const std::string& backend = "",
                 const TorchSettings& settings = settings_for("eager")) {
  const FreshRun result =
      run_reproducer(settings, script, {.code = CpuCode::scalar, .argument = backend});
  EXPECT_EQ(result.exit_code, code) << script << result.output;
}

// Starting Python takes seconds, so one process runs all the scripts, each in a child.
TEST(PythonReproducer, ExitsOneOnEachFaultAndZeroOnTheControls) {
  const std::string scripts = join(faults, ", ", [](const Fault& fault) {
    return in_quotes(script_for(fault.target(), fault.test()));
  });
  const std::string driver = formatted(R"(import os, pathlib, runpy, sys, torch._dynamo
path = pathlib.Path(__file__).with_name("one.py")
endings = ""
for script in [{}]:
    path.write_text(script)
    for arguments, off in ([], ""), (["eager"], ""), ([], "1"):
        if os.fork() == 0:
            sys.argv[1:], os.environ["TORCHDYNAMO_DISABLE"] = arguments, off
            try:
                try:
                    runpy.run_path(str(path), run_name="__main__")
                except Exception:
                    sys.excepthook(*sys.exc_info())
                    sys.exit(1)
            except SystemExit as ending:
                os._exit(ending.code if isinstance(ending.code, int) else 1)
            os._exit(0)
        endings += str(os.waitstatus_to_exitcode(os.wait()[1]))
print("endings", endings)
)",
                                       scripts);
  const std::string output = run_reproducer(settings_for("eager"), driver).output;
  const std::string wanted = join(faults, "", [](const Fault&) { return "100"; });
  EXPECT_NE(output.find("endings " + wanted), std::string::npos) << output;
}

// Eager loses half of the digits of sin(x), so a more precise backend differs from it too.
TEST(PythonReproducer, AllowsTheRoundingThatTheOracleDoes) {
  const Case test = case_of({"a = sin(x)", "b = add(a, 1e4)", "c = sub(b, 1e4)", "y = neg(c)"});
  const std::string script = script_for("wrong_backends:wrong_value", test);
  expect_exit(1, script);
  expect_exit(0, script, "wrong_backends:more_precise");
  expect_exit(0, script_of(test, {}, "wrong_backends:more_precise"));
}

TEST(PythonReproducer, ALargeElementsRoundingExcusesNoSmallOnes) {
  const Case test =
      tests::make_case("x: {size: [3], values: [20.1, -1.1, 0.3]}", "e = exp(x); y = neg(e)");
  expect_exit(1, script_of(test, {}, "wrong_backends:wrong_value"));
}

TEST(PythonReproducer, ExitsOneOnAHang) {
  const std::string script =
      reproducer_for({.target = "wrong_backends:hang", .timeout_seconds = 10},
                     case_of({"y = neg(x)"}), {.verdict = Verdict::hang})
          .text;
  const FreshRun result = run_reproducer(settings_for("eager"), script);
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, testing::HasSubstr("it hangs"));
  expect_exit(0, script, "eager");
}

TEST(PythonReproducer, ComparesEverythingForACaseThatPasses) {
  const std::string script =
      script_for("wrong_backends:chatter", case_of({"y = neg(x)", "add_(x, 1)"}));
  expect_exit(0, script, "aot_eager");
  expect_exit(1, script, "wrong_backends:lost_mutation");
  expect_exit(2, script, "no_such_backend");
}

TEST(PythonReproducer, EndsInAPreloadedPythonAsInANewOne) {
  const TorchSettings settings = settings_for("eager");
  Preloader preloader(settings.python, settings.scratch);
  const std::string wrong = script_for("wrong_backends:wrong_value", case_of({"y = neg(x)"}));
  const FreshRun failing = preloader.run(wrong, true, 60);
  EXPECT_EQ(failing.exit_code, 1);
  EXPECT_EQ(failing.output, run_reproducer(settings, wrong, {.code = CpuCode::scalar}).output);
  EXPECT_EQ(preloader.run(wrong, false, 60).exit_code, 0);
  EXPECT_EQ(preloader.run("import os\nos.abort()\n", true, 60).exit_code, -1);
  EXPECT_EQ(preloader.run("import torch\ntorch.left = 1\n", true, 60).exit_code, 0);
  EXPECT_EQ(preloader.run("import torch\ntorch.left\n", true, 60).exit_code, 1);
  EXPECT_EQ(preloader.run(wrong, true, 60).exit_code, 1);
}

TEST(PythonReproducer, FreezesTheParametersAsTheWorkerDoes) {
  const Selection selection{.target = "inductor", .python = SKEW_PYTHON, .prelude = {.source = R"(
from torch._inductor import freezing
replace = freezing.replace_params_with_constants
def replace_none(graph, parameters, *others):
    assert all(x is None for x in parameters), "a parameter is frozen"
    return replace(graph, parameters, *others)
freezing.replace_params_with_constants = replace_none
)"}};
  Case test = tests::make_case("x: {size: [3, 8]}, w: {size: [4, 8], role: parameter}",
                               "y = linear(x, w)", "calls: [{with: {grad: false}}]");
  const std::unique_ptr<Target> target = selection.start();
  EXPECT_EQ(check(*target, test).verdict, Verdict::pass);
  test.options["inductor.freezing"] = true;
  const Outcome outcome = check(*target, test);
  EXPECT_THAT(outcome.cause, testing::HasSubstr("a parameter is frozen"));
  expect_exit(1, reproducer_for(selection, test, outcome).text);
}

TEST(PythonReproducer, IsShortForMostOfTheCorpus) {
  std::vector<size_t> lengths;
  for (const std::filesystem::path& file : entries_of(tests::source_path("corpus/hunt"))) {
    const Case test = load_case(file);
    std::vector<Verdict> failures = mapped(test.expectations, &Expectation::verdict);
    std::erase_if(failures, [](Verdict verdict) { return !is_finding(verdict); });
    const std::string script =
        reproducer_for({.target = "inductor"}, test, {}, {.failures = failures}).text;
    lengths.push_back(std::ranges::count_if(split(script, '\n'), [](std::string_view line) {
      return !line.empty() && !line.starts_with('#');
    }));
  }
  std::ranges::sort(lengths);
  EXPECT_LE(lengths.at(lengths.size() / 2), 15);
}

TEST(PythonReproducer, TakesAnotherBackendThoughItHasInductorsOptions) {
  Case test = case_of({"y = neg(x)"});
  test.options["inductor.allow_buffer_reuse"] = false;
  expect_exit(0, script_of(test, {}, "inductor"), "aot_eager");
  expect_exit(2, script_of(test, {.verdict = Verdict::compile_error}, "inductor"), "misspelt");
}

TEST(PythonReproducer, KeepsUsersTextAsText) {
  Case test = case_of({"run = abs(x)"}, "run");
  test.title = "coding: rot13\r\nraise SystemExit(7) \"\"\" \\";
  const Outcome outcome{.verdict = Verdict::spurious_error, .detail = "a\nimport nothing\rexit(8)"};
  expect_exit(0, script_of(test, outcome, "meta"), "meta");
}

TEST(PythonReproducer, MendsSleefOnlyOnRequest) {
  const Case test = case_of({"y = exp(x)"});
  EXPECT_EQ(script_of(test, {}, "inductor").find("sleef"), std::string::npos);
  expect_exit(
      0, reproducer_for({.target = "inductor"}, test, {}, {.trimmings = {.vectors = true}}).text,
      "eager");
}

TEST(PythonReproducer, ShowsTheFftBugOnPyTorch210Only) {
  const char* python = std::getenv("SKEW_OTHER_PYTHON");
  if (python == nullptr) {
    GTEST_SKIP() << "SKEW_OTHER_PYTHON does not name a Python with PyTorch 2.10";
  }
  const TorchTarget old({.python = python});
  for (const std::string name : {"meta", "inductor"}) {
    TorchTarget target(old, name);
    const std::string script = script_of(transposed_fft(), check(target, transposed_fft()), name);
    expect_exit(1, script, "", old.settings());
    expect_exit(0, script);
  }
}

}  // namespace
}  // namespace skew::torch_tests
