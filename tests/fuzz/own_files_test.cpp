// skew deletes or replaces only what it can tell that it wrote.
#include "base/own_file.h"
#include "graph/yaml/case_edit.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/tensor_file.h"
#include "reports/store/finding.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

namespace fs = std::filesystem;

constexpr const char* fft_fault = " --seed 1 --jobs 1 --fault fft-contiguous-strides ";

class OwnFiles : public Program {
 protected:
  OwnFiles() {
    write_file(scratch_ / "a.yaml", to_yaml(make_case("x: {size: [2]}", "y = neg(x)")));
  }

  // It names the file, and changes nothing at all.
  void expect_refusal(const std::string& arguments, const std::string& name) const {
    const std::string listing =
        "find . -mindepth 2 -o -name '*.yaml' | sort; find . -type f \\( -path './*/*' -o -name "
        "'*.yaml' \\) -exec cksum {} + | sort";
    const std::string before = shell(listing).out;
    const auto result = shell("skew " + arguments);
    EXPECT_EQ(result.code, 2) << arguments;
    EXPECT_THAT(result.errors, HasSubstr(name));
    EXPECT_EQ(shell(listing).out, before) << arguments;
  }
};

TEST_F(OwnFiles, ACampaignOrAMergeRefusesAFolderWithTheUsersFilesInItsWay) {
  ASSERT_EQ(shell("skew fuzz --cases 5 --out shard").code, 0);
  for (const std::string name :
       {"summary.md", "junit.xml", "report.html", "summary.json", "run.json", "findings/mine",
        "unreduced/case-1.yaml", "sources/main.c"}) {
    shell(formatted("rm -r d; mkdir -p $(dirname d/{0}); echo mine >d/{0}", name));
    expect_refusal("fuzz --cases 5 --out d", "d/" + name.substr(0, name.find('/')));
    expect_refusal("merge shard --out d", "d/" + name.substr(0, name.find('/')));
  }
  shell("rm -r d; mkdir d; echo mine | tee d/notes.md d/.notes.1.tmp");
  EXPECT_EQ(shell("skew fuzz --cases 5 --out d && cat d/notes.md d/.notes.1.tmp").code, 0);
  shell("echo mine >>d/summary.md");
  expect_refusal("fuzz --cases 9 --out d", "d/summary.md");
  expect_refusal("report d", "d/summary.md");
}

TEST_F(OwnFiles, AHistoryIsNoPlaceForOutput) {
  ASSERT_EQ(shell(formatted("skew fuzz {} --cases 100 --history h --out first", fft_fault)).code,
            1);
  shell("skew fuzz --cases 5 --out shard; ln -s h link; ln -s later dangling");
  expect_refusal("merge shard --out h", "h/findings");
  expect_refusal("fuzz --cases 5 --out h", "h/findings");
  for (const char* command : {"fuzz --cases 5", "merge shard"}) {
    for (const char* flags :
         {"--out x --history x", "--out x/ --history ./y/../x", "--out x --history x/findings",
          "--out link/findings/x --history h"}) {
      expect_refusal(formatted("{} {}", command, flags), "a folder of its own");
    }
    EXPECT_EQ(shell(formatted("skew {} --out later --history dangling", command)).code, 2);
  }
  expect_refusal("merge shard --out x --history shard", "a folder of its own");
  EXPECT_EQ(shell("skew fuzz --cases 5 --out x --history x/history").code, 0);
  EXPECT_EQ(shell("skew fuzz --cases 5 --out y/tonight --history y").code, 0);
}

TEST_F(OwnFiles, GenImportAndJunitReplaceOnlyTheirOwnUneditedOutput) {
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(shell(formatted("skew gen --count 3 --seed {} --out g", again)).code, 0);
    EXPECT_EQ(shell("printf abc >script && skew gen --from script --out g").code, 0);
    EXPECT_EQ(shell("skew replay a.yaml --junit g/r.xml").code, 0);
  }
  expect_refusal("replay --junit a.yaml g/case-000000.yaml", "a.yaml");
  expect_refusal("replay --junit g/case-000000.yaml a.yaml", "case-000000.yaml");
  shell(
      "touch s.py; ln -s ../a.yaml g/link.xml; echo '# mine' | tee -a g/case-000002.yaml "
      "g/script.yaml");
  expect_refusal("replay a.yaml --junit g/link.xml", "link.xml");
  expect_refusal("gen --count 3 --out g", "case-000002.yaml");
  expect_refusal("gen --from script --out g", "script.yaml");
  expect_refusal("import s.py --out a.yaml", "a.yaml");
  shell("echo mine >g/case.tensors");
  expect_refusal("reduce a.yaml --out g", "case.tensors");
}

