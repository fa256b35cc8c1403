#include "targets/script/ending.h"

#include <algorithm>

#include "base/text.h"

namespace skew {
namespace {

std::string last_line(std::string_view text) {
  text = trimmed(text);
  return one_line(text.substr(text.rfind('\n') + 1));
}

}  // namespace

std::string to_text(const Complaint& complaint) {
  const PythonException& error = complaint.error.front();
  const std::string message = one_line(first_line(trimmed(error.message)));
  return formatted("{}{}{}{}{}", error.type, message.empty() ? "" : ": ", message,
                   complaint.line > 0 ? formatted(", at line {}", complaint.line) : "",
                   complaint.place.empty() ? "" : ", in " + one_line(complaint.place));
}

bool asks_for_gpu(const PythonError& error) {
  return passes_through(error, {"torch.cuda:", "torch.cuda.", "torch.accelerator:", "torch.xpu:",
                                "torch.serialization:_validate_device"});
}

std::optional<std::string> wish_for_gpu(const ScriptEnding& ending) {
  const auto found = std::ranges::find_if(ending.complaints, [](const Complaint& complaint) {
    return complaint.missing_package == "triton" || asks_for_gpu(complaint.error);
  });
  return found == ending.complaints.end() ? std::nullopt : std::optional(to_text(*found));
}

void require_packages(const UserScript& script, const ScriptEnding& ending) {
  for (const Complaint& complaint : ending.complaints) {
    if (!complaint.missing_package.empty()) {
      throw InputError(formatted(
          "{}:{}: the script needs the package {}, which this Python lacks; install it, or name "
          "another Python with --python",
          script.path.string(), complaint.line, in_quotes(complaint.missing_package)));
    }
  }
}

void explain_idleness(const UserScript& script, const ScriptEnding& ending) {
  require_packages(script, ending);
  const std::string name = script.path.string();
  if (!ending.complaints.empty() || !ending.death.empty()) {
    const bool exits = ending.death.empty() && ending.complaints.front().is_exit;
    const std::string said = exits ? last_line(ending.output) : "";
    const bool wants_arguments =
        exits && passes_through(ending.complaints.front().error, {"argparse:"});
    throw InputError(
        formatted("{}: the script fails before it calls anything compiled: {}{}{}", name,
                  ending.death.empty() ? to_text(ending.complaints.front()) : ending.death,
                  said.empty() ? "" : ", after printing " + in_quotes(said),
                  wants_arguments ? "; give it arguments after --" : ""));
  }
  throw NothingCompiled(formatted("{}: the script {}, so there is nothing to compare", name,
                                  ending.functions == 0
                                      ? "never calls torch.compile"
                                      : "never calls what it gives to torch.compile"));
}

}  // namespace skew
