// A whole `skew fuzz`: one campaign for each target, device and profile, and then the verdict on
// what they found.
#pragma once

#include <string>
#include <vector>

#include "fuzz/campaign/campaign.h"

namespace skew {

struct Part {
  Subject subject;
  std::string profile = "default";
};

// A single part lives in the folder itself. Several live in its parts/, share the budget equally,
// and are merged into it.
struct Plan {
  Campaign common;  // Without a folder, it gets one in skew-out/.
  std::vector<Part> parts;
};

struct Conclusion {
  Summary summary;
  std::filesystem::path folder;
};

Conclusion run_plan(Plan plan, StatusLine& status);

}  // namespace skew
