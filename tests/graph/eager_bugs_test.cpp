#include "graph/run/eager_bugs.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>

#include <c10/core/CPUAllocator.h>
#include <sys/resource.h>

#include "base/algorithm.h"
#include "graph/run/audit.h"
#include "graph/torch/settings.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// One call that meets a bug, and a way to the right answer that does not.
struct BugExhibit {
  std::string_view bug;
  std::string_view inputs;
  std::string_view graph;
  std::string_view right;    // Empty if the call has to raise.
  std::string_view feature;  // Of the CPU, without which eager takes another kernel.
};

// oneDNN and MKL pick these kernels by the CPU's model, and no feature is known to be enough. So a
// right result does not show that the bug is gone.
constexpr std::string_view some_models = "a library's kernel that this one does not get";

constexpr auto bug_exhibits = std::to_array<BugExhibit>({
    {"attention_lengths", "v: {size: [1, 1, 5, 4]}",
     "k = slice(v, 2, 0, 3); y = scaled_dot_product_attention(v, k, v)"},
    {"attention_stride", "q: {size: [1, 1, 2, 3], stride: [1, 1, 0, 1]}",
     "y = scaled_dot_product_attention(q, q, q)",
     "c = contiguous(q); y = scaled_dot_product_attention(c, c, c)"},
    {"batch_norm_strides",
     "x: {size: [3, 2], requires_grad: true}, m: {size: [2]}, "
     "v: {size: [2], fill: ones}, w: {size: [2], stride: [2], values: [1, 100, 2]}",
     "y = batch_norm(x, w, None, m, v, False, 0.1, 0.1, True)",
     "c = contiguous(w); y = batch_norm(x, c, None, m, v, False, 0.1, 0.1, True)"},
    {"bfloat16_pairs",
     "a: {dtype: bfloat16, size: [9, 7, 3], fill: zeros}, "
     "b: {dtype: bfloat16, size: [9, 3, 17], fill: ones}",
     "r = select(a, 1, 1); fill_(r, inf); p = bmm(a, b); y = select(p, 1, 0)", "y = zeros([9, 17])",
     some_models},
    // Whichever element belongs there, it is a one.
    {"circular_pad", "x: {size: [2, 8], fill: ones}", "y = pad(x, [6, -3], 'circular')",
     "y = ones([2, 11])"},
    {"conv_dilation", "x: {size: [2, 2, 1], fill: ones}, w: {size: [2, 2, 2], fill: ones}",
     "y = conv1d(x, w, None, 2, 1, 2)", "y = zeros([2, 2, 1])", some_models},
    {"conv_strided_pixels",
     "x: {size: [2, 2, 12, 12], stride: [288, 1, 24, 2]}, "
     "w: {size: [8, 2, 1, 1], requires_grad: true}",
     "y = conv2d(x, w, None, 2)", "c = contiguous(x); y = conv2d(c, w, None, 2)", some_models},
    {"fft_strided_planes", "x: {dtype: complex64, size: [5, 1000, 2], fill: zeros}",
     "f = fft_fft2(x, None, [0, 1]); y = abs(f)", "y = zeros([5, 1000, 2])", some_models},
    {"gelu_infinity", "", "x = full([64], inf); y = gelu(x)", "y = full([64], inf)", "avx512f"},
    // Any values will do.
    {"grid_position", "x: {size: [1, 1, 2, 2]}, g: {size: [1, 1, 1, 1]}",
     "p = full([1, 1, 1, 2], nan); a, b = grid_sampler_2d_backward(g, x, p, 0, 2, True, [True, "
     "True]); y = zeros_like(a)",
     "y = zeros_like(x)"},
    {"index_add_empty", "x: {size: [0, 2]}, i: {dtype: int64, size: [1], values: [0]}",
     "s = ones([1, 2]); y = index_add(x, 0, i, s)"},
    {"index_reduce_half",
     "h: {dtype: float16, size: [3, 1], values: [1, 2, 3]}, "
     "i: {dtype: int64, size: [3], values: [2, 0, 2]}",
     "y = index_reduce(h, 0, i, h, 'prod')",
     "f = to(h, float32); y = index_reduce(f, 0, i, f, 'prod')"},
    {"weight_norm_sizes", "v: {size: [0, 2]}, g: {size: [0, 1]}", "y = _weight_norm(v, g, 0)",
     "y = zeros([0, 2])"},
});

// Makes stray accesses certain to show: new memory reads as NaN, and has margins that must stay so.
// Nothing is freed, so it is for a child process.
class PoisonedAllocator : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    auto* block =
        static_cast<unsigned char*>(std::aligned_alloc(margin, (bytes / margin + 3) * margin));
    std::fill_n(block, bytes + (2 * margin), poison);
    margins_.insert(margins_.end(), {block, block + margin + bytes});
    return {block + margin, block + margin, raw_deleter(), c10::kCPU};
  }
  c10::DeleterFnPtr raw_deleter() const override {
    return [](void*) {};
  }
  void copy_data(void* to, const void* from, size_t bytes) const override {
    default_copy_data(to, from, bytes);
  }

  bool is_intact() const {
    return std::ranges::all_of(margins_, [](const unsigned char* start) {
      return std::all_of(start, start + margin, [](unsigned char byte) { return byte == poison; });
    });
  }

 private:
  static constexpr size_t margin = 4096;
  static constexpr unsigned char poison = 0xff;
  std::vector<const unsigned char*> margins_;
};

enum class Conduct : uint8_t { right, wrong = 10, raised };

