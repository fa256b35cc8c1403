// The program, as users run it.
#include "fuzz/commands/flag_values.h"
#include "graph/yaml/case_file.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Commands : public Program {
 protected:
  Commands() {
    std::filesystem::copy(source_path("corpus/families/attention-then-fft.yaml"),
                          scratch_ / "fft.yaml");
  }
};

TEST_F(Commands, FuzzTurnsAPlantedFaultIntoOneSmallFinding) {
  const auto result =
      shell("skew fuzz --cases 400 --seed 7 --fault fft-contiguous-strides --out out");
  EXPECT_EQ(result.code, 1);
  EXPECT_EQ(result.errors.find('\r'), std::string::npos) << "a log gets plain lines";
  const Json findings = json_at("out/summary.json")["findings"];
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0]["kind"], "layout-assert");
  EXPECT_LE(findings[0]["nodes"], 3);
  EXPECT_GT(findings[0]["count"], 10);
  EXPECT_EQ(json_at("out/findings/" + findings[0]["id"].get<std::string>() + "/finding.json"),
            findings[0]);
  EXPECT_EQ(shell("skew replay out/findings/*/case.yaml --fault fft-contiguous-strides").code, 1);
  EXPECT_EQ(shell("skew replay out/findings/*/original.yaml --fault fft-contiguous-strides").code,
            1);
  EXPECT_EQ(shell("skew replay out").out,
            formatted("out/findings/{}/case.yaml: pass\n1 passed, 0 failed\n",
                      findings[0]["id"].get<std::string>()));
}

TEST_F(Commands, FuzzWindsUpWhenItIsToldTo) {
  EXPECT_EQ(shell("skew fuzz --out out & until grep -qs '\"cases\": [1-9]' out/summary.json; do "
                  "sleep 0.2; done; kill $!; wait $!")
                .code,
            0);
  EXPECT_EQ(shell("skew fuzz --time 2s").code, 0);
  EXPECT_EQ(shell("ls skew-out/*/summary.json").code, 0);
}

TEST_F(Commands, ReduceWritesAReproducerThatBuildsAndFails) {
  write_file(
      scratch_ / "fft.yaml", "title: ')yaml\" */ \\'\n" + [&] {
        Case test = load_case(scratch_ / "fft.yaml");
        test.title.clear();
        return to_yaml(test);
      }());
  ASSERT_EQ(shell("skew reduce fft.yaml --fault fft-contiguous-strides --out found").code, 0);
  EXPECT_EQ(json_at("found/finding.json")["ops"], Json({"fft_fft"}));
  EXPECT_THAT(read_file(scratch_ / "found/report.md"),
              HasSubstr("skew replay case.yaml --fault fft-contiguous-strides"));
  const std::string build_and_run = "head -n 1 repro.cpp | cut -c 4- | sh";
  const auto failing = shell("cd found && " + build_and_run);
  EXPECT_EQ(failing.code, 1);
  EXPECT_THAT(failing.out, HasSubstr("the FFT kernel returned strides")) << failing.errors;
  const auto sound = shell("skew show fft.yaml --as cpp >repro.cpp && " + build_and_run);
  EXPECT_EQ(sound.out, "pass\n") << sound.errors;
  EXPECT_EQ(sound.code, 0);
}

TEST_F(Commands, ReduceSaysSoIfTheCaseDoesNotFailAndOverwritesNothing) {
  const auto result = shell("skew reduce fft.yaml --out found");
  EXPECT_EQ(result.code, 1);
  EXPECT_THAT(result.errors, HasSubstr("does not fail"));
  EXPECT_EQ(shell("cp fft.yaml found/case.yaml; skew reduce fft.yaml --fault "
                  "fft-contiguous-strides --out found")
                .code,
            2);
  EXPECT_EQ(shell("cmp fft.yaml found/case.yaml").code, 0);
}