TEST_F(OwnFiles, WhatLiesBesideAnImportedCaseIsReplacedOnlyWithThatCase) {
  const Case test = load_case(scratch_ / "a.yaml");
  const auto save = [&](const char* name, const char* backend) {
    return input_error_of([&] { save_case(scratch_ / name, test, {{"backend.py", backend}}); });
  };
  EXPECT_EQ(save("one.yaml", "first"), "");
  EXPECT_EQ(save("one.yaml", "second"), "");
  EXPECT_THAT(save("two.yaml", "third"), HasSubstr("backend.py is in the way"));
  write_file(scratch_ / "backend.py", "edited");
  EXPECT_THAT(save("one.yaml", "second"), HasSubstr("backend.py is in the way"));
  EXPECT_EQ(read_file(scratch_ / "backend.py"), "edited");
}

TEST_F(OwnFiles, AFindingsNotesAndEditsOutlastIt) {
  const fs::path folder = scratch_ / "findings/f";
  const auto write = [&](const Files& files) {
    Finding finding{.id = "f"};
    finding.vouch_for(files);
    write_finding(folder, finding, files);
  };
  write({{"case.yaml", "1"}, {"report.md", "1"}});
  shell("echo edit >>findings/f/report.md; echo note >findings/f/notes");
  write({{"case.yaml", "2"}, {"report.md", "2"}});
  remove_finding(folder);
  EXPECT_EQ(shell("ls findings; cd superseded/f; ls; cat notes report.md.~1~").out,
            "case.yaml\nfinding.json\nnotes\nreport.md\nreport.md.~1~\nnote\n1edit\n");
  write({{"case.yaml", "3"}});
  remove_finding(folder);
  EXPECT_EQ(shell("ls findings superseded").out, "findings:\n\nsuperseded:\nf\n");
}

TEST_F(OwnFiles, ReportsFromBeforeChecksumsAreSetAside) {
  shell("skew fuzz --cases 5 --out out; sed -i '$d' out/summary.md out/junit.xml out/report.html");
  const std::string before = read_file(scratch_ / "out/summary.md");
  EXPECT_EQ(shell("skew fuzz --cases 9 --out out").code, 0);
  EXPECT_EQ(read_file(scratch_ / "out/summary.md.~1~"), before);
}

TEST_F(OwnFiles, AddKeepsCommentsAndOtherDevicesExpectations) {
  const std::string start =
      "# From a report.\nformat: 1\ninputs: {x: {size: [2]}}  # Any size.\ngraph: y = neg(x)\n"
      "outputs: [y]\nexpect:\n";
  const std::string gpu = "  - {target: builtin, device: cuda, verdict: crash}\n";
  write_file(scratch_ / "b.yaml", start + "  # Why.\n" + gpu +
                                      "  - {target: builtin, verdict: value}  # Since.\n# End.\n");
  const std::string updated =
      start + "  # Why.\n  # Since.\n" + gpu + "  - {target: builtin, verdict: pass}\n# End.\n";
  for (const char* source : {"b.yaml", "c/b.yaml"}) {
    EXPECT_EQ(shell(formatted("skew add {} --to c", source)).code, 0);
    EXPECT_EQ(read_file(scratch_ / "c/b.yaml"), updated);
  }
  write_file(scratch_ / "flow.yaml",
             "{format: 1, inputs: {x: {size: [2]}},  # Kept.\n graph: y = neg(x), outputs: [y]}");
  EXPECT_THAT(shell("skew add flow.yaml --to c && cat c/flow.yaml").out, HasSubstr("# Kept.\n"));
  shell("echo 'seed: 7' >>b.yaml");
  expect_refusal("add b.yaml --to c", "holds another case");
}

TEST(CaseEdit, KeepsTheLayoutAroundTheExpectations) {
  const auto edited = [](std::string_view text) {
    return with_expectations(text, {{.target = "eager"}}).value_or("cannot");
  };
  const std::string section = "expect:\n  - {target: eager, verdict: pass}\n";
  EXPECT_EQ(edited("format: 1"), "format: 1\n" + section);
  EXPECT_EQ(edited("expect: []\n\nformat: 1\n"), section + "\nformat: 1\n");
  EXPECT_EQ(edited("format: 1\r\nexpect:\r\n- target: a\r\n  verdict: pass\r\nseed: 1\r\n"),
            "format: 1\r\nexpect:\r\n  - {target: eager, verdict: pass}\r\nseed: 1\r\n");
  EXPECT_EQ(edited("format: 1\n...\n"), "cannot");
}

}  // namespace
}  // namespace skew::tests
