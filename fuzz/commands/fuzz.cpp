// `skew fuzz` and `skew gen`, the commands that generate cases.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "base/files.h"
#include "base/process/child.h"
#include "base/process/interrupts.h"
#include "fuzz/campaign/case_source.h"
#include "fuzz/commands/commands.h"
#include "graph/yaml/case_file.h"
#include "reports/render/campaign_reports.h"
#include "reports/store/unchecked.h"

namespace skew {

Exit exit_for(const Summary& summary) {
  if (summary.is_alarming()) {
    return Exit::unexpected;
  }
  return unchecked_in(summary).empty() ? Exit::fine : Exit::undecided;
}

Exit fuzz_command(const Plan& plan) {
  const Campaign& common = plan.common;
  const auto has_profile = [](const Part& part) { return part.profile != "default"; };
  if (common.engine == Engine::libfuzzer &&
      (!common.operators.empty() || std::ranges::any_of(plan.parts, has_profile))) {
    throw InputError("--engine libfuzzer takes no --profile or --op: its corpus decides the mix");
  }
  for (const Part& part : plan.parts) {
    if (const Selection& selection = part.subject.selection;
        common.engine == Engine::coverage && !selection.descriptor().take_reach) {
      throw InputError(formatted(
          "--engine coverage follows PyTorch's compiler, which {} does not use{}", selection.target,
          selection.descriptor().is_instrumented ? "; try --engine libfuzzer" : ""));
    }
  }
  catch_interrupts();
  StatusLine status;
  if (common.shard.count > 1 && !common.seed) {
    status.say("Warning: shards belong together only if they have the same --seed");
  }
  const Conclusion conclusion = run_plan(plan, status);
  std::cout << to_text(conclusion.summary, conclusion.folder);
  return exit_for(conclusion.summary);
}

// The lanes learn as they would in a campaign without a finding.
Exit gen_command(const Campaign& campaign) {
  const uint64_t count = campaign.cases.value_or(10);
  const std::filesystem::path& folder = campaign.folder;
  CaseSource source(campaign.subject.selection, campaign.profile, campaign.corpus,
                    campaign.operators);
  const auto file_for = [&](uint64_t number) {
    return OwnFile{folder / formatted("case-{:06}.yaml", number), "skew gen"};
  };
  for (const std::filesystem::path& there : entries_of(folder)) {
    const std::string name = there.filename();
    const uint64_t number = std::strtoull(&name[name.find('-') + 1], nullptr, 10);
    if (number < count) {
      file_for(number).claim();
    }
  }
  make_output_folder(folder);

  uint64_t written = 0;
  for (uint64_t next = 0; written < count; ++next) {
    Child child([&](Channel& parent) {
      for (uint64_t number = next; number - next < count - written; ++number) {
        const Generated generated = source.draw(campaign.seed.value_or(0), number);
        source.lane_of(number).learn(generated.encounters, {}, false);
        parent.send(Json::array({to_yaml(generated.test), generated.encounters}));
      }
    });
    while (const std::optional<Json> drawn =
               child.channel().receive(campaign.subject.selection.timeout())) {
      source.lane_of(next).learn(drawn->at(1).get<std::vector<Steering::Encounter>>(), {}, false);
      file_for(next++).write_with(drawn->at(0), {});
      ++written;
    }
    if (written < count) {
      std::cerr << formatted(
          "skew: LibTorch crashed or hung while case {} was generated; it is left out\n", next);
    }
  }
  std::cout << formatted("Wrote {} to {}\n", counted(written, "case"), folder.string());
  return Exit::fine;
}

}  // namespace skew