TEST_F(Commands, ReplayHoldsEachCaseToItsExpectation) {
  std::string text = read_file(scratch_ / "fft.yaml");
  text.resize(text.find("expect:"));
  write_file(scratch_ / "known.yaml",
             text + "expect: [{target: builtin, torch: '>=2', verdict: layout-assert}]");
  write_file(scratch_ / "gpu.yaml", text + "device: cuda");
  const auto faulty = shell(
      "skew replay known.yaml gpu.yaml --fault fft-contiguous-strides --json --junit new/r.xml");
  EXPECT_EQ(faulty.code, 4);
  const Json results = Json::parse(faulty.out)["results"];
  EXPECT_EQ(results[0]["path"], "known.yaml");
  EXPECT_EQ(results[0]["verdict"], "layout-assert");
  EXPECT_EQ(results[0]["expected"], "layout-assert");
  EXPECT_EQ(results[1]["verdict"], "skipped");
  EXPECT_THAT(read_file(scratch_ / "new/r.xml"), HasSubstr("tests=\"2\" failures=\"0\""));
  const auto fixed = shell("skew replay known.yaml");
  EXPECT_EQ(fixed.code, 1);
  EXPECT_THAT(fixed.out, HasSubstr("pass, but layout-assert was expected"));
}

TEST_F(Commands, ReplayGoesOnAfterABadFile) {
  write_file(scratch_ / "bad.yaml", "format: 1\ngraph: y = rleu(x)\n");
  const auto result = shell("skew replay .");
  EXPECT_EQ(result.code, 2);
  EXPECT_EQ(result.errors, "./bad.yaml:2:12: unknown operator 'rleu'; did you mean 'relu'?\n");
  EXPECT_THAT(result.out, HasSubstr("./fft.yaml: pass"));
}

TEST_F(Commands, GenWritesTheSameCasesForTheSameSeed) {
  EXPECT_EQ(shell("skew gen --count 12 --seed 3 --out a && skew gen --count 12 --seed 3 --out b && "
                  "diff -r a b")
                .code,
            0);
  EXPECT_THAT(shell("skew replay a --backend interp").out,
              testing::ContainsRegex("case-000011.yaml.*passed, 0 failed"));
}

TEST_F(Commands, ShowPrintsEachNotation) {
  EXPECT_THAT(shell("skew show fft.yaml").out,
              HasSubstr("time_first = transpose.int(mixed, 1, 0)"));
  EXPECT_THAT(shell("skew show fft.yaml --as python").out,
              HasSubstr("spectrum = torch.fft.fft(attended)"));
  EXPECT_THAT(shell("skew show fft.yaml --as dot").out, testing::StartsWith("digraph"));
  const std::string passes = shell("skew show fft.yaml --as passes").out;
  EXPECT_THAT(passes, HasSubstr("--- after fuse"));
  EXPECT_THAT(passes, HasSubstr("complex64[4, 12, 4] stride [4, 16, 1]"));
}

TEST_F(Commands, ListPrintsANameFirstOnEachLine) {
  EXPECT_THAT(shell("skew list faults").out, testing::StartsWith("clone-unit-dim "));
  EXPECT_THAT(shell("skew list targets").out, testing::StartsWith("builtin"));
  EXPECT_THAT(shell("skew list profiles").out, testing::StartsWith("default "));
  EXPECT_THAT(shell("skew list ops").out, testing::ContainsRegex("\nfft_fft +library\n"));
}

