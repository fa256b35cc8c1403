// The commands, each with the flags that it was given. Each returns its exit code, or throws.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fuzz/campaign/plan.h"
#include "oracle/signature.h"

namespace skew {

struct Subjects;

// `undecided`: what was asked was not checked. A finding and an error come before it.
enum class Exit : uint8_t {
  fine = 0,
  unexpected = 1,
  bad_input = 2,
  broken = 3,
  undecided = 4,
  // For `git bisect run`, which skips a build at the first and gives up at the second.
  untestable = 125,
  aborted = 128
};

// Of a campaign or a merge.
Exit exit_for(const Summary& summary);

Exit fuzz_command(const Plan& plan);

// What is not given is taken from the campaigns.
struct MergeFlags {
  std::vector<std::string> folders;
  std::filesystem::path out;
  std::string history;
  std::optional<Severity> fail_on;
};
Exit merge_command(const MergeFlags& flags);
Exit report_command(const std::filesystem::path& folder);

// `python` may be empty, for the default one.
Exit doctor_command(const std::string& python);

struct ReplayFlags {
  std::vector<std::string> paths;
  bool json = false;
  std::string junit;
  std::optional<size_t> jobs;
  size_t cores = 1;
  bool is_for_git_bisect = false;
};
Exit replay_command(const Subjects& subjects, const ReplayFlags& flags, Severity fail_on);

Exit reduce_command(const Subjects& subjects, const std::filesystem::path& path,
                    const std::filesystem::path& folder, std::optional<double> seconds);

Exit import_command(const Subjects& subjects, const std::filesystem::path& script,
                    const std::filesystem::path& out);

Exit bisect_command(const Subjects& subjects, const std::filesystem::path& path, bool json);

// Findings or cases. `name` is for a single one, and may be empty.
Exit add_to_corpus_command(const Subjects& subjects, const std::vector<std::string>& paths,
                           const std::filesystem::path& corpus, const std::string& name);

// Writes the cases that the campaign would start with.
Exit gen_command(const Campaign& campaign);

// `scripts` is one of libFuzzer's files, or a folder of them.
Exit gen_from_command(const Selection& selection, const std::filesystem::path& scripts,
                      const std::filesystem::path& folder);

// libFuzzer's corpus, or the campaign that holds it.
Exit minimize_command(const std::filesystem::path& path);

enum class Notation : uint8_t { yaml, python, pytest, cpp, dot, passes };
inline constexpr auto notation_names =
    names_of<Notation>("notation", "yaml", "python", "pytest", "cpp", "dot", "passes");
Exit show_command(const Selection& selection, const std::filesystem::path& path, Notation notation);

enum class Topic : uint8_t { ops, faults, profiles, targets };
inline constexpr auto topic_names = names_of<Topic>("list", "ops", "faults", "profiles", "targets");
Exit list_command(Topic topic, const std::vector<std::string>& own_targets);
Exit profile_command(const std::string& name);

}  // namespace skew
