#include "graph/run/audit.h"

#include "graph/run/inputs.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

constexpr std::string_view audited_inputs =
    "real: {size: [8]}, small: {size: [8], fill: integers}, ints: {dtype: int64, size: [3], "
    "values: [2, 0, 2]}, "
    "huge: {size: [3], values: [1.0e+20, 1, inf]}";

CallAudit audit_of(std::string_view graph) {
  const Case test = make_case(audited_inputs, graph);
  return audit_call(test, test.calls[0]);
}

Quality quality_of(std::string_view graph) {
  return audit_of(graph).audit.quality_of("y");
}

std::string undefined_in(std::string_view graph) {
  return audit_of(graph).undefined.value_or("");
}

TEST(Audit, KnowsWhichResultsAreExact) {
  EXPECT_EQ(quality_of("a = flip(real, [0]); y = cat([a, real])"), Quality::exact);
  EXPECT_EQ(quality_of("a = mul(small, 0.25); y = sum(a)"), Quality::exact);
  EXPECT_EQ(quality_of("y = sum(real)"), Quality::rounded);
  EXPECT_EQ(quality_of("y = sum(huge)"), Quality::rounded);
  EXPECT_EQ(quality_of("y = mul(small, 0.1)"), Quality::rounded);
  EXPECT_EQ(quality_of("y = round(small)"), Quality::exact);
  EXPECT_EQ(quality_of("y = round(small, decimals=1)"), Quality::rounded);
  EXPECT_EQ(quality_of("a = exp(small); y = gt(a, 1)"), Quality::rounded);
  EXPECT_EQ(quality_of("a = exp(small); y = full_like(a, 2)"), Quality::exact);
}

TEST(Audit, FollowsAWriteIntoEveryAlias) {
  EXPECT_EQ(quality_of("y = slice(small, 0, 0, 2); exp_(small)"), Quality::rounded);
}

TEST(Audit, LeavesOpenWhatPyTorchLeavesOpen) {
  for (const std::string_view graph :
       {"a = rand([2]); y = neg(a)", "y = to(huge, int32)", "y = argmax(ints)", "v, y = sort(ints)",
        "y = empty([4])", "a = neg(ints); y = resize_(a, [40])", "v, y = var_mean(huge)",
        "y = scatter(ints, 0, ints, ints)", "y = bucketize(ints, ints)", "v, y = cummax(ints, 0)",
        "i = zeros([1, 1, 2], dtype=int64); x = ones([1, 1, 2]); y = max_unpool2d(x, i, [2, 2])"}) {
    EXPECT_EQ(quality_of(graph), Quality::unspecified) << graph;
  }
  for (const std::string_view graph :
       {"y = argmin(ints)", "y, i = sort(ints)", "v, y = sort(ints, stable=True)",
        "y = to(small, int8)",
        "i = zeros([2, 1, 1], dtype=int64); x = ones([2, 1, 1]); y = max_unpool2d(x, i, [2, 2])"}) {
    EXPECT_EQ(quality_of(graph), Quality::exact) << graph;
  }
}

TEST(Audit, RefusesBitsAndWritesThatNoRuleFixes) {
  for (const auto& [graph, cause] : {
           std::pair("a = exp(real); y = view(a, int32)", "rounded values"),
           {"a = full([2], nan); y = view(a, int32)", "NaN"},
           {"y = view(ints, bool)", "to bool"},
           {"h = to(huge, float16); y = index_reduce(h, 0, ints, h, 'prod')", "half type"},
           {"x = ones([2, 2, 1]); w = ones([2, 2, 2]); y = conv1d(x, w, None, 2, 1, 2)",
            "dilation"},
           {"x = ones([1, 1, 2, 2]); g = full([1, 1, 1, 2], nan); y = grid_sampler(x, g, 0, 1, "
            "True)",
            "position that is not finite"},
           {"h = to(huge, bfloat16); m = diag(h); y = mm(m, m)", "odd inner length"},
           {"a = diag(huge); y = linalg_det(a)", "not finite"},
           {"y = as_strided_scatter(real, huge, [3], [0])", "overlaps itself"},
           {"a = expand(real, [2, -1]); b = t(a); c = select(b, 1, 0); y = neg_(c)",
            "part of a view"},
           {"a = zeros([0]); i = zeros([1], dtype=int64); b = ones([1]); y = index_add(a, 0, i, b)",
            "an empty tensor"},
           {"y = cumsum(real, 0, out=real)", "overlaps its destination"},
           {"g = ones([3, 2]); y = embedding_dense_backward(g, ints, 2, -1, False)",
            "out of range"},
       }) {
    EXPECT_THAT(undefined_in(graph), HasSubstr(cause)) << graph;
  }
  for (const char* graph : {"y = view(real, int32)", "y = add(real, real, out=real)"}) {
    EXPECT_EQ(undefined_in(graph), "") << graph;
  }
}

