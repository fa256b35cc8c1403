// A confirmed failure, and its folder on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "graph/case/case.h"
#include "oracle/contract.h"
#include "oracle/oracle.h"
#include "oracle/origin.h"
#include "oracle/signature.h"
#include "reports/store/folder.h"

namespace skew {

// How a finding stands against earlier runs, in the order in which reports list them.
enum class Status : uint8_t { fresh, regressed, known, fixed };
inline constexpr auto status_names =
    names_of<Status>("status", "new", "regressed", "known", "fixed");

// The time at which a run began, in microseconds of Unix time. One that is cut short and resumed is
// still the same run.
using RunId = uint64_t;

// The verdict of each stage that was tried.
using Ablation = std::vector<std::pair<std::string, Verdict>>;

// What a finding that fits no case has in the place of case.yaml and original.yaml.
inline constexpr const char* reduced_script_name = "script.py";
inline constexpr const char* contract_name = "contract.yaml";
inline constexpr const char* original_script_name = "original.py";

// Another failure with a finding's cause.
struct FindingVariant {
  std::string id;
  std::string title;
  std::string signature;
  std::vector<std::string> needs;
  bool reduced = false;

  // Its case, in the finding's folder.
  std::string file() const { return "variant-" + id + ".yaml"; }
};

// A case of skew's own corpus.
struct CorpusEntry {
  std::string name;
  std::string link;        // To a report upstream, if there is one.
  bool is_near = false;    // That is on the same code, with another trigger or symptom.
  bool was_fixed = false;  // The case is expected to pass on the version at hand.

  std::string note() const;
};

// What finding.json holds.
struct Finding {
  std::string id;  // It follows from the target and the signature.
  Verdict kind = Verdict::value;
  Severity severity = Severity::high;
  std::string title;
  std::string target;
  std::vector<std::string> ops;  // Of the reduced case, a name for each node.
  uint64_t count = 1;
  uint64_t first_case = 1;
  std::string stage;
  std::string symptom;
  std::string signature;
  // What that text was made of. Until its case is checked again, one that was stored with another
  // version of the rules has none.
  std::optional<Signature> parts;
  int repeats = 0;  // In how many of `attempts` fresh processes it failed so.
  int attempts = 0;
  bool reduced = false;            // Whether the reduction ran to its end.
  std::vector<std::string> needs;  // The unusual ingredients that are left in its case.
  std::string cause;               // The first of its cures, where that tells it from other bugs.
  std::vector<FindingVariant> variants;
  CorpusEntry corpus;  // Without a name unless it is a bug of the corpus.

  std::string frame;
  std::string difference;  // What the contrasts are about.
  std::vector<Contrast> contrasts;
  Ablation ablation;
  Origin origin;               // A case has only cures.
  std::string prelude;         // The file that --prelude must name for it to show.
  size_t lines = 0;            // Of the reduced script, if it has one in place of a case.
  std::optional<size_t> node;  // Where the failure shows, in the reduced case.
  std::string replay;          // The command that shows it again, in its folder.
  std::map<std::string, std::string> checksums;  // Of its other files as skew wrote them, by name.

  uint64_t case_number = 0;  // The original case's, in its campaign.
  double first_time = 0;     // In Unix time.
  RunId run = 0;             // That first showed it; in a history, that last changed its status.
  RunId last_run = 0;
  Status status = Status::fresh;
  std::string note;  // Both from a known issue.
  std::string link;

  // How often and when it was seen, as opposed to what it is.
  void take_sightings_from(const Finding& other);
  void add_sightings_of(const Finding& other);

  void vouch_for(const Files& attachments);

  bool has_variant(std::string_view variant_id) const;
  // Whether this is its id, signature or cause, or the id or signature of one of its variants.
  bool answers_to(std::string_view name) const;
  // As a case for the same signature.
  bool is_better_than(const Finding& other) const;
  // No run has shown it: it stands for a case of the corpus that now passes.
  bool is_only_in_corpus() const { return !corpus.name.empty() && count == 0; }
  bool is_flaky() const { return repeats < attempts; }
  // Whether its signature will stay what it is.
  bool is_settled() const { return reduced || signature == symptom; }
  bool is_news() const { return status <= Status::regressed; }
  bool is_alarming(Severity fail_on) const { return is_news() && severity >= fail_on; }
};

// Fills in all that follows from the case and its outcome.
Finding describe_finding(const Case& test, const Outcome& outcome, const std::string& target,
                         const Contract& contract);

// For a script that fits no case.
Finding describe_finding(const Outcome& outcome, const Origin& origin, const std::string& target,
                         const Contract& contract);

void to_json(nlohmann::ordered_json& json, const Cure& cure);
void from_json(const nlohmann::ordered_json& json, Cure& cure);
void to_json(nlohmann::ordered_json& json, const Contrast& contrast);
void from_json(const nlohmann::ordered_json& json, Contrast& contrast);
void to_json(nlohmann::ordered_json& json, const Finding& finding);
void from_json(const nlohmann::ordered_json& json, Finding& finding);

// `attachments` are the other files of its folder. Without any, it only updates finding.json.
// Of each file that it replaces and that may have been edited, it keeps a copy.
void write_finding(const std::filesystem::path& folder, const Finding& finding,
                   Files attachments = {});

// Whether someone has changed one of the files that skew wrote. Such a case is not replaced merely
// because another is smaller.
bool is_edited(const std::filesystem::path& folder, const Finding& finding);

// If it holds anything that may not be skew's, it moves to superseded/, beside its parent.
void remove_finding(const std::filesystem::path& folder);

// Throws an InputError unless the folder has a sound finding.json.
Finding read_finding(const std::filesystem::path& folder);
// Those that skew wrote.
Files read_attachments(const std::filesystem::path& folder);

// The findings among the folders inside `parent`, by first case.
std::vector<Finding> read_findings(const std::filesystem::path& parent);

}  // namespace skew
