#include "targets/script/check_script.h"

#include <algorithm>
#include <map>
#include <utility>

#include "graph/support/files.h"
#include "oracle/signature.h"
#include "targets/script/outline.h"

namespace skew {
namespace {

bool mentions_gpu(std::string_view text) {
  constexpr std::array words{"CUDA", "cuda", "GPU", "NVIDIA", "XPU", "MPS", "'triton'"};
  return std::ranges::any_of(
      words, [&](std::string_view word) { return text.find(word) != std::string_view::npos; });
}

constexpr std::string_view needs_gpu_text = "the script needs a GPU";

std::string needs_gpu(std::string_view evidence) {
  return formatted("{} ({})", needs_gpu_text, one_line(first_line(evidence)));
}

std::string last_line(std::string_view text) {
  text = trimmed(text);
  return one_line(text.substr(text.rfind('\n') + 1));
}

std::string failure_text(const ScriptEnding& ending) {
  std::string text = one_line(first_line(ending.error));
  if (ending.line > 0) {
    return formatted("{}, at line {}", text, ending.line);
  }
  const std::string said = last_line(ending.output);
  return said.empty() ? text : formatted("{}, after printing {}", text, in_quotes(said));
}

// A difference in strides alone must not hide a later, graver one.
bool is_grave(Verdict verdict) {
  return is_finding(verdict) && severity_of(verdict, false) > Severity::low;
}

struct Attempt {
  ScriptVerdict verdict;
  std::string again;
};

Attempt attempt(const TorchTarget& host, const Script& script, const RunSettings& settings) {
  ScriptRun run(host.worker(), script, settings);
  ScriptVerdict verdict{.backward = settings.backward, .gpu = settings.gpu};
  std::map<size_t, size_t> calls;
  size_t graphs = 0;
  std::string eager_error;
  while (const std::optional<ScriptCall> call = run.next_call()) {
    JudgedCall judged = judge_script_call(run, *call, TorchTarget(host, call->backend).stage());
    Outcome& outcome = judged.outcome;
    graphs += judged.graphs;
    eager_error = judged.eager_error;
    if (outcome.verdict == Verdict::pass && !settings.gpu &&
        mentions_gpu(first_line(eager_error))) {
      outcome = {.verdict = Verdict::skipped, .cause = needs_gpu(eager_error)};
    }
    const bool follows = verdict.outcome.verdict == Verdict::pass &&
                         (calls.empty() || call->function == verdict.deciding.function);
    outcome.call = calls[call->function]++;
    if (follows || is_grave(outcome.verdict) || outcome.verdict > verdict.outcome.verdict) {
      verdict.outcome = std::move(outcome);
      verdict.deciding = *call;
    }
    if (is_grave(verdict.outcome.verdict) || verdict.outcome.verdict == Verdict::reference_crash) {
      return {verdict};
    }
  }
  const ScriptEnding& ending = run.ending();
  if (!ending.again.empty() || is_finding(verdict.outcome.verdict)) {
    return {verdict, ending.again};
  }
  if (const std::optional<std::string> why =
          explain_ending(script, ending, !calls.empty(), settings.gpu)) {
    verdict.outcome = {.verdict = Verdict::skipped, .cause = *why};
    return {verdict};
  }
  if (verdict.outcome.verdict == Verdict::pass && graphs == 0 && eager_error.empty()) {
    verdict.outcome.verdict = Verdict::refused;
    verdict.outcome.cause = "it ran eagerly: Dynamo compiled no graph";
  }
  // An exit code is the script's own verdict.
  if (!ending.error.empty() && !ending.error.starts_with("SystemExit")) {
    verdict.remarks.push_back(formatted("the script ended early{}: {}",
                                        eager_error.empty() ? "" : ", as it does without compiling",
                                        failure_text(ending)));
  }
  if (ending.unchecked_calls > 0) {
    verdict.remarks.push_back(
        formatted("{} went unchecked", counted(ending.unchecked_calls, "further call")));
  }
  return {verdict};
}

}  // namespace

std::optional<std::string> explain_ending(const Script& script, const ScriptEnding& ending,
                                          bool made_calls, bool had_gpu) {
  const std::string name = script.path.string();
  if (!had_gpu && mentions_gpu(first_line(ending.error))) {
    return needs_gpu(ending.error);
  }
  if (!ending.missing_package.empty()) {
    throw InputError(
        formatted("{}:{}: the script needs the package {}, which this Python lacks; install it, or "
                  "name another Python with --python",
                  name, ending.line, in_quotes(ending.missing_package)));
  }
  if (made_calls) {
    return std::nullopt;
  }
  if (!had_gpu && ending.line == 0 && mentions_gpu(last_line(ending.output))) {
    return needs_gpu(last_line(ending.output));
  }
  if (!ending.error.empty()) {
    const bool wants_arguments = ending.output.find("usage: ") != std::string::npos;
    throw InputError(formatted("{}: the script fails before it calls anything compiled: {}{}", name,
                               failure_text(ending),
                               wants_arguments ? "; give it arguments after --" : ""));
  }
  if (ending.unchecked_calls > 0) {
    return "it calls compiled functions only in other threads or under torch.func transforms";
  }
  throw NothingCompiled(formatted("{}: the script {}, so there is nothing to compare", name,
                                  ending.functions == 0
                                      ? "never calls torch.compile"
                                      : "never calls what it gives to torch.compile"));
}

ScriptVerdict check_script(const TorchTarget& host, const Script& script, RunSettings settings) {
  read_file(script.path);  // For its error, if the file cannot be read.
  settings.timeout = host.settings().timeout;
  if (!settings.backend.empty()) {
    host.worker().require_backend(settings.backend);
  }
  TorchTarget prober(host, "eager");
  if (host.settings().uses_gpu) {
    prober.require_gpu();
    settings.gpu = true;
  }
  for (bool has_hung = false;;) {
    Attempt last = attempt(host, script, settings);
    if (!settings.gpu && last.verdict.outcome.cause.starts_with(needs_gpu_text)) {
      try {
        prober.require_gpu();
      } catch (const InputError& error) {
        last.verdict.outcome.cause += formatted("; {}", error.what());
        return last.verdict;
      }
      settings.gpu = true;
    } else if (last.again == "inductor") {
      host.worker().warm_up_inductor();
    } else if (last.again == "backward") {
      settings.backward = true;
    } else if (last.verdict.outcome.verdict != Verdict::hang || std::exchange(has_hung, true)) {
      return last.verdict;  // A busy machine can cause one time-out.
    }
  }
}

}  // namespace skew
