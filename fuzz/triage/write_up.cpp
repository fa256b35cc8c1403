#include "fuzz/triage/write_up.h"

#include <cerrno>
#include <cstdlib>

#include "base/algorithm.h"
#include "base/files.h"
#include "fuzz/version.h"
#include "graph/case/options.h"
#include "graph/yaml/case_file.h"
#include "oracle/ingredients.h"
#include "reports/store/variants.h"

namespace skew {
namespace {

// What the commands of a finding's folder need, wherever skew was started.
class FolderCommands {
 public:
  FolderCommands(Selection selection, Files& files) : selection_(std::move(selection)) {
    selection_.python = from_anywhere(selection_.python);
    if (Prelude& prelude = selection_.prelude;
        !prelude.file_name.empty() && !files.contains(prelude.file_name)) {
      prelude.file_name = "prelude.py";
      files[prelude.file_name] = prelude.source;
    }
    if (ContractFile& contract = selection_.contract_file; !contract.file_name.empty()) {
      contract.file_name = contract_name;
      files[contract_name] = contract.text;
    }
    const std::string& target = selection_.target;
    if (contains(target, ':') && !files.contains(target.substr(0, target.find(':')) + ".py")) {
      const char* inherited = std::getenv("PYTHONPATH");
      const std::string folders = formatted("{}:.", inherited != nullptr ? inherited : ".");
      std::vector<std::string> whole = mapped(split(folders, ':'), [](std::string_view folder) {
        std::error_code deleted;
        return (std::filesystem::current_path(deleted) / folder).lexically_normal().string();
      });
      whole.erase(std::unique(whole.begin(), whole.end()), whole.end());
      variables_ = formatted("PYTHONPATH={} ", shell_word(join(whole, ":")));
    }
  }

  const std::string& prelude() const { return selection_.prelude.file_name; }

  std::string replay(std::string_view file) const {
    return formatted("{}{} replay {}{}", variables_,
                     shell_word(from_anywhere(program_invocation_name)), file,
                     flags_of(selection_));
  }

  std::string python() const {
    return formatted("{}{} repro.py", variables_,
                     selection_.on(default_python_target).descriptor().python.command(selection_));
  }

 private:
  Selection selection_;
  std::string variables_;
};

Case titled(const Evidence& evidence, const Finding& finding) {
  Case reduced = evidence.reduced;
  reduced.title = finding.title;
  reduced.expectations.clear();
  return reduced;
}

}  // namespace

void Evidence::note_cause(const std::optional<Cure>& cure) {
  cause = cause_text(blamed, cure && cure->is_broad ? std::nullopt : cure, &reduced);
  if (cure) {
    origin.cures = {*cure};
  }
}

Finding describe_finding(const Evidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding =
      describe_finding(evidence.reduced, evidence.blamed, selection.target, selection.contract());
  finding.symptom = symptom_of(evidence.outcome);
  finding.repeats = evidence.repeats;
  finding.attempts = evidence.attempts;
  finding.reduced = evidence.finished;
  finding.needs = ingredients_of(with_options(evidence.reduced, active_among(selection.options)));
  finding.cause = evidence.cause;
  finding.ablation = evidence.ablation;
  finding.origin = evidence.origin;
  finding.corpus = evidence.corpus;
  if (!finding.corpus.name.empty()) {
    finding.status = finding.corpus.was_fixed ? Status::regressed : Status::known;
    finding.note = finding.corpus.note();
    finding.link = finding.corpus.link;
  }
  return finding;
}

std::optional<Dossier> as_variant(const Evidence& evidence, const std::vector<Finding>& known) {
  const Finding finding = describe_finding(evidence);
  const Finding* head = head_for(finding, known);
  if (head == nullptr || std::ranges::find(known, finding.id, &Finding::id) != known.end()) {
    return std::nullopt;
  }
  return Dossier{finding, {{"case.yaml", to_yaml(titled(evidence, finding))}}, head->id};
}

Dossier write_up(const Evidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding = describe_finding(evidence);
  Files files = evidence.companions;
  // The case holds those inert options that the failure needs.
  Selection replayed = selection;
  replayed.options = active_among(selection.options);
  const FolderCommands commands(replayed, files);
  finding.prelude = commands.prelude();
  finding.replay =
      commands.replay("case.yaml") + (evidence.outcome.by_sanitizer ? " --sanitize" : "");

  const Case reduced = titled(evidence, finding);
  const Reproducer reproducer =
      reproducer_for(selection, reduced, evidence.outcome, evidence.circumstances);
  ReportContext context{.reproducer_file = reproducer.file_name,
                        .versions = versions_of(evidence.circumstances.facts)};
  if (selection.descriptor().python.print) {
    context.script = reproducer.text;
    context.command = commands.python();
    context.output = evidence.output;
    context.environment = evidence.environment;
    context.other_versions = evidence.other_versions;
  }
  files["case.yaml"] = to_yaml(reduced);
  files["original.yaml"] = to_yaml(evidence.original);
  files["report.md"] = markdown_report(finding, reduced, evidence.outcome, context);
  if (!reproducer.file_name.empty()) {
    files[reproducer.file_name] = reproducer.text;
  }
  finding.vouch_for(files);
  return {finding, files};
}

Dossier write_up(const ScriptEvidence& evidence) {
  const Selection& selection = evidence.selection;
  Finding finding =
      describe_finding(evidence.outcome, evidence.origin, selection.target, selection.contract());
  Files files;
  const FolderCommands commands(evidence.replayed, files);
  finding.repeats = evidence.repeats;
  finding.attempts = evidence.attempts;
  finding.reduced = evidence.finished;
  finding.ablation = evidence.ablation;
  finding.prelude = commands.prelude();
  finding.lines = line_count(evidence.source);
  finding.replay = commands.replay(reduced_script_name);
  const ReportContext context{
      .reproducer_file = "repro.py",
      .script = script_reproducer(evidence.outcome, evidence.reproduction),
      .command = commands.python(),
      .environment = evidence.environment,
      .versions = versions_of({.torch_version = evidence.reproduction.torch_version}),
      .other_versions = evidence.other_versions};
  files[reduced_script_name] = evidence.source;
  files[context.reproducer_file] = context.script;
  files["report.md"] = markdown_report(finding, evidence.outcome, context);
  finding.vouch_for(files);
  return {finding, files};
}

size_t line_count(std::string_view source) {
  return std::ranges::count_if(split(source, '\n'),
                               [](std::string_view line) { return !trimmed(line).empty(); });
}

}  // namespace skew
