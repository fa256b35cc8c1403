#include "reports/store/run_record.h"

#include "base/files.h"
#include "base/json.h"

namespace skew {
namespace {

constexpr int run_format = 1;

}  // namespace

RunRecord read_run(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / "run.json";
  if (!is_there(path)) {
    return {};
  }
  try {
    const Json json = Json::parse(read_file(path));
    require_format(json, run_format);
    return {json.at("run"), json.at("command"), json.at("finished"),
            ending_names.parse(json.value("ending", ""))};
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not a run's record: {}", path.string(), error.what()));
  }
}

void write_run(const std::filesystem::path& folder, const RunRecord& run) {
  write_file(folder / "run.json", to_document({{"format", run_format},
                                               {"run", run.id},
                                               {"command", run.command},
                                               {"finished", run.finished},
                                               {"ending", ending_names[run.ending]}}));
}

}  // namespace skew
