// A fixture for tests that run the program as users do.
#pragma once

#include "base/files.h"
#include "base/json.h"
#include "tests/support/support.h"

namespace skew::tests {

class Program : public testing::Test {
 protected:
  Scratch::Result shell(const std::string& command) const { return scratch_.shell(command); }
  Json json_at(const std::filesystem::path& path) const {
    return Json::parse(read_file(scratch_ / path));
  }

  // These keys of each finding in a campaign's folder, by id.
  std::map<std::string, Json> findings_in(const std::filesystem::path& folder,
                                          const std::vector<std::string>& keys) const {
    std::map<std::string, Json> findings;
    const Json summary = json_at(folder / "summary.json");
    for (const Json& finding : summary["findings"]) {
      for (const std::string& key : keys) {
        findings[finding["id"]].push_back(finding[key]);
      }
    }
    return findings;
  }

  Scratch scratch_;
};

}  // namespace skew::tests
