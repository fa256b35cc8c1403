#include "reports/store/finding.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/files.h"
#include "base/json.h"
#include "oracle/failing_node.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr int finding_format = 1;

// The keys that map straight to members, for both directions.
template <typename AnyFinding, typename Visit>
void for_each_field(AnyFinding& finding, const Visit& visit) {
  visit("title", finding.title);
  visit("target", finding.target);
  visit("ops", finding.ops);
  visit("count", finding.count);
  visit("first_case", finding.first_case);
  visit("note", finding.note);
  visit("link", finding.link);
  visit("stage", finding.stage);
  visit("frame", finding.frame);
  visit("symptom", finding.symptom);
  visit("signature", finding.signature);
  visit("repeats", finding.repeats);
  visit("attempts", finding.attempts);
  visit("reduced", finding.reduced);
  visit("needs", finding.needs);
  visit("cause", finding.cause);
  visit("variants", finding.variants);
  visit("corpus", finding.corpus);
  visit("difference", finding.difference);
  visit("contrasts", finding.contrasts);
  visit("source", finding.origin.place.source);
  visit("module", finding.origin.place.module);
  visit("operator", finding.origin.op);
  visit("direction", finding.origin.direction);
  visit("cures", finding.origin.cures);
  visit("prelude", finding.prelude);
  visit("lines", finding.lines);
  visit("replay", finding.replay);
  visit("checksums", finding.checksums);
  visit("case_number", finding.case_number);
  visit("first_time", finding.first_time);
  visit("run", finding.run);
  visit("last_run", finding.last_run);
}

std::string id_of(Verdict kind, const std::string& target, const std::string& signature) {
  return formatted("{}-{:010x}", verdict_names[kind], stable_hash(target + signature) >> 24U);
}

bool is_plain_name(const std::string& name) {
  return !name.empty() && !name.starts_with('.') && !contains(name, '/');
}

void require_plain_name(const std::string& name) {
  if (!is_plain_name(name)) {
    throw InputError(formatted("{} cannot be a folder's name", in_quotes(name)));
  }
}

bool is_as_written(const fs::path& file, const Finding& finding) {
  const auto found = finding.checksums.find(file.filename());
  return found != finding.checksums.end() && has_checksum(file, found->second);
}

Files copies_to_keep(const fs::path& folder, const Files& replacements) {
  const Finding old = is_there(folder / "finding.json") ? read_finding(folder) : Finding();
  Files copies;
  for (const auto& [name, text] : replacements) {
    const fs::path file = folder / name;
    if (std::error_code ignored;
        fs::exists(file, ignored) && !is_as_written(file, old) && read_file(file) != text) {
      copies[spare_name_for(file).filename()] = read_file(file);
    }
  }
  return copies;
}

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage): the JSON library finds them by their arguments'
// namespace.
void to_json(Json& json, const FindingVariant& variant) {
  json = {{"id", variant.id},       {"title", variant.title},     {"signature", variant.signature},
          {"needs", variant.needs}, {"reduced", variant.reduced}, {"file", variant.file()}};
}

void from_json(const Json& json, FindingVariant& variant) {
  variant = {json.at("id"), json.at("title"), json.at("signature"), json.at("needs"),
             json.at("reduced")};
  require_plain_name(variant.id);
}

void to_json(Json& json, const CorpusEntry& entry) {
  json = entry.name.empty() ? Json()
                            : Json{{"case", entry.name},
                                   {"link", entry.link},
                                   {"near", entry.is_near},
                                   {"was_fixed", entry.was_fixed}};
}

void from_json(const Json& json, CorpusEntry& entry) {
  entry = json.is_null() ? CorpusEntry()
                         : CorpusEntry{json.at("case"), json.at("link"), json.at("near"),
                                       json.at("was_fixed")};
}
// NOLINTEND(misc-use-internal-linkage)

std::string CorpusEntry::note() const {
  return name.empty() ? ""
                      : formatted("In skew's corpus as {}{}", name,
                                  is_near ? "; a report on the same code:" : "");
}

bool Finding::is_better_than(const Finding& other) const {
  const auto weight = [](const Finding& one) {
    return std::tuple(!one.reduced, one.needs.size(), one.ops.size());
  };
  return weight(*this) < weight(other);
}

