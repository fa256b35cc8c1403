#include "oracle/signature.h"

#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(Signature, LosesNumbersPathsAndAddresses) {
  EXPECT_EQ(normalised_message("expected size 4==4, stride 16==48 at dim=1 in buf12\nmore"),
            "expected size N==N, stride N==N at dim=N in bufN");
  EXPECT_EQ(normalised_message("got [4, -16, 1] and 1.5e-07 at 0x7f3A in /tmp/a/b.cpp:12"),
            "got [N] and N at N in PATH");
}

TEST(Signature, LeavesOutWhatAnyOperatorWouldDo) {
  const auto signature = [](Verdict verdict, std::string_view graph, std::string_view dims = "") {
    return signature_of({.verdict = verdict},
                        make_case(formatted("x: {{size: [2, 2], dims: [{}]}}", dims), graph))
        .text();
  };
  EXPECT_EQ(signature(Verdict::alias, "a = mul(x, x); y = cat([a, x])"),
            signature(Verdict::alias, "y = cat([x, x])"));
  EXPECT_NE(signature(Verdict::stride, "a = mul(x, x); y = t(a)"),
            signature(Verdict::stride, "y = mul(x, x)"));
  EXPECT_NE(signature(Verdict::stride, "y = mul(x, x)", "unbacked"),
            signature(Verdict::stride, "y = mul(x, x)"));
  EXPECT_EQ(signature(Verdict::stride, "y = fft_fft(x)"),
            signature(Verdict::stride, "y = fft_rfft(x)"));
  EXPECT_EQ(signature(Verdict::alias, "y = fft_ifft(x)"),
            signature(Verdict::alias, "y = fft_ihfft(x)"));
  EXPECT_EQ(signature(Verdict::alias, "y = mul(x, 1)"), signature(Verdict::alias, "y = add(x, 0)"));
  EXPECT_EQ(signature(Verdict::alias, "y = mul(x, 1)"),
            signature(Verdict::alias, "a = ones_like(x); y = mul(x, a)"));
  EXPECT_NE(signature(Verdict::alias, "y = mul(x, 1)"), signature(Verdict::alias, "y = mul(x, x)"));
  EXPECT_NE(signature(Verdict::value, "y = fft_fft(x)"),
            signature(Verdict::value, "y = fft_rfft(x)"));
}

TEST(Signature, OfASilentDifferenceIsTheOperatorsThatCompute) {
  const auto signature = [](Verdict verdict, std::string_view graph) {
    return signature_of({.verdict = verdict}, make_case("x: {size: [2, 2]}", graph)).text();
  };
  EXPECT_EQ(signature(Verdict::value, "a = t(x); y = sum(a)"),
            signature(Verdict::value, "y = sum(x, [0])"));
  EXPECT_NE(signature(Verdict::value, "y = sum(x)"), signature(Verdict::value, "y = amax(x)"));
  EXPECT_NE(signature(Verdict::value, "y = sum(x)"), signature(Verdict::stride, "y = sum(x)"));
  EXPECT_EQ(signature(Verdict::compile_error, "y = sum(x)"),
            signature(Verdict::compile_error, "y = amax(x)"));
}

TEST(Signature, OfAMissingAliasGuardNamesNoOperator) {
  const auto signature = [](std::string_view reader, std::string_view first_call) {
    return signature_of({.verdict = Verdict::value},
                        make_case("x: {size: [2]}, z: {size: [2], alias: x}",
                                  formatted("a = add_(x, 1); y = {}(z)", reader),
                                  formatted("calls: [{}, {{}}]", first_call)))
        .text();
  };
  const std::string_view apart = "{z: {alias: null, fill: zeros}}";
  EXPECT_EQ(signature("sum", apart), signature("prod", apart));
  EXPECT_NE(signature("sum", "{}"), signature("prod", "{}"));
}

TEST(Signature, IsTheSameForOperatorsThatACompilerTreatsAsOne) {
  const auto signature = [](std::string_view graph) {
    return signature_of({.verdict = Verdict::value}, make_case("x: {size: [2, 2]}", graph)).text();
  };
  EXPECT_EQ(signature("a = ones([1]); y = view.dtype(a, int8)"),
            signature("a = full_like(x, 3); y = view.dtype(a, int16)"));
  EXPECT_NE(signature("a = ones([1]); y = view.dtype(a, int8)"), signature("y = ones([1])"));
  EXPECT_EQ(signature("y = argmin(x)"), signature("y = argmax(x)"));
  EXPECT_NE(signature("y = argmin(x)"), signature("y = amax(x)"));
  EXPECT_EQ(signature("y = linear(x, x)"), signature("y = matmul(x, x)"));
  EXPECT_EQ(signature("y = floor_divide(x, x)"), signature("y = div(x, x)"));
  EXPECT_NE(signature("y = logical_and(x, x)"), signature("y = logical_xor(x, x)"));
  EXPECT_EQ(signature("a = logical_and(x, x); y = as_strided(a, [2], [1])"),
            signature("a = logical_xor(x, x); y = as_strided(a, [2], [1])"));
}

TEST(Signature, AWrongInputLayoutAloneDoesNotMakeTwoFailuresOne) {
  const Outcome outcome{.verdict = Verdict::layout_assert,
                        .cause = "unexpected size or stride of an input\nexpected size 2==2"};
  const Case twin = make_case("x: {size: [2]}", "y = neg(x)",
                              "calls: [{}, {x: {stride: [2]}, with: {after: restart}}]");
  EXPECT_NE(signature_of(outcome, twin).text(),
            signature_of(outcome, make_case("x: {size: [2]}", "y = relu(x)")).text());
}

}  // namespace
}  // namespace skew::tests
