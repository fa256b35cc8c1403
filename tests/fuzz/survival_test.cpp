// A campaign under kills, interrupts and a full disk.
#include <csignal>
#include <fstream>
#include <random>
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "base/algorithm.h"
#include "base/process/scratch_folder.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"
#include "tests/support/program.h"

namespace skew::tests {
namespace {

using namespace std::chrono_literals;

std::string campaign_with(std::string_view flags) {
  return formatted(
      "fuzz --seed 5 --jobs 2 --fault fft-contiguous-strides --fault remainder-sign "
      "--fault lost-write-back {}",
      flags);
}

void add_descendants(pid_t process, std::vector<pid_t>& found) {
  std::ifstream children(formatted("/proc/{0}/task/{0}/children", process));
  for (pid_t child = 0; children >> child;) {
    found.push_back(child);
    add_descendants(child, found);
  }
}

bool is_running(pid_t process) {
  std::string state;
  std::ifstream(formatted("/proc/{}/stat", process)) >> state >> state >> state;
  return !state.empty() && state != "Z";
}

template <typename Condition>
bool eventually(const Condition& holds) {
  for (int tries = 0; tries < 6000 && !holds(); ++tries) {
    std::this_thread::sleep_for(10ms);
  }
  return holds();
}

class Survival : public Program {
 protected:
  pid_t start(const std::string& arguments) const {
    const std::string script =
        formatted("cd {} && exec {} {} >>log 2>&1", shell_word((scratch_ / "").string()),
                  shell_word(program_path()), arguments);
    const pid_t parent = fork();
    if (parent == 0) {
      execl("/bin/sh", "sh", "-c", script.c_str(), nullptr);
      _exit(127);
    }
    return parent;
  }

  // Waits until it has some.
  static std::vector<pid_t> workers_of(pid_t parent) {
    std::vector<pid_t> workers;
    EXPECT_TRUE(eventually([&] {
      add_descendants(parent, workers);
      return !workers.empty();
    }));
    return workers;
  }

  // Each must be whole.
  std::vector<std::string> ids_in(const std::string& folder) const {
    return mapped(entries_of(scratch_ / folder / "findings"),
                  [](const std::filesystem::path& path) {
                    const Finding finding = read_finding(path);
                    EXPECT_EQ(operator_names(load_case(path / "case.yaml").graph), finding.ops);
                    EXPECT_EQ(read_attachments(path).size(), 4 + finding.variants.size()) << path;
                    return finding.id;
                  });
  }
};

TEST_F(Survival, TwentyKillsAtRandomMomentsLoseAndDamageNothing) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same moments each time.
  std::vector<std::string> found;
  for (int round = 0; round < 10; ++round) {
    const pid_t parent = start(campaign_with("--out out"));
    const auto wait_a_moment = [&] {
      workers_of(parent);
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 500));
      return workers_of(parent);
    };
    std::vector<pid_t> workers = wait_a_moment();
    if (!workers.empty()) {
      kill(workers[random() % workers.size()], SIGKILL);
    }
    workers = wait_a_moment();
    kill(parent, SIGKILL);
    waitpid(parent, nullptr, 0);
    EXPECT_TRUE(eventually([&] { return std::ranges::none_of(workers, is_running); }));
    const std::vector<std::string> now = ids_in("out");
    EXPECT_THAT(now, testing::IsSupersetOf(found));
    found = now;
  }
  // Far enough for each lane to come to the same case, whichever job was ahead, and for the cases
  // that were under investigation, which may lie far beyond the last that the summary counts.
  const Json killed = json_at("out/summary.json");
  auto furthest = std::ranges::max(killed["lanes"].get<std::vector<uint64_t>>());
  for (const std::filesystem::path& held : entries_of(scratch_ / "out/unreduced")) {
    const std::string name = held.stem();
    furthest = std::max<uint64_t>(furthest, std::stoull(name.substr(name.find('-') + 1)) / 256);
  }
  const std::string limit =
      formatted("--cases {} --out ", 256 * std::max<uint64_t>(furthest + 1, 5));
  EXPECT_EQ(shell("skew " + campaign_with(limit + "out")).code, 1) << "what it found is still new";
  shell("skew " + campaign_with(limit + "calm"));
  EXPECT_GE(ids_in("calm").size(), 3);
  EXPECT_EQ(ids_in("out"), ids_in("calm"));
  EXPECT_EQ(findings_in("out", {"count", "reduced"}), findings_in("calm", {"count", "reduced"}));
  for (const char* key : {"cases", "operators", "unconfirmed", "reference_crashes"}) {
    EXPECT_EQ(json_at("out/summary.json")[key], json_at("calm/summary.json")[key]) << key;
  }
  EXPECT_EQ(shell("find out -name '*.tmp' -o -name unreduced").out, "");
}

