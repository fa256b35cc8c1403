// What guided campaigns have reached of a compiler, and what they have learnt. A
// campaign's folder, a merge and a history each hold one.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "oracle/reach.h"

namespace skew {

inline constexpr const char* coverage_name = "skew-coverage.json";

// What has come of the cases with some trait, such as an operator in a dtype.
struct Yield {
  uint64_t cases = 0;
  double gain = 0;  // Its share of the branches and rules that they were the first to reach.
};

// What a worker chooses its next cases by.
struct Advice {
  std::map<std::string, Yield> traits;
  std::vector<std::string> cases;  // That reached something new, the latest last.
};

// One case, as its worker saw it.
struct Lesson {
  std::string case_text;                 // Empty for what was reached beside the campaign's cases.
  std::map<std::string, double> traits;  // With the gain that each promised.
  Reach reach;
};

struct CompilerCoverage {
  Atlas atlas;
  Reach reach;
  Advice advice;
  uint64_t inherited = 0;  // The branches that the history had when the campaign began.
  double time = 0;         // Of its latest lesson.

  // Another version has other branches, so only the cases carry over to it.
  void learn(const Atlas& current, const std::vector<Lesson>& lessons);
  // Either order gives the same branches, and doing it again changes nothing.
  void absorb(const CompilerCoverage& other);
};

// By target, device and Python.
using Coverages = std::map<std::string, CompilerCoverage>;

// Empty if the folder has none. Throws an InputError if it is damaged.
Coverages read_coverages(const std::filesystem::path& folder);
void write_coverages(const std::filesystem::path& folder, const Coverages& coverages);
// Adds those of one folder to another's.
void absorb_coverages(const std::filesystem::path& from, const std::filesystem::path& into);

void to_json(Json& json, const Atlas& atlas);
void from_json(const Json& json, Atlas& atlas);
void to_json(Json& json, const Advice& advice);
void from_json(const Json& json, Advice& advice);
void to_json(Json& json, const Lesson& lesson);
void from_json(const Json& json, Lesson& lesson);

}  // namespace skew
