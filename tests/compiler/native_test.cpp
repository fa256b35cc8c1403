// What makes the LLVM back end fast: its own functions, and threads.
#include <bit>
#include <cmath>
#include <mutex>
#include <set>
#include <thread>

#include "base/process/child.h"
#include "compiler/backends/math.h"
#include "compiler/compiled_function.h"
#include "graph/run/inputs.h"
#include "graph/torch/threads.h"
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "tests/compiler/programs.h"

namespace skew::compiler {
namespace {

TEST(Approximations, AreWithinTwoUnitsInTheLastPlace) {
  for (const Opcode opcode : {Opcode::exp, Opcode::tanh, Opcode::erf}) {
    const auto error_at = [&](float x) {
      const double exact = math_function(opcode)(x, x);
      const float rounded = std::abs(static_cast<float>(exact));
      const float actual = approximated(opcode, x);
      if (!std::isfinite(rounded)) {
        return actual == rounded || (std::isnan(actual) && std::isnan(rounded)) ? 0.0 : HUGE_VAL;
      }
      return std::abs(actual - exact) / (std::nextafter(rounded, HUGE_VALF) - rounded);
    };
    double worst = std::max({error_at(0), error_at(HUGE_VALF), error_at(-HUGE_VALF)});
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 4099) {
      worst = std::max(worst, error_at(std::bit_cast<float>(static_cast<uint32_t>(bits))));
    }
    EXPECT_LE(worst, 2) << opcode_names[opcode];
  }
}

class Threads : public testing::Test {
 protected:
  void SetUp() override { set_thread_count(3); }
  void TearDown() override { set_thread_count(1); }
};

TEST_F(Threads, EachTakeAShare) {
  std::mutex mutex;
  std::set<std::thread::id> threads;
  run_in_parallel(3, [&](int64_t) {
    const std::scoped_lock lock(mutex);
    threads.insert(std::this_thread::get_id());
  });
  EXPECT_EQ(threads.size(), 3);
}

TEST_F(Threads, GiveTheResultsAndErrorsOfOne) {
  if (!is_built(Backend::llvm)) {
    GTEST_SKIP() << "this build has no LLVM";
  }
  const Case test =
      make_case("x: {size: [n, 509], fill: integers}, i: {dtype: int64, size: [301], fill: arange}",
                "a = softmax(x, 1); b = t(x); c = contiguous(b); d = amax(x, [1]); e = sum(x); "
                "f = index_select(x, 0, i); add_(x, 1)",
                "calls: [{n: 307}, {n: 300}]\noutputs: [a, c, d, e, f]");
  for (const bool combined : {false, true}) {
    BuiltinTarget target(
        {.backend = Backend::llvm, .combo_kernels = combined, .poisons_memory = true});
    EXPECT_EQ(check(target, test).verdict, Verdict::pass);
    EXPECT_TRUE(target.run_compiled(test).back().failure);
  }
}

// In a fresh child, where OpenMP starts its threads at the first work that is shared out.
bool starts_threads(int rows, std::string_view graph) {
  Child child([&](Channel& parent) {
    const auto threads = [] {
      return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
    };
    const Case test = make_case(
        formatted("x: {{size: [{0}, 509]}}, i: {{dtype: int64, size: [{0}], fill: arange}}", rows),
        graph);
    CompiledFunction function(test.graph, marks_of(test), {.backend = Backend::llvm});
    const Scope inputs = make_inputs(test, test.calls[0]);
    set_thread_count(3);
    const auto before = threads();
    function(inputs);
    parent.send(threads() > before);
  });
  return child.channel().receive() == Json(true);
}

TEST_F(Threads, ShareOutLargeKernelsOfEveryKind) {
  if (!is_built(Backend::llvm)) {
    GTEST_SKIP() << "this build has no LLVM";
  }
  set_thread_count(1);
  for (const std::string_view graph :
       {"y = softmax(x, 1)", "b = t(x); y = contiguous(b)", "y = amax(x, [1])",
        "y = index_select(x, 0, i)", "y = add_(x, 1)"}) {
    EXPECT_TRUE(starts_threads(307, graph)) << graph;
    EXPECT_FALSE(starts_threads(7, graph)) << graph;
  }
}

}  // namespace
}  // namespace skew::compiler
