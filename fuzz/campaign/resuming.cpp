#include "fuzz/campaign/resuming.h"

#include "base/algorithm.h"
#include "graph/case/options.h"
#include "reports/store/folder.h"

namespace skew {

Settings settings_of(const Campaign& campaign, const CaseSource& source) {
  const Selection& selection = campaign.subject.selection;
  return {{"target", selection.target},
          {"engine",
           campaign.engine == Engine::random ? "" : std::string(engine_names[campaign.engine])},
          {"profile", source.profile_label()},
          {"corpus", source.corpus_label()},
          {"device", selection.device},
          {"backend", selection.backend},
          {"fault", join(selection.faults, ",")},
          {"option",
           join(selection.options, " --option ",
                [](const auto& option) { return option_assignment(option.first, option.second); })},
          {"prelude", selection.prelude.file_name},
          {"contract", selection.contract_file.file_name},
          {"op", join(campaign.operators, " --op ")},
          {"baseline", campaign.subject.baseline_name},
          {"shard", formatted("{}/{}", campaign.shard.index, campaign.shard.count)}};
}

void check_resumable(const Campaign& campaign, const CaseSource& source, const Summary& stored) {
  const auto differs = [&](const std::string& flag, const std::string& was) {
    return FolderTaken(
        formatted("{} holds a campaign {}; give the same to resume it, or another --out",
                  campaign.folder.string(),
                  was.empty() ? "without --" + flag : formatted("with --{} {}", flag, was)));
  };
  if (campaign.seed && *campaign.seed != stored.seed) {
    throw differs("seed", std::to_string(stored.seed));
  }
  for (const auto& [flag, value] : settings_of(campaign, source)) {
    const auto found = stored.settings.find(flag);
    if (const std::string was = found == stored.settings.end() ? "" : found->second; was != value) {
      throw differs(flag, was);
    }
  }
  if (stored.lanes.size() != lane_count || stored.steering.size() != lane_count) {
    throw InputError(
        formatted("{}: its summary has {} lanes, not {}", campaign.folder.string(),
                  stored.lanes.size() == lane_count ? stored.steering.size() : stored.lanes.size(),
                  lane_count));
  }
}

}  // namespace skew
