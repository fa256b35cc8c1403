// A campaign on one target: workers check generated cases, and each failure is investigated and
// filed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "fuzz/campaign/lanes.h"
#include "fuzz/triage/subject.h"
#include "reports/render/terminal.h"
#include "reports/store/summary.h"

namespace skew {

// Where cases come from: the seed alone, or the coverage of the built-in compiler or of PyTorch's.
enum class Engine : uint8_t { random, libfuzzer, coverage };
inline constexpr auto engine_names = names_of<Engine>("engine", "random", "libfuzzer", "coverage");

struct Campaign {
  Subject subject;
  std::optional<uint64_t> seed;   // If there is none, the folder's, or else a random one.
  std::optional<uint64_t> cases;  // Over all shards and resumptions.
  std::optional<double> seconds;  // Of this run.
  size_t jobs = 1;
  Shard shard;
  std::filesystem::path folder;
  std::optional<uint64_t> most_findings;  // New and regressed ones.
  Engine engine = Engine::random;
  std::string profile = "default";     // A name or a path.
  std::vector<std::string> operators;  // Every case has them all.
  // Cases to start from. Under libFuzzer its own inputs; if empty, `corpus` in the folder.
  std::filesystem::path corpus;
  uint64_t most_memory = uint64_t{8} << 30U;  // A worker that holds more is replaced.
  uint64_t most_disk = uint64_t{10} << 30U;   // The campaign ends when its folder holds more.
  Policy policy;
  RunId run = 1;

  bool has_budget() const { return cases || seconds || most_findings; }
};

// Runs until a limit is reached or the user interrupts. A folder that holds a campaign is resumed.
// The caller holds the folder's lock.
Summary run_campaign(const Campaign& campaign, StatusLine& status);

// Whether `--cases` and `--max-findings` leave it anything to do.
bool has_work_left(const Campaign& campaign, const Summary& summary);

}  // namespace skew
