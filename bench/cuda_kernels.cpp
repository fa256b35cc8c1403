// Times cases on a GPU, eagerly and on the built-in compiler. bench/cuda_speed.py runs it, and adds
// Inductor. It prints a line for each case file: the bytes that the case must move, and the seconds
// of eager, of the compiled code, and of the autotuned code.
#include <algorithm>
#include <chrono>
#include <iostream>

#include "base/algorithm.h"
#include "compiler/compiled_function.h"
#include "graph/run/eager.h"
#include "graph/run/inputs.h"
#include "graph/torch/gpu.h"
#include "graph/torch/settings.h"
#include "graph/yaml/case_file.h"
#include "targets/builtin/gpu_process.h"

namespace skew {
namespace {

constexpr int rounds = 9;
constexpr int calls_in_round = 20;

void wait() {
  if (const std::optional<GpuLoss> error = wait_for_gpu()) {
    throw std::runtime_error(error->message);
  }
}

// The median round's, for one call.
double seconds_of(const std::function<void()>& call) {
  std::vector<double> seconds;
  for (int round = 0; round < rounds; ++round) {
    wait();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls_in_round; ++i) {
      call();
    }
    wait();
    seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ranges::sort(seconds);
  return seconds[rounds / 2] / calls_in_round;
}

// Only so that no wrong kernel is timed: the tests hold the same code to the oracle's rules.
void require_close(const Values& expected, const Values& actual) {
  const auto call = [](std::string_view op, const Values& arguments) {
    return operator_named(op).call(arguments)[0];
  };
  const auto peak = [&](const Value& tensor) {
    return call("item", {call("max", {call("abs", {tensor})})}).to_real();
  };
  for (size_t i = 0; i < expected.size(); ++i) {
    const double allowed = is_half(expected[i].as<Tensor>().dtype()) ? 2e-2 : 1e-4;
    if (!(peak(call("sub.Tensor", {expected[i], actual[i], 1})) <= allowed * peak(expected[i]))) {
      throw std::runtime_error(formatted("output {} differs from eager's", i + 1));
    }
  }
}

void measure(const Case& test) {
  const Scope inputs = make_inputs(test, test.calls.front());
  const Values expected = run_graph(test.graph, inputs);
  Values moved = values_named(mapped(test.inputs, &Input::name), inputs);
  append(moved, expected);
  int64_t bytes = 0;
  for (const Tensor& tensor : tensors_in(moved)) {
    bytes += tensor.numel() * element_bytes(tensor.dtype());
  }
  std::cout << bytes << ' ' << seconds_of([&] { run_graph(test.graph, inputs); });
  for (const bool autotune : {false, true}) {
    compiler::CompiledFunction function(test.graph, compiler::marks_of(test),
                                        {.backend = compiler::Backend::cuda, .autotune = autotune});
    require_close(expected, function(inputs));
    std::cout << ' ' << seconds_of([&] { function(inputs); });
  }
  std::cout << '\n';
}

}  // namespace
}  // namespace skew

int main(int argc, char** argv) try {
  if (const std::string problem = skew::why_no_cuda(); !problem.empty()) {
    throw std::runtime_error(problem);
  }
  skew::prepare_libtorch();
  const skew::OnDevice gpu(true);
  for (int i = 1; i < argc; ++i) {
    skew::measure(skew::load_case(argv[i]));
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 3;
}
