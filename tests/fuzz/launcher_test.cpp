// The launcher, in a checkout whose conda and CMake only take notes; and the tools that skew finds.
#include "targets/torch/worker.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;
using testing::Not;

constexpr std::string_view fake_conda = R"sh(
[ "$2" = --help ] && { echo "$HELP"; exit; }
echo "$*" >>"$HOME/asked"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin" && cp "$HOME/fake-cmake" "$2/bin/cmake" && cp "$HOME/fake-skew" "$2/bin/python3"
)sh";

constexpr std::string_view fake_cmake = R"sh(
[ "$1" != --build ] || { mkdir -p "$2/bin" && cp "$HOME/fake-skew" "$2/bin/skew"; }
)sh";

class Launcher : public Program {
 protected:
  Launcher() {
    shell(
        "mkdir -p tools c && cd c && mkdir scripts cmake base python graph generator compiler "
        "oracle targets reports fuzz corpus && touch CMakeLists.txt CMakePresets.json");
    for (const char* name : {"skew", "environment.yml", "scripts/environment.sh"}) {
      fs::copy(source_path(name), scratch_ / "c" / name);
    }
    add_program("tools/micromamba", fake_conda);
    add_program("fake-cmake", fake_cmake);
    add_program("fake-skew", "env | sort");
    add_program("tools/uname", R"(echo "${CPU:-x86_64}")");
  }

  void add_program(const fs::path& name, std::string_view text) const {
    write_file(scratch_ / name, formatted("#!/bin/sh\n{}\n", text));
    fs::permissions(scratch_ / name, fs::perms::owner_all);
  }

  Scratch::Result as_user(const std::string& command, const std::string& before = "") const {
    return shell(formatted(R"(h=$PWD; {} env -i HOME="$h" PATH="$h/tools:/usr/bin:/bin" {})",
                           before, command));
  }
};

TEST_F(Launcher, HandsTheProgramTheUsersOwnVariablesWhetherOrNotItBuilds) {
  const auto building = as_user("prefix=mine c/skew");
  const auto built = as_user("prefix=mine c/skew");
  EXPECT_THAT(building.errors, HasSubstr("configuring"));
  EXPECT_EQ(built.errors, "");
  EXPECT_EQ(building.out, built.out);
  EXPECT_THAT(building.out, HasSubstr("\nprefix=mine\n"));
  EXPECT_THAT(building.out, Not(HasSubstr(".cache")));
}

TEST_F(Launcher, TakesEveryEnvironmentFromCondaForgeAlone) {
  ASSERT_EQ(as_user("c/skew").code, 0);
  ASSERT_EQ(as_user("HELP=--no-default-packages root=c bash -c 'source c/scripts/environment.sh; "
                    "side_environment other numpy'")
                .code,
            0);
  const std::string asked = read_file(scratch_ / "asked");
  const std::vector<std::string_view> lines = split(trimmed(asked), '\n');
  ASSERT_EQ(lines.size(), 2);
  EXPECT_THAT(lines, testing::Each(HasSubstr(" --override-channels --channel conda-forge ")));
  EXPECT_THAT(lines[0], HasSubstr("=cpu_mkl* numpy gxx=14 "));
  EXPECT_THAT(lines[0], Not(HasSubstr("default")));
  EXPECT_THAT(lines[1], HasSubstr("--no-default-packages"));
}

TEST_F(Launcher, NamesTheCpuThatItNeeds) {
  const auto result = as_user("CPU=aarch64 c/skew");
  EXPECT_EQ(result.code, 3);
  EXPECT_THAT(result.errors, testing::ContainsRegex("x86-64 CPUs only.*this is aarch64"));
  EXPECT_FALSE(fs::exists(scratch_ / "asked"));
}

TEST_F(Launcher, NamesADeletedCurrentFolder) {
  const auto result = as_user(R"("$h/c/skew")", "mkdir gone; cd gone; rmdir ../gone;");
  EXPECT_EQ(result.code, 3);
  EXPECT_THAT(result.errors, HasSubstr("the current folder has been deleted"));
}

using Surroundings = Program;

TEST_F(Surroundings, ADeletedCurrentFolderIsNamed) {
  const auto result = shell("mkdir gone; cd gone; rmdir ../gone; skew list ops");
  EXPECT_EQ(result.code, 3);
  EXPECT_EQ(result.errors,
            "skew: the current folder has been deleted; change to one that exists\n");
}

TEST_F(Surroundings, APythonFindsTheUsersCompilerOrElseThatOfTheEnvironment) {
  const fs::path own = fs::path(default_python()).parent_path() / "g++";
  if (!fs::exists(own)) {
    GTEST_SKIP() << "this build's Python has no g++ beside it";
  }
  // skew quotes the last words of a Python that does not start.
  shell(
      R"(mkdir bare mine; printf '#!/bin/sh\ncommand -v g++' >bare/python3; cp bare/python3 mine/g++
           chmod +x bare/* mine/*)");
  write_file(scratch_ / "a.yaml", "format: 1\ngraph: y = ones([2])\noutputs: y");
  const auto with_path = [&](const std::string& path, const std::string& arguments) {
    const auto result =
        shell(formatted("unset CXX; PATH={} {} {}", path, shell_word(program_path()), arguments));
    return result.out + result.errors;
  };
  const std::string replay = "replay a.yaml --target eager --python python3";
  EXPECT_THAT(with_path("bare", replay), HasSubstr(own.string()));
  EXPECT_THAT(with_path("bare:mine", replay), HasSubstr("mine/g++"));
}

}  // namespace
}  // namespace skew::tests
