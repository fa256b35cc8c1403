// Library kernels get a clone of an operand that is lazily conjugated or negated, which has strides
// of its own.
#include "oracle/oracle.h"
#include "targets/builtin/builtin_target.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

TEST(LazyFlags, LibraryKernelsGiveThePredictedStrides) {
  BuiltinTarget target;
  for (const std::string_view flags : {"conj: true", "neg: true", "conj: true, neg: true"}) {
    for (const std::string_view layout :
         {"[2, 2, 2, 1], stride: [18, 2, 18, 6]", "[2, 3, 2, 2], stride: [1, 1, 1, 1]",
          "[2, 2, 3, 2], stride: [0, 1, 4, 2]", "[3, 2, 2, 2], stride: [24, 1, 12, 4]",
          "[2, 2, 1, 2, 2], stride: [9, 1, 0, 9, 2]"}) {
      for (const std::string_view graph :
           {"y = fft_irfft2(x, s=[4], dim=[0])", "y = fft_fft(x, 5, 1)", "y = fft_hfft(x, 8, 0)",
            "y = fft_hfft(x, 2, 0)", "y = fft_ifftn(x, [1, 4], [1, 0])",
            "y = fft_irfftn(x, [2, 4])", "i = imag(x); y = fft_rfft(i, 5, 0)",
            "r = real(x); y = fft_ihfft(r, 5, 0)", "y = cumsum(x, 1)",
            "t = transpose(x, -1, -2); y = matmul(x, t)", "i = imag(x); y, k = sort(i, 1)",
            "i = imag(x); y, k = topk(i, 1)", "y = nonzero(x)"}) {
        const Case test =
            make_case(formatted("x: {{dtype: complex64, size: {}, {}}}", layout, flags), graph);
        const Outcome outcome = check(target, test);
        EXPECT_EQ(outcome.verdict, Verdict::pass) << flags << layout << graph << outcome.detail;
        EXPECT_THAT(outcome.unchecked, testing::IsEmpty()) << graph;
      }
    }
  }
}

}  // namespace
}  // namespace skew::tests
