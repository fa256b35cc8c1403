#include "generator/profile.h"

#include "base/algorithm.h"
#include "generator/generator.h"
#include "tests/support/support.h"

namespace skew::tests {
namespace {

// In percent of 300 cases. All profiles get the same length, since a longer case has more of
// everything.
int share_with(const std::string& name, const std::string& feature) {
  Profile profile = load_profile(name);
  profile.most_steps = 5;
  const Menu menu(std::move(profile));
  int count = 0;
  for (uint64_t i = 0; i < 300; ++i) {
    count += contains(generate(1, i, {.menu = &menu, .autograd = true}).features, feature) ? 1 : 0;
  }
  return count / 3;
}

TEST(Profile, EachShippedOneLeansItsWay) {
  for (const auto& [profile, feature] : {std::pair("attention", "motifs"),
                                         {"autograd", "gradients"},
                                         {"corners", "zero_dim"},
                                         {"errors", "invalid"},
                                         {"fft", "fft"},
                                         {"inference", "parameters"},
                                         {"mutation", "mutation"},
                                         {"reductions", "motifs"},
                                         {"sequences", "scalar_arguments"},
                                         {"strided", "as_strided"},
                                         {"unbacked", "unbacked"},
                                         {"vision", "gradients"}}) {
    EXPECT_GT(share_with(profile, feature), share_with("default", feature) + 10) << profile;
  }
}

TEST(Profile, RulesAnOperatorOutEvenAsAnotherRulesHelper) {
  const Menu menu(
      read_profile("{format: 1, groups: {motifs: 1, in_place: 1}, operators: {add: 0}}", "p"));
  for (uint64_t i = 0; i < 100; ++i) {
    EXPECT_THAT(operator_names(generate(1, i, {.menu = &menu}).test.graph),
                testing::Each(testing::Not(testing::AnyOf("add", "add_"))));
  }
}

TEST(Profile, ReadsTheSameAsPeopleSaveIt) {
  EXPECT_EQ(read_profile("\xEF\xBB\xBF"
                         "format: \"1\"  \r\nsteps: 3.0 # few\r\nfeatures:\r\n  invalid: 50 %\r\n",
                         "a")
                .fingerprint(),
            read_profile("{format: 1, steps: 3, features: {invalid: 50}}", "b").fingerprint());
  Profile usual = load_profile("default");
  usual.shares.clear();
  EXPECT_EQ(read_profile("format: 1\nabout:", "c").fingerprint(), usual.fingerprint());
}

TEST(Profile, NamesWhatIsWrongAndWhere) {
  for (const auto& [text, cause] : {
           std::pair("steps: 3", "has no 'format'"),
           {"format: 2\nnovel: 1", "reads format 1, not '2'"},
           {"format: 1\ngroups: {veiws: 1}",
            "p.yaml:2:10: unknown key 'veiws'; did you mean 'views'?"},
           {"format: 1\noperators: {sofmax: 1}", "did you mean 'softmax'?"},
           {"format: 1\nfeatures: {invalid: 0.5}", "invalid must be a whole number"},
           {"format: 1\nfeatures: {invalid: 101}", "from 0 to 100"},
           {"format: 1\ngroups: {views: nan}", "must be a number"},
           {"format: 1\nshares: {stat: 1}", "did you mean 'state'?"},
           {"format: 1\nshares: {state: 60, fft: 50}", "add up to more than 100"},
           {"format: 1\ngroups: {views: 0}", "leaves no operator"},
       }) {
    EXPECT_THAT(input_error_of([&] { read_profile(text, "p.yaml"); }), HasSubstr(cause));
  }
  EXPECT_THAT(input_error_of([] { load_profile("atention"); }),
              HasSubstr("did you mean 'attention'"));
}

}  // namespace
}  // namespace skew::tests
