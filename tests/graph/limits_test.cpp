// A file past a limit is refused before anything is built of it.
#include "graph/syntax/tokens.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/survey.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  all.reserve(text.size() * count);
  for (size_t i = 0; i < count; ++i) {
    all += text;
  }
  return all;
}

// yaml-cpp would stop at the first line, whose version it does not know.
TEST(Limits, AreFoundBeforeTheTextIsParsed) {
  const std::vector<std::pair<std::string, std::string>> excesses{
      {"inputs: {x: {values: [" + repeated("0,", 5'000'001), "5000000 items at most"},
      {"a: &a [" + repeated("0,", 100'000) + "]\nb:\n" + repeated("- *a\n", 50), "5000000 items"},
      {"a: &a " + std::string(1 << 20, 'x') + "\nb: [" + repeated("*a,", 65), "64 MiB of text"},
      {"{\"calls\":[" + repeated("{},", 100'000), "1000 calls at most"},
      {"calls:\n" + repeated("- n: 1\n  m: 2\n", 10'000), "1000 calls at most"},
      {"inputs:\n" + repeated("  x:\n    size: []\n", 10'001), "10000 inputs at most"},
      {"graph: |\n" + repeated("  boundary()\n", 100'001), "100000 nodes at most"},
      {"graph:\n" + repeated("  - boundary()\n", 100'001), "100000 nodes at most"},
      {"graph: \"" + repeated("boundary()\\n", 100'001) + "\"", "100000 nodes at most"},
      {"inputs: {x: {size: [" + repeated("1,", 100'000), "limit of 16"},
      {"graph: " + repeated("[", 100'000), "100 deep at most"},
  };
  for (const auto& excess : excesses) {
    EXPECT_THAT(input_error_of([&] { read_case("%YAML 9.9\n---\n" + excess.first); }),
                HasSubstr(excess.second));
  }
}

TEST(Limits, CountNothingThatOnlyLooksLikeAnItem) {
  const YamlLimits limits{
      .keys = {{"calls", 2, "too many", true}, {"graph", 2, "too many", true, true}}};
  for (const std::string_view text : {
           "calls: [a, b,] # , c, d\n",
           "calls: ['a, '', b', \"c, \\\", d\"]\n",
           "calls: [min(a, b), [c, d, e]]\n",
           "calls:\n- a\n  - b\n  - c\n- |\n  - d\n  - e\nother:\n- f\n",
           "title: it's\n  calls, [\nother: {calls: [a, b, c]}\n",
           "title: >\n  calls: [a, b, c]\n",
           "graph: |\n  a\n\n  # b\n  c\nd: e\n",
       }) {
    EXPECT_NO_THROW(survey(text, limits)) << text;
    EXPECT_THROW(survey(std::string(text) + "calls: [a, b, c]", limits), SyntaxError) << text;
  }
}

TEST(Limits, AdmitACaseThatReachesThem) {
  const Case test = read_case(formatted(
      "format: 1\ncalls: [{}]\ninputs: {{graph: {{size: [{}], values: [{}]}}}}\ngraph: "
      "|\n{}outputs: []",
      repeated("{},", 1000), repeated("min(1, 2),", 16), "1", repeated("  boundary()\n", 100'000)));
  EXPECT_EQ(test.calls.size(), 1000);
  EXPECT_EQ(test.inputs[0].spec.size.size(), 16);
  EXPECT_EQ(test.graph.nodes.size(), 100'000);
}

TEST(Limits, HoldForValuesInAFileBeforeItIsOpened) {
  const Scratch scratch;
  write_file(scratch / "a.yaml",
             "format: 1\ninputs: {a: &i {size: [], values: {file: a.tensors, count: 260000000}}, "
             "b: *i, c: *i, d: *i, e: *i}");
  EXPECT_THAT(input_error_of([&] { load_case(scratch / "a.yaml"); }), HasSubstr("4 GiB in all"));
}

TEST(Limits, RefuseAnAliasInsideItsOwnValue) {
  EXPECT_THAT(input_error_of([] { read_case("graph: &a [*a]"); }), HasSubstr("1:12: this alias"));
}

}  // namespace
}  // namespace skew::tests
