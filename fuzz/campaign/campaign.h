// A campaign: workers check generated cases, and each failure is investigated and filed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "fuzz/campaign/lanes.h"
#include "fuzz/triage/subject.h"
#include "reports/summary.h"
#include "reports/terminal.h"

namespace skew {

// Where cases come from: the seed alone, or mutations of those that reached new code.
enum class Engine : uint8_t { random, libfuzzer };
inline constexpr auto engine_names = names_of<Engine>("engine", "random", "libfuzzer");

struct Campaign {
  Subject subject;
  std::optional<uint64_t>
      seed;  // That of the folder's campaign if there is none, or else a random one.
  std::optional<uint64_t> cases;  // Over all shards and resumptions.
  std::optional<double> seconds;  // Of this run.
  size_t jobs = 1;
  Shard shard;
  std::filesystem::path folder;
  std::optional<uint64_t> most_findings;  // Over all resumptions.
  Engine engine = Engine::random;
  std::string profile = "default";  // A name or a path.
  // Cases to start from. Under libFuzzer its own inputs; if empty, `corpus` in the folder.
  std::filesystem::path corpus;
};

// Runs until a limit is reached or the user interrupts. A folder that holds a campaign is resumed.
Summary run_campaign(const Campaign& campaign, StatusLine& status);

}  // namespace skew