bool Finding::has_variant(std::string_view variant_id) const {
  return std::ranges::find(variants, variant_id, &FindingVariant::id) != variants.end();
}

bool Finding::answers_to(std::string_view name) const {
  const auto is_named = [&](const auto& one) {
    return name == one.id || name == trimmed(one.signature);
  };
  const auto is_variant_named = [&](const FindingVariant& variant) {
    return variant.reduced && is_named(variant);
  };
  return is_named(*this) || name == cause || std::ranges::any_of(variants, is_variant_named);
}

void Finding::vouch_for(const Files& attachments) {
  for (const auto& [name, text] : attachments) {
    checksums[name] = checksum_of(text);
  }
}

void Finding::take_sightings_from(const Finding& other) {
  std::tie(count, first_case, first_time, run, last_run, status) = std::tie(
      other.count, other.first_case, other.first_time, other.run, other.last_run, other.status);
}

void Finding::add_sightings_of(const Finding& other) {
  count += other.count;
  first_case = std::min(first_case, other.first_case);
  first_time = std::min(first_time, other.first_time);
  run = std::min(run, other.run);
  last_run = std::max(last_run, other.last_run);
}

Finding describe_finding(const Case& test, const Outcome& outcome, const std::string& target,
                         const Contract& contract) {
  const Signature parts = signature_of(outcome, test);
  const std::string signature = parts.text();
  return {.id = id_of(outcome.verdict, target, signature),
          .kind = outcome.verdict,
          .severity = contract.severity_of(outcome.verdict),
          .title = title_of(outcome, test),
          .target = target,
          .ops = operator_names(test.graph),
          .stage = outcome.stage,
          .symptom = symptom_of(outcome),
          .signature = signature,
          .parts = parts,
          .frame = outcome.frame,
          .difference = formatted("In call {} of {}: {}", outcome.call + 1, test.calls.size(),
                                  first_line(outcome.detail)),
          .contrasts = outcome.contrasts,
          .node = failing_node(test.graph, outcome)};
}

Finding describe_finding(const Outcome& outcome, const Origin& origin, const std::string& target,
                         const Contract& contract) {
  const std::string symptom = symptom_of(outcome);
  const std::string signature =
      symptom_is_signature(outcome) ? symptom : formatted("{} | {}", symptom, origin.place.source);
  const std::string message = normalised_message(outcome.cause);
  return {.id = id_of(outcome.verdict, target, signature),
          .kind = outcome.verdict,
          .severity = contract.severity_of(outcome.verdict),
          .title = one_line(formatted("{} in {}{}{}", verdict_names[outcome.verdict],
                                      origin.place.source, message.empty() ? "" : ": ", message)),
          .target = target,
          .stage = outcome.stage,
          .symptom = symptom,
          .signature = signature,
          .frame = outcome.frame,
          .difference = formatted("In call {}: {}", outcome.call + 1, first_line(outcome.detail)),
          .contrasts = outcome.contrasts,
          .origin = origin};
}

void to_json(Json& json, const Cure& cure) {
  json = {{"kind", cure.kind}, {"names", cure.names}};
}

void from_json(const Json& json, Cure& cure) {
  cure = {json.at("kind"), json.at("names")};
}

void to_json(Json& json, const Contrast& contrast) {
  json = {{"what", contrast.what},
          {"eager", contrast.eager},
          {"compiled", contrast.compiled},
          {"float64", contrast.precise}};
}

void from_json(const Json& json, Contrast& contrast) {
  contrast = {json.at("what"), json.at("eager"), json.at("compiled"), json.at("float64")};
}

void to_json(Json& json, const Finding& finding) {
  json = {{"format", finding_format},
          {"id", finding.id},
          {"kind", verdict_names[finding.kind]},
          {"severity", severity_names[finding.severity]},
          {"status", status_names[finding.status]},
          {"nodes", finding.ops.size()}};
  for_each_field(finding, [&](const char* key, const auto& member) { json[key] = member; });
  json["node"] = finding.node ? Json(*finding.node) : Json();
  if (const std::optional<Signature>& parts = finding.parts) {
    json["signature_parts"] = {
        {"version", Signature::version},       {"symptom", parts->symptom},
        {"basis", basis_names[parts->basis]},  {"operators", parts->operators},
        {"any_operator", parts->any_operator}, {"unbacked", parts->unbacked}};
  }
  json["ablation"] = Json::object();
  for (const auto& [stage, verdict] : finding.ablation) {
    json["ablation"][stage] = verdict_names[verdict];
  }
}

