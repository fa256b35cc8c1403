// Did my patch break anything? --op, --baseline, --git-bisect, and what the corpus already knows.
#include "base/algorithm.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Patches : public Program {
 protected:
  void write_case(const std::string& name, std::string_view inputs, std::string_view graph,
                  std::string_view more = "") const {
    write_file(scratch_ / name, to_yaml(make_case(inputs, graph, more)));
  }
};

TEST_F(Patches, EveryCaseHasEachOperatorThatIsAskedFor) {
  ASSERT_EQ(shell("skew gen --op cumsum --op aten.div.Tensor_mode --count 40 --out g").code, 0);
  std::set<DType> dtypes;
  std::set<std::string> company;
  for (const std::filesystem::path& file : entries_of(scratch_ / "g")) {
    const Case test = load_case(file);
    const auto names =
        mapped(test.graph.nodes, [](const Node& node) { return node.op->full_name(); });
    EXPECT_THAT(names, testing::IsSupersetOf({"cumsum", "div.Tensor_mode"}));
    company.insert(names.begin(), names.end());
    for_each_spec(test, [&](const TensorSpec& spec) { dtypes.insert(spec.dtype); });
  }
  EXPECT_GE(dtypes.size(), 10);
  EXPECT_GE(company.size(), 20);
}

TEST_F(Patches, AnOperatorThatCannotBeDrawnIsAnError) {
  write_file(scratch_ / "none.yaml", "format: 1\noperators: {sum: 0}\n");
  write_file(scratch_ / "lacks.yaml", "format: 1\ngroups: {views: 1}\noperators: {conv2d: 5}\n");
  for (const auto& [flags, message] :
       {std::pair("--op cumsun", "did you mean 'cumsum'"),
        {"--op ctc_loss", "cannot draw"},
        {"--op sum --profile none.yaml", "rules out"},
        {"--profile lacks.yaml", "cannot draw the operator 'conv2d'"}}) {
    const auto result = shell(formatted("skew fuzz {} --cases 1 --out out", flags));
    EXPECT_EQ(result.code, 2) << flags;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
}

TEST_F(Patches, ACampaignReportsOnlyWhatTheBaselineDoesNotShare) {
  write_file(scratch_ / "mine.py", R"(import torch
def wrong_about(*targets):
    def backend(module, inputs):
        if any(node.target in targets for node in module.graph.nodes):
            raise AssertionError("old" if torch.flip in [n.target for n in module.graph.nodes] else "new")
        return module.forward
    return backend
old, new = wrong_about(torch.flip), wrong_about(torch.flip, torch.cat)
)");
  write_file(scratch_ / "p.yaml",
             "format: 1\nsteps: 2\ngroups: {copies: 1}\n"
             "operators: {flip: 30, cat: 30}\nfeatures: {invalid: 0}\n");
  const auto result = shell(
      "skew fuzz --target mine:new --baseline mine:old --profile p.yaml "
      "--seed 1 --cases 16 --jobs 1 --out out");
  ASSERT_EQ(result.code, 1) << result.errors;
  const Json summary = json_at("out/summary.json");
  ASSERT_EQ(summary["findings"].size(), 1);
  EXPECT_EQ(summary["findings"][0]["ops"], Json({"cat"}));
  EXPECT_GT(summary["on_baseline"], 0);

  write_case("old.yaml", "x: {size: [2]}", "y = flip(x, [0])");
  const auto shared = shell("skew replay old.yaml --target mine:new --baseline mine:old");
  EXPECT_EQ(shared.code, 0);
  EXPECT_THAT(shared.out, HasSubstr("old.yaml: on the baseline too: compile-error"));
  EXPECT_THAT(shell("skew reduce old.yaml --target mine:new --baseline mine:old --out r").errors,
              HasSubstr("fails on the baseline too"));
}

TEST_F(Patches, TheBaselineHasNoFaultAndMustDiffer) {
  write_case("a.yaml", "x: {size: [1], values: [-1.0]}", "y = max(x)");
  EXPECT_EQ(shell("skew replay a.yaml --fault reduction-identity --baseline builtin").code, 1);
  EXPECT_THAT(shell("skew replay a.yaml --baseline builtin").errors,
              HasSubstr("is what is tested"));
  EXPECT_THAT(shell("skew fuzz --target eager --baseline ./none").errors,
              HasSubstr("no such program"));
}

TEST_F(Patches, ReplayTellsGitWhetherABuildIsGoodBadOrUntestable) {
  constexpr const char* inputs = "x: {size: [1], values: [-1.0]}";
  write_case("a.yaml", inputs, "y = max(x)", "expect: [{target: builtin, verdict: value}]");
  write_case("other.yaml", inputs, "y = max(x)", "expect: [{target: builtin, verdict: crash}]");
  write_case("refused.yaml", "x: {size: [1], requires_grad: true}", "y = neg(x)");
  for (const auto& [arguments, code] : {std::pair("a.yaml", 0),
                                        {"a.yaml --fault reduction-identity", 1},
                                        {"other.yaml --fault reduction-identity", 125},
                                        {"refused.yaml", 125},
                                        {"a.yaml --target eager --python /bin/false", 125},
                                        {"missing.yaml", 128},
                                        {"a.yaml --misspelt", 128}}) {
    EXPECT_EQ(shell(formatted("skew replay --git-bisect {}", arguments)).code, code) << arguments;
  }
}

TEST_F(Patches, ABugOfTheCorpusIsKnownWithItsLink) {
  write_case("a.yaml", "x: {dtype: int32, size: [1, 1, 3]}, w: {dtype: int32, size: [1, 3, 2]}",
             "y = bmm(x, w)");
  const auto result = shell("skew reduce a.yaml --target inductor --out out");
  ASSERT_EQ(result.code, 0) << result.errors;
  const Finding finding = read_finding(scratch_ / "out");
  EXPECT_EQ(finding.status, Status::known);
  EXPECT_EQ(finding.corpus.name, "corpus/hunt/bmm-integer-dtype.yaml");
  EXPECT_THAT(finding.link, testing::EndsWith("/pytorch/issues/191308"));
}

}  // namespace
}  // namespace skew::tests
