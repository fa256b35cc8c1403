// `skew bisect`.
#include <iostream>

#include "base/algorithm.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/in_child.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/triage/checker.h"
#include "targets/blame.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A case or a script.
struct Program {
  // None as an option's value restores the default.
  std::function<Outcome(const Selection& on, const Options& changes)> check;
  Options options;  // Its own.
  std::shared_ptr<const Target> host;
};

// The program on one target and version.
struct Showing {
  Selection selection;  // With the back end on which it fails, if it does.
  std::string version;
  Outcome outcome;
  Program program;
  Ablation backends;  // As they were tried.
};

struct Bisection {
  Ablation stages;
  std::string stage;
  std::vector<Cure> cures;
};

Showing try_script(const Selection& selection, const std::shared_ptr<ScriptHost>& host,
                   const fs::path& path) {
  const ScriptVerdict verdict = host->check(path);
  const auto check = [=](const Selection& on, const Options& changes) {
    RunSettings settings = verdict.settings;
    settings.backend = on.target == verdict.deciding.backend ? "" : on.target;
    settings.options = changes;
    return host->check(path, settings).outcome;
  };
  return {selection.on(verdict.deciding.backend),
          host->torch_version(),
          verdict.outcome,
          {check, verdict.deciding.options, {host, &host->target()}}};
}

Showing try_case(const Selection& selection, const Case& test) {
  const std::shared_ptr<Target> target = selection.start();
  const auto check_on = [=](const Selection& on, const Options& changes) {
    const Case changed = changed_by(test, changes);
    return on.descriptor().has_worker ? check(*on.start({target.get()}), changed)
                                      : Checker(on).check(changed);
  };
  Showing showing{.selection = selection,
                  .version = target->facts().torch_version,
                  .program = {check_on, test.options, target}};
  for (const Selection& one : with_each_backend(selection)) {
    Outcome seen = check_on(one, {});
    if (!one.backend.empty()) {
      showing.backends.emplace_back(one.backend, seen.verdict);
    }
    if (seen.verdict >= showing.outcome.verdict) {
      showing.outcome = std::move(seen);
      showing.selection = one;
    }
    if (is_finding(showing.outcome.verdict)) {
      break;
    }
  }
  return showing;
}

Showing try_on(const Selection& selection, const Subjects& subjects, const fs::path& path) {
  std::shared_ptr<ScriptHost> host;
  if (is_script(path)) {
    host = std::make_shared<ScriptHost>(selection, subjects.script_arguments);
    if (selection.descriptor().runs_scripts) {
      return try_script(selection, host, path);
    }
  }
  const TracedScript given = host ? host->trace(path) : TracedScript{load_case_at(path)};
  const Case test = on_selected_device(selection, given.test);
  if (test.device != selection.device) {
    throw InputError(formatted("{}: the case needs --device {}", path.string(), test.device));
  }
  Showing showing = try_case(selection, test);
  append(showing.outcome.unchecked, given.left_out);
  if (!is_about_an_error(test, path)) {
    showing.outcome = settled(std::move(showing.outcome));
  }
  return showing;
}

Bisection bisect(const Showing& failing) {
  const Program& program = failing.program;
  const Blame blame = blame_stage(failing.selection, failing.outcome,
                                  [&](const Selection& stage) { return program.check(stage, {}); });
  const Descriptor& blamed = blame.cheapest.descriptor();
  const Trial trial{[&](const Options& changes) { return program.check(blame.cheapest, changes); },
                    program.options, program.host.get()};
  return {failing.backends.empty() ? blame.ablation : failing.backends,
          blamed.has_worker ? blame.cheapest.start()->stage() : failing.outcome.stage,
          blamed.find_cures ? blamed.find_cures(trial) : std::vector<Cure>()};
}

std::string to_text(const Showing& trial, const Bisection& found) {
  std::string text = formatted("\nStages on PyTorch {}:\n", trial.version);
  for (const auto& [name, verdict] : found.stages) {
    text += formatted("  {:<28}{}\n", one_line(name), verdict_names[verdict]);
  }
  text += formatted("First failing stage: {}\n", one_line(found.stage));
  if (!trial.outcome.frame.empty()) {
    text += formatted("Raised in: {}\n", one_line(trial.outcome.frame));
  }
  for (const Cure& cure : found.cures) {
    text += to_text(cure) + '\n';
  }
  return text + (found.cures.empty() ? "No pass or option that skew can turn off cures it.\n" : "");
}

void add_to(Json& json, const Showing& trial, const Bisection& found) {
  json["torch"] = trial.version;
  json["stages"] = mapped(found.stages, [](const auto& stage) {
    return Json{{"name", stage.first}, {"verdict", verdict_names[stage.second]}};
  });
  json["stage"] = found.stage;
  json["frame"] = trial.outcome.frame;
  json["cures"] = found.cures;
}

// Every version gets a verdict, and the first that fails is looked into.
Exit bisect_here(const Subjects& subjects, const fs::path& path, bool as_json) {
  Json json{{"path", path.string()}, {"versions", Json::array()}};
  std::optional<Showing> failing;
  bool passes = true;
  for (const Subject& subject : subjects.for_path(path)) {
    Showing trial = try_on(subject.selection, subjects, path);
    json["versions"].push_back({{"target", trial.selection.target},
                                {"python", subject.selection.python},
                                {"torch", trial.version},
                                {"verdict", verdict_names[trial.outcome.verdict]}});
    if (!as_json) {
      std::cout << formatted("{}{}PyTorch {}: {}\n", one_line(trial.selection.target),
                             trial.selection.target.empty() ? "" : " on ", trial.version,
                             verdict_with_cause(trial.outcome))
                << std::flush;
    }
    passes = passes && trial.outcome.verdict == Verdict::pass;
    if (!failing && is_finding(trial.outcome.verdict)) {
      failing = std::move(trial);
    }
  }
  if (failing) {
    const Bisection found = bisect(*failing);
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
  return in_child([&] { return bisect_here(subjects, program_at(path), json); });
}

}  // namespace skew
