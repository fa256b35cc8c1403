// `skew reduce`.
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/process/interrupts.h"
#include "fuzz/process/shared.h"
#include "fuzz/triage/investigate.h"
#include "graph/support/files.h"

namespace skew {
namespace {

// Reducing a finding again in its own folder must not lose its original case.
void refuse_to_overwrite(const std::filesystem::path& folder) {
  for (const char* name :
       {"case.yaml", "original.yaml", "finding.json", "report.md", "repro.cpp", "repro.py"}) {
    if (std::error_code ignored; std::filesystem::exists(folder / name, ignored)) {
      throw InputError(
          formatted("{} is already there; give another --out", (folder / name).string()));
    }
  }
}

}  // namespace

Exit reduce_command(const Subject& subject, const std::filesystem::path& path,
                    const std::filesystem::path& folder, std::optional<double> seconds) {
  const Case failing = on_selected_device(subject.selection, load_case_at(path));
  if (failing.device != subject.selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), failing.device));
  }
  refuse_to_overwrite(folder);
  make_output_folder(folder);
  catch_interrupts();
  const Clock::time_point start = Clock::now();
  const Shared<bool> stop;
  Child child([&](Channel& parent) { investigate(subject, nullptr, failing, {}, stop, parent); });

  StatusLine status;
  const size_t original = operator_names(failing.graph).size();
  Inquiry inquiry;
  while (!child.channel().is_closed()) {
    if (const std::optional<Json> message = child.channel().receive(0.1)) {
      inquiry.hear(*message);
    }
    stop.set(was_interrupted() || (seconds && seconds_since(start) >= *seconds));
    if (status.is_due()) {
      status.show(formatted("{} | {} of {} left", duration_text(seconds_since(start)),
                            inquiry.nodes.value_or(original), counted(original, "node")));
    }
  }
  status.clear();
  const std::optional<Dossier>& dossier = inquiry.dossier;
  if (!dossier) {
    const Outcome outcome = inquiry.outcome.value_or(Outcome{.verdict = Verdict::reference_crash});
    std::cerr << formatted(
        "skew: {} does not fail on {}: {}{}\n", path.string(), subject.selection.target,
        verdict_names[outcome.verdict],
        outcome.cause.empty() ? "" : formatted(" ({})", one_line(outcome.cause)));
    return Exit::unexpected;
  }
  const Finding& finding = dossier->finding;
  write_finding(folder, finding, dossier->attachments);
  std::cout << formatted("{}\n{} from {} to {}: {}\n", finding.title,
                         finding.reduced ? "Reduced" : "Partly reduced", counted(original, "node"),
                         finding.ops.size(), folder.string());
  return Exit::fine;
}

}  // namespace skew