TEST_F(Commands, BadUsageGetsExitCodeTwoAndItsCause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "skew [OPTIONS] SUBCOMMAND"},
      {"fuz", "did you mean 'fuzz'?"},
      {"fuzz --fault fft-contiguous-stride", "did you mean 'fft-contiguous-strides'?"},
      {"fuzz --time soon", "--time: 'soon' is not a time"},
      {"fuzz --cases -1", "not a whole number"},
      {"fuzz --jobs 0", "from 1 to"},
      {"fuzz --shard 2/2", "from 0 to n - 1"},
      {"fuzz --device cuda:x", "not the number of a GPU"},
      {"fuzz --device cuda --backend interp", "does not run on the device cuda"},
      {"fuzz --out fft.yaml", "cannot write to the folder"},
      {"fuzz --cses 3", "--cses"},
      {"fuzz --max-disk 5", "not a size"},
      {"fuzz fft.yaml", "this is a case"},
      {"fuzz --history fft.yaml", "a history is a folder"},
      {"merge . --out m", "no campaign's folder"},
      {"report nowhere", "no such folder"},
      {"replay missing.yaml", "missing.yaml: No such file"},
      {"show fft.yaml --as pyton", "did you mean 'python'?"},
      {"list opts", "did you mean 'ops'?"},
  };
  for (const auto& [arguments, cause] : mistakes) {
    const auto result = shell("skew " + arguments);
    EXPECT_EQ(result.code, 2) << arguments;
    EXPECT_THAT(result.errors, HasSubstr(cause));
  }
  EXPECT_THAT(shell("skew reduce --help").out, HasSubstr("--out DIR"));
}

TEST_F(Commands, ReplayRefusesWhatIsBeyondTheLimits) {
  const auto verdict = [&](const std::string& text, const std::string& flags = "") {
    write_file(scratch_ / "large.yaml", "format: 1\noutputs: []\n" + text);
    const auto result = shell("skew replay large.yaml " + flags);
    return result.out + result.errors;
  };
  const std::string huge = "graph: y = ones([100000, 100000])";
  EXPECT_THAT(verdict(huge), HasSubstr("skipped\n  a tensor is larger than the limit of 2 GiB"));
  EXPECT_THAT(verdict(huge, "--target eager"), HasSubstr("larger than the limit of 2 GiB"));
  EXPECT_THAT(verdict("graph: []\ninputs: {x: {size: [4611686018427387904, 4]}}"),
              HasSubstr("large.yaml:4:"));
  EXPECT_THAT(verdict("graph: []\ninputs: {a: &i {size: [260000000]}, b: *i, c: *i, d: *i, e: *i}"),
              HasSubstr("4 GiB in all"));
  const auto repeated = [](size_t count, const std::string& item) {
    return join(std::vector(count, item), ", ");
  };
  EXPECT_THAT(verdict(formatted("graph: []\ncalls: [{}]", repeated(1001, "{}"))),
              HasSubstr("1000 calls at most"));
  EXPECT_THAT(verdict(formatted("graph: [&n \"{}\", {}]",
                                join(std::vector<std::string>(1000, "boundary()"), "\\n"),
                                repeated(100, "*n"))),
              HasSubstr("100000 nodes at most"));
  EXPECT_THAT(verdict("graph: " + std::string(100'000, '[')), HasSubstr("100 deep at most"));
}

TEST_F(Commands, DoctorSaysWhatItFoundAndWhatIsMissing) {
  const auto result = shell("skew doctor --python /no/such/python");
  EXPECT_EQ(result.code, 3);
  EXPECT_THAT(result.out, testing::ContainsRegex("found +interpreter"));
  EXPECT_THAT(result.out,
              testing::ContainsRegex("MISSING +PyTorch +cannot run \"/no/such/python\""));
}

TEST(FlagValues, AreReadAsPeopleTypeThem) {
  EXPECT_EQ(parse_duration("90"), 90);
  EXPECT_EQ(parse_duration("1h30m"), 5400);
  EXPECT_EQ(parse_duration("1.5 min"), 90);
  EXPECT_THROW(parse_duration("1h30"), InputError);
  EXPECT_THROW(parse_duration("-5s"), InputError);
  EXPECT_EQ(parse_count("010"), 10);
  EXPECT_EQ(parse_count("1,000,000"), 1000000);
  EXPECT_THROW(parse_count("1,5"), InputError);
  EXPECT_EQ(parse_bytes("1.5 GiB"), 3U << 29U);
  EXPECT_EQ(parse_bytes("500m"), 500U << 20U);
  EXPECT_THROW(parse_bytes("2 gallons"), InputError);
}

}  // namespace
}  // namespace skew::tests
