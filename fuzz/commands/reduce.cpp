// `skew reduce`.
#include <iostream>

#include "base/files.h"
#include "base/process/interrupts.h"
#include "base/process/shared.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "fuzz/triage/investigate.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// Reducing a finding again in its own folder must not lose its original case.
void refuse_to_overwrite(const fs::path& folder) {
  for (const char* name : {"case.yaml", "original.yaml", "finding.json", "report.md", "repro.cpp",
                           "repro.py", "case.tensors", "original.tensors"}) {
    if (is_there(folder / name)) {
      throw InputError(
          formatted("{} is already there; give another --out", (folder / name).string()));
    }
  }
}

// Checks the script, imports it and investigates the case, all in one Python.
void investigate_script(const Subject& subject, const ScriptHost& host, const fs::path& path,
                        const fs::path& folder, const Shared<bool>& stop, const Channel& parent) {
  const auto start_on = [&](const Case& test) {
    parent.send({{"step", ""}, {"original", operator_names(test.graph).size()}});
  };
  if (!subject.selection.descriptor().runs_scripts) {
    const Case test = host.trace(path).test;
    start_on(test);
    investigate(subject, nullptr, test, {}, stop, parent);
    return;
  }
  const ScriptVerdict verdict = host.check(path);
  if (verdict.outcome.verdict == Verdict::skipped && verdict.deciding.backend.empty()) {
    throw InputError(formatted("{}: {}", path.string(), verdict.outcome.cause));
  }
  if (!is_finding(verdict.outcome.verdict)) {
    parent.send({{"outcome", verdict.outcome}});
    return;
  }
  parent.send(
      {{"step", formatted("it fails ({}); importing it", verdict_names[verdict.outcome.verdict])}});
  const Import import = host.import(path, verdict, ImportedData::light);
  start_on(import.test);
  if (import.backend) {
    claim_vacant(folder / import.backend->file_name, import.backend->source);
    parent.send({{"file", import.backend->file_name}, {"text", import.backend->source}});
  }
  const Selection selection = selection_for(import, subject.selection);
  const std::unique_ptr<Target> target = selection.start({&host.target()});
  // An investigation that is told of a slight failure drops it when it is stopped.
  const bool slight = selection.contract().severity_of(import.outcome.verdict) == Severity::low;
  investigate({selection, subject.control_pythons}, target.get(), import.test, {}, stop, parent,
              slight ? nullptr : &import.outcome);
}

// What the child has said so far.
struct Progress {
  Inquiry inquiry;
  std::string step;  // Empty once there is a case to reduce.
  size_t original_nodes = 0;
  Files files;

  void hear(const Json& message) {
    if (message.contains("step")) {
      step = message.at("step");
      original_nodes = message.value("original", size_t{0});
    } else if (message.contains("file")) {
      files[message.at("file")] = message.at("text");
    } else {
      inquiry.hear(message);
    }
  }

  std::string text() const {
    return step.empty() ? formatted("{} of {} left", inquiry.nodes.value_or(original_nodes),
                                    counted(original_nodes, "node"))
                        : step;
  }
};

void write_folder(const fs::path& folder, Dossier dossier, Files files) {
  for (const char* name : {"case.yaml", "original.yaml"}) {
    std::string& text = dossier.attachments.at(name);
    text = to_yaml(read_case(text), name, files);
  }
  // The folder is the user's, and may be the current one, so it is not replaced as a whole.
  files.merge(dossier.attachments);
  for (const auto& [name, text] : files) {
    make_way(folder / name, text);
    write_file(folder / name, text);
  }
  dossier.finding.vouch_for(files);
  make_way(folder / "finding.json", "");
  write_finding(folder, dossier.finding);
}

}  // namespace

Exit reduce_command(const Subjects& subjects, const fs::path& path, const fs::path& folder,
                    std::optional<double> seconds) {
  const bool script = is_script(path);
  Subject subject = subjects.for_path(path).front();
  if (subjects.pythons.size() > 1) {
    subject.control_pythons.assign(subjects.pythons.begin() + 1, subjects.pythons.end());
  }
  const Case failing = script ? Case() : on_selected_device(subject.selection, load_case_at(path));
  if (!script && failing.device != subject.selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), failing.device));
  }
  refuse_to_overwrite(folder);
  make_output_folder(folder);
  catch_interrupts();
  const Clock::time_point start = Clock::now();
  const Shared<bool> stop;
  Child child([&](Channel& parent) {
    if (script) {
      investigate_script(subject, ScriptHost(subject.selection, subjects.script_arguments), path,
                         folder, stop, parent);
    } else {
      investigate(subject, nullptr, failing, {}, stop, parent);
    }
  });

  StatusLine status;
  Progress progress{.step = script ? "running the script" : "",
                    .original_nodes = operator_names(failing.graph).size()};
  while (!child.channel().is_closed()) {
    if (const std::optional<Json> message = child.channel().receive(0.1)) {
      progress.hear(*message);
    }
    stop.set(was_interrupted() || (seconds && seconds_since(start) >= *seconds));
    if (status.is_due()) {
      status.show(formatted("{} | {}", duration_text(seconds_since(start)), progress.text()));
    }
  }
  status.clear();
  const std::optional<Dossier>& dossier = progress.inquiry.dossier;
  if (!dossier) {
    const std::string& target = subject.selection.target;
    const Outcome heard =
        progress.inquiry.outcome.value_or(Outcome{.verdict = Verdict::reference_crash});
    const Outcome outcome = is_about_an_error(failing, path) ? heard : settled(heard);
    const bool passes = outcome.verdict == Verdict::pass;
    std::cerr << formatted("skew: {} {}{}: {}\n", path.string(),
                           passes ? "does not fail" : "could not be judged",
                           target.empty() ? "" : " on " + target, verdict_with_cause(outcome));
    return passes ? Exit::unexpected : Exit::undecided;
  }
  const Finding& finding = dossier->finding;
  write_folder(folder, *dossier, progress.files);
  std::cout << formatted(
      "{}\n{} from {} to {}: {}\n", finding.title, finding.reduced ? "Reduced" : "Partly reduced",
      counted(progress.original_nodes, "node"), finding.ops.size(), folder.string());
  return finding.reduced || stop.get() ? Exit::fine : Exit::undecided;
}

}  // namespace skew
