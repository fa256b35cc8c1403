// A target is held to its contract, and to no more.
#include "oracle/terms.h"

#include "oracle/oracle.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// Eager, with each compiled observation changed.
class UnderContract : public Target {
 public:
  explicit UnderContract(Contract contract, std::function<void(Observation&)> change = nullptr)
      : contract_(std::move(contract)), change_(std::move(change)) {}

  std::string stage() const override { return "vendor"; }
  Contract contract() const override { return contract_; }
  Observations run_compiled(const Case& test) override {
    Observations seen = observe_eager(test);
    if (change_) {
      std::ranges::for_each(seen, change_);
    }
    return seen;
  }

 private:
  Contract contract_;
  std::function<void(Observation&)> change_;
};

Outcome outcome_under(const Contract& contract, const Case& test,
                      const std::function<void(Observation&)>& change = nullptr) {
  UnderContract target(contract, change);
  return check(target, test);
}

void copy_results(Observation& seen) {
  seen.outputs[0].storage = 99;
  seen.outputs[0].stride = {2, 1};
}

TEST(Terms, OnlyABrokenPromiseIsAFinding) {
  const Case test = make_case("x: {size: [2, 3]}", "y = t(x)");
  const auto verdict_with = [&](const Promises& promises) {
    return outcome_under({.promises = promises}, test, copy_results).verdict;
  };
  EXPECT_EQ(verdict_with({}), Verdict::alias);
  EXPECT_EQ(verdict_with({.strides = false}), Verdict::alias);
  EXPECT_EQ(verdict_with({.aliasing = false}), Verdict::stride);
  EXPECT_EQ(verdict_with(Promises::none()), Verdict::pass);
}

TEST(Terms, ValuesAndUnaskedWritesCountWithNoPromiseAtAll) {
  const Case test = make_case("x: {size: [2, 3], fill: ones}", "y = neg(x)");
  const Contract modest{.promises = Promises::none()};
  const auto zero = [](Snapshot& tensor) { std::ranges::fill(tensor.bytes, std::byte{0}); };
  EXPECT_EQ(outcome_under(modest, test, [&](auto& seen) { zero(seen.outputs[0]); }).verdict,
            Verdict::value);
  EXPECT_EQ(outcome_under(modest, test, [&](auto& seen) { zero(seen.inputs[0]); }).verdict,
            Verdict::mutation);
}

TEST(Terms, ACaseBeyondTheContractIsRefusedWithTheReason) {
  const Contract narrow{.promises = Promises::none(),
                        .domain = {.dtypes = {DType::float32, DType::int64},
                                   .most_rank = 2,
                                   .integer_bits = 32,
                                   .empty = false,
                                   .data_dependent = false,
                                   .nan = false}};
  for (const auto& [graph, reason] : std::map<std::string, std::string>{
           {"y = gt.Scalar(x, 0)", "bool"},
           {"y = unsqueeze(x, 0)", "3 dimensions"},
           {"y = full([2], 3000000000, dtype=int64)", "more than 32 bits"},
           {"y = narrow(x, 0, 0, 0)", "empty"},
           {"y = nonzero(x)", "depend on data"},
           {"z = neg(x); y = sqrt(z)", "NaN"},
           {"y = as_strided(x, [2], [2])", "strides"},
           {"v = t(x); y = neg_(v)", "writes to inputs"}}) {
    const Outcome outcome =
        outcome_under(narrow, make_case("x: {size: [2, 3], fill: ones}", graph));
    EXPECT_EQ(outcome.verdict, Verdict::refused) << graph;
    EXPECT_THAT(outcome.cause, HasSubstr(reason)) << graph;
  }
  EXPECT_EQ(outcome_under(narrow, make_case("x: {size: [2]}", "z = neg(x); y = neg_(z)")).verdict,
            Verdict::pass);
}

TEST(Terms, AMissingErrorCountsUnlessAStatedContractLeavesErrorsOut) {
  const Case test = make_case("x: {size: [2]}", "y = view(x, [3])");
  const auto succeed = [](Observation& seen) { seen = {}; };
  EXPECT_EQ(outcome_under({.promises = Promises::none()}, test, succeed).verdict, Verdict::refused);
  EXPECT_EQ(
      outcome_under({.promises = Promises::none(), .is_assumed = true}, test, succeed).verdict,
      Verdict::missing_error);
}

TEST(Terms, RoundingAtTheStatedPrecisionIsNoFindingButAWrongValueIs) {
  const auto scaled_in_bfloat16 = [](double factor) {
    return [=](Observation& seen) {
      Snapshot& output = seen.outputs[0];
      std::array<std::byte, 2> coarse{};
      for (size_t i = 0; i < output.count(); ++i) {
        write_floating(DType::bfloat16, coarse.data(), factor * output.number(i).real());
        write_floating(DType::float32, &output.bytes[4 * i],
                       read_floating(DType::bfloat16, coarse.data()));
      }
    };
  };
  for (const char* graph : {"y = t(x)", "y = relu(x)", "z = sin(x); y = mul(z, x)"}) {
    Case test = make_case("x: {size: [4, 8], fill: normal}", graph);
    EXPECT_EQ(outcome_under({}, test, scaled_in_bfloat16(1)).verdict, Verdict::value) << graph;
    test.options[overall_precision_option] = std::string("bfloat16");
    const Contract coarse{.precision = DType::bfloat16};
    EXPECT_EQ(outcome_under(coarse, test, scaled_in_bfloat16(1)).verdict, Verdict::pass) << graph;
    EXPECT_EQ(outcome_under(coarse, test, scaled_in_bfloat16(1.5)).verdict, Verdict::value)
        << graph;
  }
}

TEST(Terms, ARunningSumMayDriftButNotLoseTerms) {
  const Case test = make_case("x: {size: [4000], stride: [0], values: [64.1]}", "y = sum(x)");
  const auto added_in_a_row = [](int terms) {
    return [=](Observation& seen) {
      float total = 0;
      for (int i = 0; i < terms; ++i) {
        total += 64.1F;
      }
      write_floating(DType::float32, seen.outputs[0].bytes.data(), total);
    };
  };
  EXPECT_FALSE(is_finding(outcome_under({}, test, added_in_a_row(4000)).verdict));
  EXPECT_EQ(outcome_under({}, test, added_in_a_row(3996)).verdict, Verdict::value);
}

TEST(Terms, TheMeanInsideANormalisationMayWanderButNotBeWrong) {
  const auto shifted_by = [](double shift) {
    return [=](Observation& seen) {
      const std::vector<double> values = reals(seen.outputs[0]);
      for (size_t i = 0; i < values.size(); ++i) {
        write_floating(DType::float32, &seen.outputs[0].bytes[4 * i], values[i] + shift);
      }
    };
  };
  for (const char* graph : {"y = layer_norm(x, [4099])", "y = group_norm(x, 1)"}) {
    const Case test = make_case("x: {size: [1, 1, 4099], fill: uniform, range: [64, 65]}", graph);
    // What Inductor's scalar Welford loop comes to on such data.
    EXPECT_FALSE(is_finding(outcome_under({}, test, shifted_by(4.5e-4)).verdict)) << graph;
    EXPECT_EQ(outcome_under({}, test, shifted_by(1e-2)).verdict, Verdict::value) << graph;
  }
}

}  // namespace
}  // namespace skew::tests
