#include "reports/store/coverage.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/own_file.h"
#include "reports/store/timeline.h"

namespace skew {
namespace {

constexpr int coverage_format = 1;

// The first cases reach much only because they are the first, so the latest stay.
void keep_case(std::vector<std::string>& cases, const std::string& text) {
  constexpr size_t most_cases = 1000;
  if (!contains(cases, text)) {
    cases.push_back(text);
  }
  if (cases.size() > most_cases) {
    erase_at(cases, 0);
  }
}

void add_rules(RuleNames& rules, const RuleNames& more) {
  for (const auto& [kind, names] : more) {
    rules[kind].insert(names.begin(), names.end());
  }
}

Json json_of(const CompilerCoverage& coverage) {
  return {{"time", coverage.time},
          {"reached", coverage.reach.branch_count()},
          {"inherited", coverage.inherited},
          {"all", coverage.atlas},
          {"branches", coverage.reach.branches},
          {"rules", coverage.reach.rules},
          {"advice", coverage.advice}};
}

}  // namespace

void to_json(Json& json, const Atlas& atlas) {
  json = {{"version", atlas.version}, {"branches", atlas.branch_counts}, {"rules", atlas.rules}};
}

void from_json(const Json& json, Atlas& atlas) {
  atlas = {json.at("version"), json.at("branches"), json.at("rules")};
}

// As rows, since an object that keeps its order takes a search for each key.
void to_json(Json& json, const Advice& advice) {
  const auto row = [](const auto& trait) {
    return Json::array({trait.first, trait.second.cases, trait.second.gain});
  };
  json = {{"traits", mapped(advice.traits, row)}, {"cases", advice.cases}};
}

void from_json(const Json& json, Advice& advice) {
  advice = {.cases = json.at("cases")};
  for (const Json& row : json.at("traits")) {
    advice.traits[row.at(0)] = {row.at(1), row.at(2)};
  }
}

void to_json(Json& json, const Lesson& lesson) {
  json = Json::array({lesson.case_text, lesson.traits, lesson.reach.branches, lesson.reach.rules});
}

void from_json(const Json& json, Lesson& lesson) {
  lesson = {json.at(0), json.at(1), {json.at(2), json.at(3)}};
}

void CompilerCoverage::learn(const Atlas& current, const std::vector<Lesson>& lessons) {
  if (atlas.version != current.version) {
    *this = {.atlas = current, .advice = {.cases = std::move(advice.cases)}};
  }
  add_rules(atlas.rules, current.rules);  // Some are registered only when they are needed.
  for (const Lesson& lesson : lessons) {
    const auto gain = static_cast<double>(reach.add(lesson.reach));
    double promised = 0;
    for (const auto& [trait, promise] : lesson.traits) {
      promised += promise;
    }
    for (const auto& [trait, promise] : lesson.traits) {
      Yield& yield = advice.traits[trait];
      ++yield.cases;
      yield.gain += gain * promise / promised;
    }
    if (gain > 0 && !lesson.case_text.empty()) {
      keep_case(advice.cases, lesson.case_text);
    }
  }
  time = unix_time();
}

void CompilerCoverage::absorb(const CompilerCoverage& other) {
  if (other.time > time && other.atlas.version != atlas.version) {
    const CompilerCoverage older = std::exchange(*this, other);
    advice.cases = older.advice.cases;
  } else if (other.atlas.version == atlas.version) {
    reach.add(other.reach);
    add_rules(atlas.rules, other.atlas.rules);
    for (const auto& [trait, yield] : other.advice.traits) {
      Yield& own = advice.traits[trait];
      own = {std::max(own.cases, yield.cases), std::max(own.gain, yield.gain)};
    }
    inherited = std::min(inherited, other.inherited);
    time = std::max(time, other.time);
  }
  for (const std::string& text : other.advice.cases) {
    keep_case(advice.cases, text);
  }
}

Coverages read_coverages(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / coverage_name;
  Coverages coverages;
  if (!is_there(path)) {
    return coverages;
  }
  const std::string text = read_file(path, size_t{1} << 30U);
  try {
    const Json json = Json::parse(text);
    require_format(json, coverage_format);
    for (const auto& [name, entry] : json.at("compilers").items()) {
      coverages[name] = {entry.at("all"),
                         {entry.at("branches"), entry.at("rules")},
                         entry.at("advice"),
                         entry.at("inherited"),
                         entry.at("time")};
    }
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not skew's coverage: {}", path.string(), error.what()));
  }
  return coverages;
}

void write_coverages(const std::filesystem::path& folder, const Coverages& coverages) {
  Json compilers = Json::object();
  for (const auto& [name, coverage] : coverages) {
    compilers[name] = json_of(coverage);
  }
  write_file(folder / coverage_name,
             to_line({{"format", coverage_format}, {"compilers", std::move(compilers)}}));
}

void absorb_coverages(const std::filesystem::path& from, const std::filesystem::path& into) {
  const Coverages more = read_coverages(from);
  if (more.empty()) {
    return;
  }
  Coverages all = read_coverages(into);
  for (const auto& [name, coverage] : more) {
    all[name].absorb(coverage);
  }
  write_coverages(into, all);
}

}  // namespace skew
