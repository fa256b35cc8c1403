// Users' own backends and runtimes, with and without a contract.
#include <regex>

#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Contracts : public Program {
 protected:
  Contracts() {
    std::filesystem::copy(source_path("tests/targets/torch/wrong_backends.py"), scratch_ / "");
    write_file(scratch_ / "view.yaml",
               to_yaml(make_case("x: {size: [2, 3]}", "y = neg(x); v = t(y)", "outputs: [y, v]")));
  }

  // Writes the page's files, and returns its command.
  std::string follow_the_manual() const {
    const std::string page = read_file(source_path("docs/backends.md"));
    const std::regex file(R"(```\w+\n(# (my_\S+)\n[^`]*)```)");
    for (std::sregex_iterator block(page.begin(), page.end(), file), end; block != end; ++block) {
      write_file(scratch_ / block->str(2), block->str(1));
    }
    return std::string(
        first_line(std::string_view(page).substr(page.find("skew fuzz --target my_"))));
  }
};

TEST_F(Contracts, TheManualsRuntimeIsFuzzedAndWhatItLacksIsLearnt) {
  const auto run = shell(follow_the_manual() + " --seed 1 --jobs 1");
  EXPECT_EQ(run.code, 0) << run.out << run.errors;
  const Json summary = json_at("first/summary.json");
  std::vector<std::string> declined;
  for (const auto& [op, reasons] : summary["declined"].items()) {
    declined.push_back(op);
    EXPECT_THAT(reasons.begin()->get<std::string>(), HasSubstr("no kernel for aten." + op));
  }
  ASSERT_THAT(declined, testing::AllOf(Not(testing::IsEmpty()), testing::Each(HasSubstr("fft"))));
  EXPECT_THAT(read_file(scratch_ / "first/report.html"), HasSubstr("<td>" + declined[0] + "</td>"));
  for (const auto& [dtype, count] : summary["dtypes"].items()) {
    EXPECT_THAT(dtype, testing::AnyOf("float32", "int64", "bool"));
  }
  EXPECT_FALSE(summary["features"].contains("as_strided"));
}

TEST_F(Contracts, AWrongRuntimeGivesAFindingThatStandsAlone) {
  follow_the_manual();
  ASSERT_EQ(shell("sed -i 's/y.contiguous().clone()/y.abs()/' my_runtime.py").code, 0);
  const auto reduced = shell(
      "skew reduce view.yaml --target my_runtime:load --contract my_runtime.yaml --out found");
  ASSERT_EQ(json_at("found/finding.json")["kind"], "value") << reduced.errors;
  const std::string replay = json_at("found/finding.json")["replay"];
  EXPECT_EQ(shell("rm my_runtime.yaml && cd found && " + replay).code, 1);
  const auto without = shell("skew replay found --target my_runtime:load");
  EXPECT_THAT(without.errors, HasSubstr("give that too: --contract"));
  EXPECT_THAT(without.out, HasSubstr("0 passed, 1 failed"));
}

TEST_F(Contracts, ABackendIsHeldToAliasingOnlyIfItPromisesIt) {
  const std::string replay = "skew replay view.yaml --target wrong_backends:wrong_alias";
  EXPECT_EQ(shell(replay).code, 0);
  write_file(scratch_ / "strict.yaml", "format: 1\r\npromises: aliasing\r\n");
  EXPECT_THAT(shell(replay + " --contract strict.yaml").out, HasSubstr(": alias"));
}

TEST_F(Contracts, AMistakeIsNamedWithItsPlace) {
  for (const auto& [text, message] : std::map<std::string, std::string>{
           {"promises: []", "no 'format'"},
           {"format: 2", "reads format 1"},
           {"format: 1\npromises: [stride]", "bad.yaml:2:12: unknown word 'stride'"},
           {"format: 1\ndtypes: [int64]", "must include float32"},
           {"format: 1\nprecision: int8", "floating dtype"},
           {"format: 1\nmost_rank: many", "whole number"},
           {"format: 1\nthrough: export", "does not go through export"}}) {
    write_file(scratch_ / "bad.yaml", text);
    const auto result = shell("skew replay view.yaml --target eager --contract bad.yaml");
    EXPECT_EQ(result.code, 2) << text;
    EXPECT_THAT(result.errors, HasSubstr(message));
  }
  EXPECT_THAT(shell("skew replay view.yaml --contract bad.yaml").errors,
              HasSubstr("is for a backend or a runtime"));
}

TEST_F(Contracts, AMissingRuntimeSaysWhatToInstall) {
  const auto result = shell("skew replay view.yaml --target openvino");
  EXPECT_EQ(result.code, 2);
  EXPECT_THAT(result.errors, HasSubstr("-m pip install openvino"));
}

}  // namespace
}  // namespace skew::tests