Case exhibited(const BugExhibit& exhibit, std::string_view graph) {
  Case test = make_case(exhibit.inputs, graph);
  test.calls[0].grad = test.calls[0].backward =
      exhibit.inputs.find("requires_grad") != std::string_view::npos;
  return test;
}

std::vector<double> results_and_gradients(const Observation& seen) {
  std::vector<double> numbers = reals(seen.outputs.at(0));
  for (const Snapshot& gradient : seen.gradients) {
    append(numbers, reals(gradient));
  }
  return numbers;
}

Conduct conduct_of_eager(const Case& test, const std::optional<std::vector<double>>& right) {
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  static PoisonedAllocator allocator;
  c10::SetCPUAllocator(&allocator);
  const Observation seen = observe_eager(test)[0];
  if (seen.failure) {
    std::cerr << seen.failure->message;
    // A build with PyTorch's debug assertions stops where another crashes.
    if (seen.failure->message.find("INTERNAL ASSERT") != std::string::npos) {
      return Conduct::wrong;
    }
    return right ? Conduct::raised : Conduct::right;
  }
  const auto is_near = [](double a, double b) { return a == b || std::abs(a - b) < 1e-3; };
  const bool agrees = right && std::ranges::equal(results_and_gradients(seen), *right, is_near);
  return agrees && allocator.is_intact() ? Conduct::right : Conduct::wrong;
}

bool went_wrong(int status) {
  return WIFSIGNALED(status) || WEXITSTATUS(status) == static_cast<int>(Conduct::wrong);
}

bool cpu_has(std::string_view feature) {
  std::ifstream file("/proc/cpuinfo");
  const std::istream_iterator<std::string> end;
  return std::find(std::istream_iterator<std::string>(file), end, feature) != end;
}

class BugOfEager : public testing::TestWithParam<std::string_view> {
 protected:
  void SetUp() override {
    bug_ = *std::ranges::find(eager_bugs(), GetParam(), &EagerBug::name);
    const auto* found = std::ranges::find(bug_exhibits, GetParam(), &BugExhibit::bug);
    ASSERT_NE(found, bug_exhibits.end()) << "each bug needs an exhibit";
    exhibit_ = *found;
  }
  bool is_listed() const { return bug_.holds_for(libtorch_version(), "cpu"); }

  EagerBug bug_{};
  BugExhibit exhibit_;
};

TEST_P(BugOfEager, ExistsInTheVersionsThatItsRowNames) {
  if (!exhibit_.feature.empty() && exhibit_.feature != some_models && !cpu_has(exhibit_.feature)) {
    GTEST_SKIP() << "the kernel needs a CPU with " << exhibit_.feature;
  }
  std::optional<std::vector<double>> right;
  if (!exhibit_.right.empty()) {
    const Case control = exhibited(exhibit_, exhibit_.right);
    right = results_and_gradients(observe_eager(control)[0]);
    ASSERT_EXIT(std::_Exit(static_cast<int>(conduct_of_eager(control, right))),
                testing::ExitedWithCode(0), "");
  }
  const Case test = exhibited(exhibit_, exhibit_.graph);
  bool shows = false;
  const auto as_listed = [&](int status) {
    shows = went_wrong(status);
    return shows == is_listed() || (!shows && exhibit_.feature == some_models);
  };
  EXPECT_EXIT(std::_Exit(static_cast<int>(conduct_of_eager(test, right))), as_listed, "")
      << "correct the row's versions for PyTorch " << libtorch_version();
  if (is_listed() && !shows && !HasFailure()) {
    GTEST_SKIP() << "it needs a CPU with " << some_models;
  }
}

TEST_P(BugOfEager, IsExcusedWhereItExists) {
  const Case test = exhibited(exhibit_, exhibit_.graph);
  const CallAudit audit = audit_call(test, test.calls[0]);
  if (bug_.spoils == Spoils::result) {
    EXPECT_EQ(audit.audit.quality_of("y") == Quality::unspecified, is_listed());
  } else {
    EXPECT_EQ(audit.undefined.value_or(""), is_listed() ? bug_.description : "");
  }
}

INSTANTIATE_TEST_SUITE_P(Each, BugOfEager, testing::ValuesIn(mapped(eager_bugs(), &EagerBug::name)),
                         [](const auto& each) { return std::string(each.param); });

TEST(EagerBugs, OneOfAGpusKernelExcusesNothingOnTheCpu) {
  const auto is_excused = [](std::string_view arguments, std::string_view device) {
    const Case test = make_case("x: {size: [2]}", formatted("a, b = aminmax({})", arguments),
                                formatted("device: {}", device));
    return audit_call(test, test.calls[0]).undefined.has_value();
  };
  EXPECT_TRUE(is_excused("x, keepdim=True", "cuda"));
  EXPECT_FALSE(is_excused("x, keepdim=True", "cpu"));
  EXPECT_FALSE(is_excused("x", "cuda"));
}

TEST(EagerBugs, ExcuseNothingInAVersionThatHasTheFix) {
  EagerBug bug{"any",        "<=2.3", Devices::cpu,
               Spoils::call, "rel*",  [](const Operator&, const Values&) { return true; }};
  EXPECT_TRUE(bug.holds_for("2.3.1", "cpu"));
  EXPECT_FALSE(bug.holds_for("2.3.1", "cuda"));
  const auto is_met = [&](const char* name) {
    return eager_bug_in(Spoils::call, operator_named(name), {}, {&bug, 1}) != nullptr;
  };
  EXPECT_FALSE(is_met("relu"));
  bug.versions = ">2.3";
  EXPECT_TRUE(is_met("relu"));
  EXPECT_FALSE(is_met("neg"));
}

}  // namespace
}  // namespace skew::tests