// A key that a later release adds must have a default, so only those that identify it are needed.
void from_json(const Json& json, Finding& finding) {
  require_format(json, finding_format);
  finding = {.id = json.at("id"),
             .kind = verdict_names.parse(json.at("kind").get<std::string>()),
             .severity = severity_names.parse(json.at("severity").get<std::string>()),
             .status = status_names.parse(json.value("status", "new"))};
  require_plain_name(finding.id);
  for_each_field(finding, [&](const char* key, auto& member) { read_if_there(json, key, member); });
  if (const Json node = json.value("node", Json()); !node.is_null()) {
    finding.node = node.get<size_t>();
  }
  if (const Json parts = json.value("signature_parts", Json::object());
      parts.value("version", 0) == Signature::version) {
    finding.parts = {parts.at("symptom"), basis_names.parse(parts.at("basis").get<std::string>()),
                     parts.at("operators"), parts.at("any_operator"), parts.at("unbacked")};
  }
  const Json ablation = json.value("ablation", Json::object());
  for (const auto& stage : ablation.items()) {
    finding.ablation.emplace_back(stage.key(),
                                  verdict_names.parse(stage.value().get<std::string>()));
  }
}

void write_finding(const fs::path& folder, const Finding& finding, Files attachments) {
  if (attachments.empty()) {
    fs::create_directories(folder);
    write_file(folder / "finding.json", to_document(finding));
    return;
  }
  attachments.merge(copies_to_keep(folder, attachments));
  attachments["finding.json"] = to_document(finding);
  write_files(folder, attachments);
}

bool is_edited(const fs::path& folder, const Finding& finding) {
  return std::ranges::any_of(finding.checksums, [&](const auto& entry) {
    return is_there(folder / entry.first) && !has_checksum(folder / entry.first, entry.second);
  });
}

void remove_finding(const fs::path& folder) {
  const Finding finding = read_finding(folder);
  const auto is_own = [&](const fs::path& file) {
    return file.filename() == "finding.json" || is_as_written(file, finding);
  };
  if (!fs::is_symlink(folder) && std::all_of(fs::directory_iterator(folder), {}, is_own)) {
    remove_folder(folder);
    return;
  }
  const fs::path home = folder.parent_path().parent_path() / "superseded" / folder.filename();
  fs::create_directories(home.parent_path());
  fs::rename(folder, is_there(home) ? spare_name_for(home) : home);
}

Finding read_finding(const fs::path& folder) {
  const fs::path path = folder / "finding.json";
  const std::string text = read_file(path);
  try {
    return Json::parse(text).get<Finding>();
  } catch (const std::exception& error) {
    throw InputError(formatted("{}: not a finding: {}", path.string(), error.what()));
  }
}

Files read_attachments(const fs::path& folder) {
  std::vector<std::string> names{"case.yaml", "original.yaml", "report.md", "repro.cpp",
                                 "repro.py"};
  if (is_there(folder / "finding.json")) {
    append(names,
           mapped(read_finding(folder).checksums, [](const auto& file) { return file.first; }));
  }
  Files files;
  for (const std::string& name : names) {
    if (std::error_code ignored; is_plain_name(name) && fs::exists(folder / name, ignored)) {
      files[name] = read_file(folder / name);
    }
  }
  return files;
}

std::vector<Finding> read_findings(const fs::path& parent) {
  std::vector<Finding> findings;
  for (const fs::path& folder : entries_of(parent)) {
    if (std::error_code ignored; fs::exists(folder / "finding.json", ignored)) {
      findings.push_back(read_finding(folder));
      findings.back().id = folder.filename().string();
    }
  }
  std::ranges::stable_sort(findings, {}, &Finding::first_case);
  return findings;
}

}  // namespace skew
