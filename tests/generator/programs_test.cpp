// The cases that have regions, state or steps, and the pieces of a model.
#include <set>

#include "base/algorithm.h"
#include "generator/generator.h"
#include "generator/pieces.h"
#include "graph/run/audit.h"
#include "graph/run/inputs.h"
#include "graph/value/strides.h"
#include "graph/yaml/case_file.h"
#include "targets/torch/inductor_options.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

GeneratorOptions for_python() {
  return {.autograd = true, .language = Language::python};
}

TEST(Programs, TheDefaultProfileReachesEveryConstructHomeAndStepAndStaysDefined) {
  std::set<std::string> seen;
  for (uint64_t i = 0; i < 4000; ++i) {
    const Case test = generate(9, i, for_python()).test;
    if (language_of(test) == Language::flat) {
      continue;
    }
    ASSERT_EQ(read_case(to_yaml(test)), test);
    for (const Call& call : test.calls) {
      ASSERT_EQ(audit_call(test, call, Draws::shared).undefined, std::nullopt) << to_yaml(test);
    }
    for (const auto& words : {operator_names(test.graph), surroundings_of(test)}) {
      seen.insert(words.begin(), words.end());
    }
  }
  std::vector<std::string> wanted{"assign", "raise_if",      "hooked",     "dropout", "kept",
                                  "export", "default_dtype", "accumulate", "reset",   "restart"};
  wanted.insert(wanted.end(), construct_names.names.begin() + 1, construct_names.names.end());
  std::erase(wanted, "flex_attention");  // It is for a GPU.
  wanted.insert(wanted.end(), optimizer_names.names.begin() + 1, optimizer_names.names.end());
  append(wanted, home_names.all());
  EXPECT_THAT(seen, testing::IsSupersetOf(wanted));
}

TEST(Programs, ACampaignOnAGpuReachesWhatUsersTurnOn) {
  const std::vector<OptionRange> ranges = inductor_options("cuda");
  GeneratorOptions options = for_python();
  options.options = ranges;
  options.is_for_gpu = true;
  std::set<std::string> seen;
  for (uint64_t i = 0; i < 2000; ++i) {
    const Case test = generate(9, i, options).test;
    ASSERT_EQ(read_case(to_yaml(test)), test);
    const std::vector<std::string> around = surroundings_of(test);
    for (const auto& words : {operator_names(test.graph), around}) {
      seen.insert(words.begin(), words.end());
    }
    for (const auto& [name, value] : test.options) {
      seen.insert(value.is<std::string>() ? value.as<std::string>() : name);
    }
    if (test.options.contains("inductor.triton.cudagraphs") && test.calls.size() > 3) {
      seen.insert(contains(around, "again") ? "replays that keep results" : "replays");
    }
    if (test.calls[0].trains() && contains(around, "autocast")) {
      seen.insert("training in autocast");
    }
  }
  EXPECT_THAT(seen, testing::IsSupersetOf({"flex_attention", "float8_mm", "flash", "efficient",
                                           "cudnn", "math", "rows", "tuned", "library",
                                           "inductor.max_autotune_gemm", "inductor.combo_kernels",
                                           "replays that keep results", "training in autocast"}));
}

TEST(Programs, ATargetGetsNoMoreThanItsLanguage) {
  std::set<Language> flat;
  std::set<Language> control;
  for (uint64_t i = 0; i < 400; ++i) {
    flat.insert(language_of(generate(9, i).test));
    control.insert(language_of(generate(9, i, {.language = Language::control}).test));
  }
  EXPECT_THAT(flat, ElementsAre(Language::flat));
  EXPECT_THAT(control, ElementsAre(Language::flat, Language::control));
}

TEST(Programs, AnOperatorThatIsRuledOutStaysOutOfEveryShare) {
  const Menu menu(read_profile("{format: 1, shares: {control: 100}, operators: {sum: 0}}", "p"));
  GeneratorOptions options = for_python();
  options.menu = &menu;
  int programs = 0;
  for (uint64_t i = 0; i < 200; ++i) {
    const Case test = generate(9, i, options).test;
    programs += is_straight(test) ? 0 : 1;
    EXPECT_FALSE(contains(operator_names(test.graph), "sum"));
  }
  EXPECT_GT(programs, 100);
}

TEST(Programs, HugeTensorsComeInManyMagnitudesUpToTheLimit) {
  const Menu menu(load_profile("large"));
  std::set<int> magnitudes;
  for (uint64_t i = 0; i < 600; ++i) {
    // With a 256th of the usual room, so that the test is quick.
    const Case test = generate(9, i, {.menu = &menu, .most_elements = 16}).test;
    for (const Placement& input : place_inputs(test, test.calls[0])) {
      magnitudes.insert(
          std::bit_width(static_cast<uint64_t>((256 * element_count(input.size)) - 1)));
    }
  }
  EXPECT_THAT(magnitudes, testing::IsSupersetOf({16, 18, 20, 22}));
  EXPECT_EQ(*magnitudes.rbegin(), 24);
}

TEST(Programs, AProgramOfACorpusKeepsItsRegionsAndGetsOtherCompany) {
  const std::vector corpus{
      make_case("x: {size: [3]}", "i, a = loop(2, [x]); b = erfc(a); y = end([b])")};
  GeneratorOptions options = for_python();
  options.corpus = corpus;
  std::set<std::string> texts;
  for (uint64_t i = 0; i < 100; ++i) {
    const Case test = generate(9, i, options).test;
    if (const auto names = operator_names(test.graph); contains(names, "erfc")) {
      EXPECT_TRUE(contains(names, "loop"));
      texts.insert(join(names, " "));
    }
  }
  EXPECT_GT(texts.size(), 20);
}

TEST(Programs, AModelsPiecesAreSmallAndKeepTheirSizesInStep) {
  const Case model = make_case(
      "x: {size: [2, 40, 96]}, w: {size: [288, 96]}",
      "p = linear(x, w); q, k, v = split(p, 96, dim=-1); h = view(q, [2, size(q, 1), 6, 16]); "
      "t = transpose(h, 1, 2); a = scaled_dot_product_attention(t, t, t); b = transpose(a, 1, 2); "
      "c = reshape(b, [2, 40, 96]); y = add(c, x)");
  const std::vector<Case> pieces = pieces_of(model);
  ASSERT_GT(pieces.size(), 1);
  EXPECT_EQ(operator_names(pieces[0].graph), operator_names(model.graph));
  for (const Case& piece : pieces) {
    EXPECT_EQ(audit_call(piece, piece.calls[0]).error, std::nullopt);
    for (const Placement& input : place_inputs(piece, piece.calls[0])) {
      EXPECT_LE(element_count(input.size), 2000) << to_yaml(piece);
    }
  }
}

}  // namespace
}  // namespace skew::tests