// The result gets the query's odd order of dimensions, and the kernel leaves some of it unwritten.
TEST(Audit, DistrustsFusedAttentionWithAStridedLastDimension) {
  EXPECT_EQ(quality_of("q = as_strided(real, [1, 1, 2, 3], [1, 1, 0, 1]); y = "
                       "scaled_dot_product_attention(q, q, q)"),
            Quality::unspecified);
  EXPECT_EQ(quality_of("q = view(real, [1, 1, 2, 4]); y = scaled_dot_product_attention(q, q, q)"),
            Quality::rounded);
}

TEST(Audit, KnowsWhichElementsOfAnEmptyTensorWereWritten) {
  const std::string start = "e = empty([8]); a = as_strided(e, [4], [2]); user_kernel(a); ";
  EXPECT_EQ(quality_of(start + "y = add(a, 1)"), Quality::exact);
  EXPECT_EQ(quality_of(start + "y = add(e, 1)"), Quality::unspecified);
}

TEST(Audit, StopsAtUndefinedBehaviourBeforeItTraps) {
  EXPECT_THAT(undefined_in("y = floor_divide(ints, ints)"), HasSubstr("division by zero"));
  EXPECT_THAT(undefined_in(
                  "a = full([1], -9223372036854775807 - 1); y = div(a, -1, rounding_mode='trunc')"),
              HasSubstr("by -1"));
  EXPECT_THAT(undefined_in("y = as_strided(real, [9], [1])"), HasSubstr("past its storage"));
  EXPECT_THAT(undefined_in("a = as_strided(real, [2, 2], [1, 1]); y = neg_(a)"),
              HasSubstr("overlaps itself"));
  EXPECT_THAT(
      undefined_in("a = slice(real, 0, 0, 6, 2); b = slice(real, 0, 2, 8, 2); y = copy_(a, b)"),
      HasSubstr("partly overlaps"));
  EXPECT_THAT(undefined_in("a = rand([2]); y = nonzero(a)"), HasSubstr("unspecified values"));
  EXPECT_EQ(undefined_in("y = div(ints, ints)"), "");
  EXPECT_EQ(undefined_in("y = add_(real, real)"), "");
}

TEST(Audit, NotesAStridedReadOutsideAnIntermediate) {
  const auto outside = [](std::string_view graph) {
    return audit_of(graph).audit.read_outside_argument();
  };
  EXPECT_TRUE(outside("a = neg(real); b = slice(a, 0, 0, 2); y = as_strided(b, [4], [1])"));
  EXPECT_FALSE(outside("a = neg(real); b = slice(a, 0, 0, 4); y = as_strided(b, [2], [2])"));
  EXPECT_FALSE(outside("b = slice(real, 0, 0, 2); y = as_strided(b, [4], [1])"));
}

TEST(Audit, FlagsAttentionWithMoreValuesThanKeys) {
  const auto is_undefined = [](std::string_view graph) {
    const Case test = make_case("k: {size: [1, 1, 3, 4]}, v: {size: [1, 1, 5, 4]}", graph);
    return audit_call(test, test.calls[0]).undefined.has_value();
  };
  EXPECT_TRUE(is_undefined("y = scaled_dot_product_attention(v, k, v)"));
  EXPECT_FALSE(is_undefined("y = scaled_dot_product_attention(v, k, k)"));
}

TEST(Audit, FlagsCircularPaddingThatWrapsWhatItCutOff) {
  const std::string row = "r = view(real, [1, 8]); ";
  EXPECT_THAT(undefined_in(row + "y = pad(r, [6, -3], 'circular')"), HasSubstr("circular"));
  EXPECT_EQ(undefined_in(row + "y = pad(r, [5, -3], 'circular')"), "");
  EXPECT_EQ(undefined_in(row + "y = pad(r, [6, -3])"), "");
}

TEST(Audit, FlagsAWriteThatResizesItsTargetAndUndoesThat) {
  const CallAudit audit = audit_of(
      "a = view(small, [1, 4, 2]); b = view(small, [1, 2, 4]); t = ones([4]); addbmm_(t, a, b)");
  EXPECT_THAT(audit.undefined.value_or(""), HasSubstr("resizes its target"));
  EXPECT_THAT(audit.audit.scope().at("t").as<Tensor>().size(), ElementsAre(4));
  EXPECT_THAT(undefined_in("t = ones([2]); y = neg.out(real, out=t)"), HasSubstr("resizes"));
  EXPECT_EQ(undefined_in("t = ones([0]); y = neg.out(real, out=t)"), "");
}

TEST(Audit, RestoresWhatARejectedWriteChanged) {
  const Case test = make_case("x: {size: [3], fill: arange}", "y = sin_(x)");
  Audit audit(make_inputs(test, test.calls[0]));
  const Tensor x = audit.scope().at("x").as<Tensor>();
  const std::vector<std::byte> before = x.packed();
  const Audit::Checkpoint checkpoint = audit.checkpoint(test.graph.nodes[0]);
  audit.run(test.graph.nodes[0]);
  EXPECT_EQ(audit.quality_of("x"), Quality::rounded);
  audit.restore(checkpoint);
  EXPECT_EQ(audit.quality_of("x"), Quality::exact);
  EXPECT_EQ(x.packed(), before);
}

}  // namespace
}  // namespace skew::tests
