// Rounding is that of the precision that a case allows.
#include "graph/case/precision.h"

#include <bit>

#include "graph/run/audit.h"
#include "graph/run/eager.h"
#include "oracle/oracle.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// Truncates its float32 inputs to so many bits, as some matrix units do, and scales them.
class Truncating : public Target {
 public:
  explicit Truncating(unsigned bits, double factor = 1) : bits_(bits), factor_(factor) {}

  std::string stage() const override { return "truncating"; }
  Observations run_compiled(const Case& test) override {
    return observe(test, [&](Scope inputs) {
      for (auto& [name, input] : inputs) {
        const Value clean = operator_named("mul.Tensor").call({input, factor_}).front();
        const std::span<std::byte> bytes = clean.as<Tensor>().storage();
        for (size_t at = 0; at < bytes.size(); at += sizeof(float)) {
          const auto number = static_cast<float>(read_floating(DType::float32, &bytes[at]));
          const uint32_t kept = std::bit_cast<uint32_t>(number) & (~0U << (24U - bits_));
          write_floating(DType::float32, &bytes[at], std::bit_cast<float>(kept));
        }
        input = clean;
      }
      return run_graph(test.graph, inputs);
    });
  }

 private:
  unsigned bits_;
  double factor_;
};

constexpr unsigned tf32 = 11;
constexpr unsigned bfloat16 = 8;
constexpr const char* matrices = "a: {size: [16, 512], fill: uniform}, b: {size: [512, 16]}";

std::string_view verdict(Truncating target, const char* inputs, const char* graph,
                         std::string_view options, std::string_view more = "") {
  const Case test = make_case(inputs, graph, formatted("options: {{{}}}\n{}", options, more));
  return verdict_names[check(target, test).verdict];
}

TEST(Precision, AProductMayBeAsCoarseAsTheCaseAllows) {
  EXPECT_EQ(verdict(Truncating(tf32), matrices, "y = mm(a, b)", ""), "value");
  EXPECT_EQ(verdict(Truncating(tf32), matrices, "y = mm(a, b)", "precision.matmul: high"), "pass");
  EXPECT_EQ(verdict(Truncating(bfloat16), matrices, "y = mm(a, b)", "precision.matmul: medium"),
            "pass");
  EXPECT_EQ(verdict(Truncating(tf32), matrices, "t = t(a); p = mm(a, t); y = mean(p)",
                    "precision.matmul: high"),
            "pass");
  const char* images = "x: {size: [1, 8, 6, 6]}, w: {size: [4, 8, 3, 3]}";
  EXPECT_EQ(verdict(Truncating(tf32), images, "y = conv2d(x, w)", "precision.convolution: high"),
            "pass");
}

TEST(Precision, SoMayItsGradient) {
  const char* inputs = "a: {size: [16, 64], requires_grad: true}, b: {size: [64, 16]}";
  EXPECT_EQ(verdict(Truncating(tf32), inputs, "y = mm(a, b)", "precision.matmul: high",
                    "calls: [{with: {backward: true}}]"),
            "pass");
}

TEST(Precision, ItExcusesNothingCoarserAndNoOtherOperator) {
  EXPECT_EQ(verdict(Truncating(bfloat16), matrices, "y = mm(a, b)", "precision.matmul: high"),
            "value");
  EXPECT_EQ(verdict(Truncating(24, 1.05), matrices, "y = mm(a, b)", "precision.matmul: medium"),
            "value");
  EXPECT_EQ(verdict(Truncating(tf32), matrices, "y = mm(a, b)", "precision.convolution: high"),
            "value");
  EXPECT_EQ(verdict(Truncating(tf32), matrices, "p = mm(a, b); y = sin(b)",
                    "precision.matmul: high", "outputs: [p, y]"),
            "value");
}

TEST(Precision, WholeNumbersAreExactOnlyIfTheyFitIt) {
  const auto quality = [](int largest, std::string_view level) {
    const Case test = make_case(
        formatted("a: {{size: [1, 2], values: [{}, 1]}}, b: {{size: [2, 1], fill: ones}}", largest),
        "y = mm(a, b)", formatted("options: {{precision.matmul: {}}}", level));
    return audit_call(test, test.calls[0]).audit.quality_of("y");
  };
  EXPECT_EQ(quality(4097, "highest"), Quality::exact);
  EXPECT_EQ(quality(4097, "high"), Quality::rounded);
  EXPECT_EQ(quality(257, "high"), Quality::exact);
  EXPECT_EQ(quality(257, "medium"), Quality::rounded);
  EXPECT_EQ(quality(255, "medium"), Quality::exact);
}

}  // namespace
}  // namespace skew::tests
