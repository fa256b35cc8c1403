// `skew bisect`.
#include <iostream>

#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/bisection.h"
#include "fuzz/triage/checker.h"
#include "graph/support/algorithm.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// The program on one target and version.
struct Trial {
  std::string target;
  std::string version;
  Outcome outcome;
  std::function<Bisection()> bisect;
};

Trial try_script(const std::shared_ptr<ScriptHost>& host, const fs::path& path) {
  const ScriptVerdict verdict = host->check(path);
  const TorchProgram program{.check =
                                 [=](const std::string& backend, const Options& changes) {
                                   RunSettings settings = verdict.settings;
                                   settings.backend = backend;
                                   settings.options = changes;
                                   return host->check(path, settings).outcome;
                                 },
                             .options = verdict.deciding.options};
  const std::string& backend = verdict.deciding.backend;
  return {backend, host->target().worker().torch_version(), verdict.outcome, [=] {
            return bisect_torch(TorchTarget(host->target(), backend), program, verdict.outcome);
          }};
}

Trial try_on_torch(const Subject& subject, const Case& test) {
  const auto target =
      std::dynamic_pointer_cast<TorchTarget>(std::shared_ptr(subject.make(subject.selection)));
  const TorchProgram program{
      .check =
          [=](const std::string& backend, const Options& changes) {
            Case changed = test;
            for (const auto& [name, value] : changes) {
              changed.options[name] = value;
            }
            std::erase_if(changed.options,
                          [](const auto& option) { return option.second == Value(); });
            TorchTarget stage(*target, backend.empty() ? target->settings().target : backend);
            return check(stage, changed);
          },
      .options = test.options};
  const Outcome outcome = check(*target, test);
  return {subject.selection.target, target->facts().torch_version, outcome,
          [=] { return bisect_torch(*target, program, outcome); }};
}

Trial try_on_builtin(const Subject& subject, const Case& test) {
  Trial trial{.target = subject.selection.target};
  std::vector<std::pair<std::string, Verdict>> backends;
  for (const Selection& selection : with_each_backend(subject.selection)) {
    Checker checker(subject.with(selection));
    trial.version = checker.facts().torch_version;
    const Outcome seen = checker.check(test);
    backends.emplace_back(compiler::backend_names[builtin_settings(selection).backend],
                          seen.verdict);
    trial.outcome = seen.verdict < trial.outcome.verdict ? trial.outcome : seen;
    if (is_finding(trial.outcome.verdict)) {
      trial.bisect = [=, outcome = trial.outcome] {
        Bisection found = bisect_builtin(subject.with(selection), test, outcome);
        found.stages = backends;
        return found;
      };
      break;
    }
  }
  return trial;
}

Trial try_on(const Subject& subject, const Subjects& subjects, const fs::path& path) {
  std::shared_ptr<ScriptHost> host;
  if (is_script(path)) {
    host = std::make_shared<ScriptHost>(subject, subjects.script_arguments);
    if (runs_scripts(subject.selection)) {
      return try_script(host, path);
    }
  }
  const Case test =
      on_selected_device(subject.selection, host ? host->trace(path) : load_case_at(path));
  if (test.device != subject.selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), test.device));
  }
  if (subject.selection.is_own) {
    throw InputError(formatted("bisect knows no stages or passes of {}", subject.selection.target));
  }
  return subject.selection.is_builtin() ? try_on_builtin(subject, test)
                                        : try_on_torch(subject, test);
}

std::string to_text(const Trial& trial, const Bisection& found) {
  std::string text = formatted("\nStages on PyTorch {}:\n", trial.version);
  for (const auto& [name, verdict] : found.stages) {
    text += formatted("  {:<28}{}\n", one_line(name), verdict_names[verdict]);
  }
  text += formatted("First failing stage: {}\n", one_line(found.stage));
  if (!trial.outcome.frame.empty()) {
    text += formatted("Raised in: {}\n", one_line(trial.outcome.frame));
  }
  for (const Cure& cure : found.cures) {
    text += formatted("It passes {} the {}: {}\n", cure.kind == "option" ? "with" : "without",
                      cure.kind, one_line(join(cure.names, " and ")));
  }
  return text + (found.cures.empty() ? "No pass or option that skew can turn off cures it.\n" : "");
}

void add_to(Json& json, const Trial& trial, const Bisection& found) {
  json["torch"] = trial.version;
  json["stages"] = mapped(found.stages, [](const auto& stage) {
    return Json{{"name", stage.first}, {"verdict", verdict_names[stage.second]}};
  });
  json["stage"] = found.stage;
  json["frame"] = trial.outcome.frame;
  json["cures"] = mapped(found.cures, [](const Cure& cure) {
    return Json{{"kind", cure.kind}, {"names", cure.names}};
  });
}

// Every version gets a verdict, and the first that fails is looked into.
Exit bisect_here(const Subjects& subjects, const fs::path& path, bool as_json) {
  Json json{{"path", path.string()}, {"versions", Json::array()}};
  std::optional<Trial> failing;
  bool passes = true;
  for (const Subject& subject : subjects.for_path(path)) {
    Trial trial = try_on(subject, subjects, path);
    json["versions"].push_back({{"target", trial.target},
                                {"python", subject.selection.python},
                                {"torch", trial.version},
                                {"verdict", verdict_names[trial.outcome.verdict]}});
    if (!as_json) {
      std::cout << formatted("{}{}PyTorch {}: {}\n", one_line(trial.target),
                             trial.target.empty() ? "" : " on ", trial.version,
                             verdict_with_cause(trial.outcome))
                << std::flush;
    }
    passes = passes && trial.outcome.verdict == Verdict::pass;
    if (!failing && is_finding(trial.outcome.verdict)) {
      failing = std::move(trial);
    }
  }
  if (failing) {
    const Bisection found = failing->bisect();
    add_to(json, *failing, found);
    std::cout << (as_json ? "" : to_text(*failing, found));
  } else {
    std::cerr << formatted("skew: {} {}\n", path.string(),
                           passes ? "does not fail" : "could not be judged");
  }
  std::cout << (as_json ? to_document(json) : "");
  if (failing) {
    return Exit::fine;
  }
  return passes ? Exit::unexpected : Exit::undecided;
}

}  // namespace

Exit bisect_command(const Subjects& subjects, const fs::path& path, bool json) {
  return in_child([&] { return bisect_here(subjects, path, json); });
}

}  // namespace skew
