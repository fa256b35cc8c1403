// `skew reduce`.
#include <iostream>

#include "base/files.h"
#include "base/process/interrupts.h"
#include "base/process/shared.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "fuzz/triage/investigate_script.h"
#include "graph/yaml/case_file.h"
#include "graph/yaml/tensor_file.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// Reducing a finding again in its own folder must not lose its original case.
void refuse_to_overwrite(const fs::path& folder) {
  for (const char* name :
       {"case.yaml", "original.yaml", "finding.json", "report.md", "repro.cpp", "repro.py",
        "case.tensors", "original.tensors", reduced_script_name, original_script_name}) {
    if (is_there(folder / name)) {
      throw InputError(
          formatted("{} is already there; give another --out", (folder / name).string()));
    }
  }
}

// What the child has said so far.
struct Progress {
  Inquiry inquiry;
  std::string step;  // Empty while a case is reduced.
  size_t original_nodes = 0;
  size_t original_lines = 0;

  void hear(const Json& message) {
    if (message.contains("step")) {
      step = message.at("step");
    } else if (message.contains("original")) {
      original_nodes = message.at("original");
    } else if (message.contains("lines")) {
      original_lines = message.at("lines");
    } else {
      inquiry.hear(message);
    }
  }

  std::string text() const {
    return step.empty() ? formatted("{} of {} left", inquiry.nodes.value_or(original_nodes),
                                    counted(original_nodes, "node"))
                        : step;
  }

  std::string summary_of(const Finding& finding, const fs::path& folder) const {
    const std::string sizes =
        finding.lines > 0
            ? formatted("{} to {}", counted(std::max(original_lines, finding.lines), "line"),
                        finding.lines)
            : formatted("{} to {}", counted(original_nodes, "node"), finding.ops.size());
    std::string text = finding.title + '\n';
    if (!finding.origin.place.source.empty()) {
      text +=
          formatted("Where: {}\nStage: {}\n", where_text(finding.origin), one_line(finding.stage));
    }
    for (const Cure& cure : finding.origin.cures) {
      text += to_text(cure) + '\n';
    }
    text += finding.needs.empty() ? "" : formatted("It needs: {}\n", join(finding.needs, ", "));
    text +=
        finding.note.empty() ? "" : formatted("{}\n", trimmed(finding.note + " " + finding.link));
    return text + formatted("{} from {}: {}\n", finding.reduced ? "Reduced" : "Partly reduced",
                            sizes, folder.string());
  }
};

void write_folder(const fs::path& folder, Dossier dossier, const fs::path& original) {
  Files files;
  if (dossier.finding.lines > 0) {
    files[original_script_name] = read_file(original);
  } else {
    for (const char* name : {"case.yaml", "original.yaml"}) {
      std::string& text = dossier.attachments.at(name);
      text = to_yaml(read_case(text), name, files);
    }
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

// A script's check or compilation cannot be told to wind up, so Ctrl-C ends it after a moment.
void follow(Child& child, Progress& progress, const Shared<bool>& stop,
            std::optional<double> seconds, bool is_of_script) {
  constexpr double moment = 2;
  const Clock::time_point start = Clock::now();
  Clock::time_point undisturbed = start;
  StatusLine status;
  const auto is_cut_short = [&] {
    return is_of_script && seconds_since(undisturbed) > moment && was_interrupted();
  };
  while (!child.channel().is_closed() && !is_cut_short()) {
    if (const std::optional<Json> message = child.channel().receive(0.1)) {
      progress.hear(*message);
    }
    undisturbed = was_interrupted() ? undisturbed : Clock::now();
    stop.set(was_interrupted() || (seconds && seconds_since(start) >= *seconds));
    if (status.is_due()) {
      status.show(formatted("{} | {}", duration_text(seconds_since(start)), progress.text()));
    }
  }
}

}  // namespace

Exit reduce_command(const Subjects& subjects, const fs::path& given, const fs::path& folder,
                    std::optional<double> seconds) {
  const fs::path path = program_at(given);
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
  const Shared<bool> stop;
  Child child([&](Channel& parent) {
    if (script) {
      investigate_script(subject, {path, subjects.script_arguments}, stop, parent);
    } else {
      Investigator(subject).investigate(nullptr, failing, {}, stop, parent);
    }
  });
  Progress progress{.step = script ? "running the script" : "",
                    .original_nodes = operator_names(failing.graph).size()};
  try {
    follow(child, progress, stop, seconds, script && subject.selection.descriptor().runs_scripts);
  } catch (const std::exception&) {
    if (progress.inquiry.dossier) {
      write_folder(folder, *progress.inquiry.dossier, path);
    }
    throw;
  }
  child.end();
  const std::optional<Dossier>& dossier = progress.inquiry.dossier;
  if (progress.inquiry.is_on_baseline) {
    std::cerr << formatted("skew: {} fails on the baseline too\n", path.string());
    return Exit::unexpected;
  }
  if (!dossier) {
    const std::string& target = subject.selection.target;
    const Outcome heard = progress.inquiry.outcome.value_or(
        was_interrupted()
            ? Outcome{.verdict = Verdict::inconclusive, .cause = "interrupted: " + progress.text()}
            : Outcome{.verdict = Verdict::reference_crash});
    const Outcome outcome = is_about_an_error(failing, path) ? heard : settled(heard);
    const bool passes = outcome.verdict == Verdict::pass;
    std::cerr << formatted("skew: {} {}{}: {}\n", path.string(),
                           passes ? "does not fail" : "could not be judged",
                           target.empty() ? "" : " on " + target, verdict_with_cause(outcome));
    return passes ? Exit::unexpected : Exit::undecided;
  }
  const Finding& finding = dossier->finding;
  write_folder(folder, *dossier, path);
  std::cout << progress.summary_of(finding, folder);
  if (finding.repeats == 0 && finding.attempts > 0) {
    std::cerr << formatted("skew: repro.py does not fail by itself; `{}` shows the failure\n",
                           finding.replay);
    return Exit::undecided;
  }
  return finding.reduced || stop.get() ? Exit::fine : Exit::undecided;
}

}  // namespace skew
