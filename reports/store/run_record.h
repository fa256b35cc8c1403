// run.json: which run of `skew fuzz` a folder is in, and how far that got.
#pragma once

#include <filesystem>
#include <string>

#include "reports/store/summary.h"

namespace skew {

struct RunRecord {
  RunId id = 0;
  std::string command;  // A hash of what was asked for.
  bool finished = true;
  RunEnd ending = RunEnd::none;  // Known before the reports are written, and so before `finished`.
};

// That of a finished run if the folder has none. Throws an InputError if it is damaged.
RunRecord read_run(const std::filesystem::path& folder);
void write_run(const std::filesystem::path& folder, const RunRecord& run);

}  // namespace skew
