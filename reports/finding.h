// A confirmed failure, and its folder on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "graph/case/case.h"
#include "oracle/oracle.h"
#include "oracle/signature.h"

namespace skew {

// What finding.json holds.
struct Finding {
  std::string id;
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
  int repeats = 0;  // In how many of `attempts` fresh processes the original case failed so.
  int attempts = 0;
  bool reduced = false;  // Whether the reduction ran to its end.
};

// Fills in all that follows from the case and its outcome.
Finding describe_finding(const Case& test, const Outcome& outcome, const std::string& target,
                         bool strict);

void to_json(nlohmann::ordered_json& json, const Finding& finding);
void from_json(const nlohmann::ordered_json& json, Finding& finding);

// The other files of its folder, by name.
using Attachments = std::map<std::string, std::string>;

// finding.json comes last, so a folder that has one is whole.
void write_finding(const std::filesystem::path& folder, const Finding& finding,
                   const Attachments& attachments = {});

// The whole findings among the folders inside `parent`, by first case.
std::vector<Finding> read_findings(const std::filesystem::path& parent);

}  // namespace skew
