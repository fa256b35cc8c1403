// What users stored with the first release opens whole.
#include "tests/support/program.h"

namespace skew::tests {
namespace {

class Stored : public Program {
 protected:
  Stored() {
    std::filesystem::copy(source_path("tests/stored/format-1"), scratch_ / "",
                          std::filesystem::copy_options::recursive);
  }

  static constexpr const char* planted =
      " --jobs 1 --fault reduction-identity --fault fft-contiguous-strides";
  static std::map<std::string, Json> both(const Json& values) {
    return {{"layout-assert-31bfca4741", values}, {"value-85f68341e6", values}};
  }
};

TEST_F(Stored, CasesAndTheirExpectationsHold) {
  EXPECT_THAT(shell("skew replay cases").out, HasSubstr("\n4 passed, 0 failed\n"));
  EXPECT_THAT(shell("skew replay corpus --fault reduction-identity").out,
              HasSubstr("still failing: value, as expected"));
  EXPECT_THAT(shell(formatted("skew replay campaign {}", planted)).out,
              HasSubstr("0 passed, 2 failed"));
}

TEST_F(Stored, ACampaignReportsMergesAndResumes) {
  EXPECT_EQ(shell("skew report campaign").code, 0);
  EXPECT_EQ(shell("skew merge campaign --out merged --history fresh").code, 1);
  EXPECT_EQ(findings_in("merged", {"reduced"}), both(Json::array({true})));
  const auto resumed = shell(formatted("skew fuzz --cases 110 --out campaign {}", planted));
  EXPECT_THAT(resumed.errors, HasSubstr("Resuming on builtin with seed 1"));
  EXPECT_EQ(json_at("campaign/summary.json")["cases"], 110);
  EXPECT_EQ(findings_in("campaign", {"status"}), both(Json::array({"known"})));
}

TEST_F(Stored, AHistoryIsCarriedOverByCheckingItsCases) {
  shell(formatted("skew fuzz campaign.yaml --cases 600 --out again {}", planted));
  const std::map<std::string, Json> found = findings_in("again", {"status"});
  EXPECT_THAT(found, testing::IsSupersetOf(both(Json::array({"known"}))));
  EXPECT_EQ(json_at("again/findings/value-85f68341e6/finding.json")["signature_parts"]["operators"],
            Json::array({"max"}));
  EXPECT_EQ(shell("skew fuzz campaign.yaml --jobs 1 --out mended").code, 0);
  EXPECT_EQ(json_at("mended/summary.json")["fixed"].size(), found.size());
}

}  // namespace
}  // namespace skew::tests
