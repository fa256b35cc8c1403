// How a script's calls are run eagerly beside it, and how often it has to start again for that.
#include "targets/script/check_script.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

constexpr std::string_view preamble = R"(
import random, sys, torch
with open(sys.argv[1], "a") as starts:
    starts.write("*")

def scaled(forward=1.0, backward=1.0):
    def scale(y):
        return y.detach() * (forward - backward) + y * backward
    return lambda graph, _: lambda *inputs: [scale(y) for y in graph(*inputs)]

def in_float64(graph, _):
    return lambda *inputs: [y.float() for y in graph(*[x.double() for x in inputs])]
)";

class ScriptCopies : public Program {
 protected:
  struct Result {
    std::string_view verdict;
    size_t starts = 0;
  };

  Result run(std::string_view script, bool in_place) {
    write_file(scratch_ / "script.py", formatted("{}{}", preamble, script));
    write_file(scratch_ / "starts", "");
    const Outcome outcome =
        check_script(host_, {scratch_ / "script.py", {scratch_ / "starts"}}, {.in_place = in_place})
            .outcome;
    return {verdict_names[outcome.verdict], read_file(scratch_ / "starts").size()};
  }

  void expect(std::string_view script, bool in_place, std::string_view verdict, size_t starts) {
    const Result result = run(script, in_place);
    EXPECT_EQ(result.verdict, verdict) << script;
    EXPECT_EQ(result.starts, starts) << script;
  }

 private:
  TorchTarget host_{{.target = "eager"}};
};

TEST_F(ScriptCopies, RunsInPlaceLeaveNoTrace) {
  // Its steps differ by more than the tolerance, so each is traced and runs in float64 too.
  expect(R"(
def train(compile):
    torch.manual_seed(0), random.seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(8, 8), torch.nn.BatchNorm1d(8), torch.nn.Dropout())
    stem, log = torch.nn.Linear(8, 8), []
    def step(x):
        log.append(len(log))
        return model(x)
    step = compile(step, "aot_eager")
    cancel = compile(lambda x: (x + 1e4) - 1e4, in_float64)
    for _ in range(2):
        y = step(stem(torch.randn(4, 8)))
        cancel(y)
        y.square().sum().backward()
    state = [*model.buffers(), *(p.grad for p in [*model.parameters(), *stem.parameters()])]
    return [x.tolist() for x in state], log, torch.rand(1).item(), random.random()

assert train(lambda f, backend: torch.compile(f, backend=backend)) == train(lambda f, _: f)
)",
         true, "pass", 1);
}

TEST_F(ScriptCopies, RunsInPlaceFindWrongValuesAndGradients) {
  const auto script = [](std::string_view backend) {
    return formatted(R"(
x = torch.randn(5, requires_grad=True)
torch.compile(lambda x: x.sin(), backend={})(x).sum().backward()
)",
                     backend);
  };
  expect(script("scaled(forward=1.1)"), true, "value", 1);
  expect(script("scaled(backward=1.1)"), true, "gradient", 1);
}

TEST_F(ScriptCopies, WhatCannotBeUndoneStartsItAgain) {
  expect(R"(
count = 0
def step(x):
    global count
    count += 1
    return x + count
torch.compile(step, backend="eager")(torch.ones(2))
assert count == 1
)",
         true, "pass", 2);
  expect(R"(
weight = torch.ones(2, requires_grad=True)
torch.compile(lambda x: x * weight, backend="eager")(weight.exp()).sum().backward()
)",
         true, "pass", 2);
}

TEST_F(ScriptCopies, ABackwardPassThatIsOnlyNamedIsNoFinding) {
  expect(R"(
y = torch.compile(lambda x: x.sin(), backend=scaled(backward=2))(torch.ones(2, requires_grad=True))
if len(y) > 2:
    y.sum().backward()
)",
         false, "pass", 2);
}

}  // namespace
}  // namespace skew::tests