TEST_F(Survival, AHeldCaseIsKeptUntilItIsCountedWithOrWithoutAnInvestigation) {
  shell("skew fuzz --seed 1 --cases 10 --out out");
  shell("mkdir out/unreduced; touch out/unreduced/case-15.yaml out/unreduced/case-25.yaml");
  EXPECT_EQ(shell("skew fuzz --seed 1 --cases 20 --out out").code, 0);
  EXPECT_EQ(shell("ls out/unreduced").out, "case-25.yaml\n");
}

TEST_F(Survival, TheSameCommandResumesWhatWasInterruptedAndNotWhatFinished) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const pid_t parent = start("fuzz --jobs 1 --cases 3000 --seed 1");
    workers_of(parent);
    kill(parent, signal);
    waitpid(parent, nullptr, 0);
  }
  EXPECT_EQ(shell("skew fuzz --jobs 1 --cases 3000 --seed 1").code, 0);
  const std::vector<std::filesystem::path> folders = entries_of(scratch_ / "skew-out");
  ASSERT_EQ(folders.size(), 1);
  EXPECT_EQ(json_at(folders[0] / "summary.json")["cases"], 3000);
  shell("skew fuzz --cases 1; skew fuzz --cases 1");
  EXPECT_EQ(entries_of(scratch_ / "skew-out").size(), 3);
}

// A limit on the size of files fails writes just as a full disk does.
TEST_F(Survival, AFullDiskEndsTheRunAndLosesNothing) {
  shell("skew " + campaign_with("--cases 30 --out out"));
  const std::vector<std::string> before = ids_in("out");
  ASSERT_FALSE(before.empty());
  for (const int blocks : {1, 40}) {
    const auto full = shell(formatted("trap '' XFSZ; ulimit -f {}; skew {}", blocks,
                                      campaign_with("--cases 600 --out out")));
    EXPECT_EQ(full.code, 3);
    EXPECT_THAT(full.errors, HasSubstr("cannot write"));
    EXPECT_THAT(ids_in("out"), testing::IsSupersetOf(before));
  }
  shell("for out in out calm; do skew " + campaign_with("--cases 600 --out $out; done"));
  EXPECT_EQ(findings_in("out", {"count"}), findings_in("calm", {"count"}));
}

TEST_F(Survival, TheScratchFolderOfAKilledProcessGoesWithTheNextOne) {
  const ScratchFolder in_use(scratch_ / "tmp");
  const pid_t doomed = fork();
  if (doomed == 0) {
    const ScratchFolder abandoned(scratch_ / "tmp");
    std::raise(SIGKILL);
  }
  waitpid(doomed, nullptr, 0);
  ASSERT_EQ(entries_of(scratch_ / "tmp").size(), 2);
  const ScratchFolder next(scratch_ / "tmp");
  EXPECT_THAT(entries_of(scratch_ / "tmp"),
              testing::UnorderedElementsAre(in_use.path(), next.path()));
}

}  // namespace
}  // namespace skew::tests
