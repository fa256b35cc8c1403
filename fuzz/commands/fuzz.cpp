// `skew fuzz` and `skew gen`, the commands that generate cases.
#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>

#include "fuzz/campaign/case_source.h"
#include "fuzz/commands/commands.h"
#include "fuzz/process/child.h"
#include "fuzz/process/interrupts.h"
#include "graph/support/files.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

std::filesystem::path new_campaign_folder() {
  const std::filesystem::path parent = "skew-out";
  make_output_folder(parent);
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
  std::filesystem::path folder = parent / stamp.data();
  for (int copy = 2; !std::filesystem::create_directory(folder); ++copy) {
    folder = parent / formatted("{}-{}", stamp.data(), copy);
  }
  return folder;
}

}  // namespace

Exit fuzz_command(Campaign campaign, Severity fail_on) {
  if (campaign.engine == Engine::libfuzzer && campaign.profile != "default") {
    throw InputError("--engine libfuzzer takes no --profile: its corpus decides the mix");
  }
  load_profile(campaign.profile);  // Before a folder is made for nothing.
  if (campaign.folder.empty()) {
    campaign.folder = new_campaign_folder();
    // Such runs share one corpus. Through the link, a resumed run finds it again.
    if (campaign.engine == Engine::libfuzzer && campaign.corpus.empty()) {
      make_output_folder(campaign.folder.parent_path() / "corpus");
      std::filesystem::create_directory_symlink("../corpus", campaign.folder / "corpus");
    }
  }
  catch_interrupts();
  StatusLine status;
  const Summary summary = run_campaign(campaign, status);
  std::cout << to_text(summary, campaign.folder);
  const auto counts = [&](const Finding& finding) { return finding.severity >= fail_on; };
  return std::ranges::any_of(summary.findings, counts) ? Exit::unexpected : Exit::fine;
}

// The lanes learn as they would in a campaign without a finding.
Exit gen_command(const Campaign& campaign) {
  const uint64_t count = campaign.cases.value_or(10);
  const std::filesystem::path& folder = campaign.folder;
  CaseSource source(campaign.subject.selection, campaign.profile, campaign.corpus);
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
      write_file(folder / formatted("case-{:06}.yaml", next++), drawn->at(0).get<std::string>());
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
