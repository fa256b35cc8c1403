#include "reports/finding.h"

#include <algorithm>

#include "graph/support/files.h"
#include "reports/json.h"

namespace skew {
namespace {

constexpr int finding_format = 1;

}  // namespace

Finding describe_finding(const Case& test, const Outcome& outcome, const std::string& target,
                         bool strict) {
  const std::string signature = signature_of(outcome, test);
  return {.id = formatted("{}-{:010x}", verdict_names[outcome.verdict],
                          stable_hash(target + signature) >> 24U),
          .kind = outcome.verdict,
          .severity = severity_of(outcome.verdict, strict),
          .title = title_of(outcome, test),
          .target = target,
          .ops = operator_names(test.graph),
          .stage = outcome.stage,
          .symptom = symptom_of(outcome),
          .signature = signature};
}

void to_json(Json& json, const Finding& finding) {
  json = {{"format", finding_format},
          {"id", finding.id},
          {"kind", verdict_names[finding.kind]},
          {"severity", severity_names[finding.severity]},
          {"title", finding.title},
          {"target", finding.target},
          {"nodes", finding.ops.size()},
          {"ops", finding.ops},
          {"count", finding.count},
          {"first_case", finding.first_case},
          {"stage", finding.stage},
          {"symptom", finding.symptom},
          {"signature", finding.signature},
          {"repeats", finding.repeats},
          {"attempts", finding.attempts},
          {"reduced", finding.reduced}};
}

void from_json(const Json& json, Finding& finding) {
  if (json.at("format") != finding_format) {
    throw InputError(
        formatted("this skew reads format {}, not {}", finding_format, json.at("format").dump()));
  }
  finding = {.id = json.at("id"),
             .kind = verdict_names.parse(json.at("kind").get<std::string>()),
             .severity = severity_names.parse(json.at("severity").get<std::string>()),
             .title = json.at("title"),
             .target = json.at("target"),
             .ops = json.at("ops"),
             .count = json.at("count"),
             .first_case = json.at("first_case"),
             .stage = json.at("stage"),
             .symptom = json.at("symptom"),
             .signature = json.at("signature"),
             .repeats = json.at("repeats"),
             .attempts = json.at("attempts"),
             .reduced = json.at("reduced")};
}

void write_finding(const std::filesystem::path& folder, const Finding& finding,
                   const Attachments& attachments) {
  std::filesystem::create_directories(folder);
  for (const auto& [name, content] : attachments) {
    write_file(folder / name, content);
  }
  write_file(folder / "finding.json", to_document(finding));
}

std::vector<Finding> read_findings(const std::filesystem::path& parent) {
  std::vector<Finding> findings;
  std::error_code missing;
  for (const auto& entry : std::filesystem::directory_iterator(parent, missing)) {
    const std::filesystem::path path = entry.path() / "finding.json";
    try {
      if (std::filesystem::exists(path, missing)) {
        findings.push_back(Json::parse(read_file(path)).get<Finding>());
        findings.back().id = entry.path().filename().string();
      }
    } catch (const std::exception& error) {
      throw InputError(formatted("{}: not a finding: {}", path.string(), error.what()));
    }
  }
  std::ranges::sort(findings, {}, [](const Finding& finding) {
    return std::tie(finding.first_case, finding.id);
  });
  return findings;
}

}  // namespace skew
