#include "fuzz/commands/command_line.h"

#include <algorithm>
#include <iostream>

#include <CLI/CLI.hpp>

#include "base/algorithm.h"
#include "base/process/sanitizer.h"
#include "fuzz/commands/campaign_file.h"
#include "fuzz/commands/commands.h"
#include "fuzz/commands/flags.h"
#include "fuzz/libfuzzer/guided_worker.h"
#include "fuzz/libfuzzer/programs.h"
#include "fuzz/version.h"
#include "graph/torch/settings.h"
#include "targets/script/live.h"

namespace skew {
namespace {

constexpr std::string_view about_scripts =
    "A script is code, and skew runs it. It gets the arguments that follow `--`.";
constexpr const char* git_bisect_flag = "--git-bisect";
constexpr std::string_view about_several = "--target and --python may be repeated.";

class CommandLine {
 public:
  explicit CommandLine(const std::vector<OwnTarget>& own) {
    flags_.subjects.own_targets = mapped(own, [](const OwnTarget& target) {
      return Descriptor{target.name, [make = target.make](auto&&...) { return make(); }};
    });
    app_.set_version_flag("--version",
                          formatted("skew {} (PyTorch {})", skew_version(), libtorch_version()));
    app_.footer(
        "Exit codes: 0 nothing unexpected; 1 a new finding or an unmet expectation; 2 bad usage or "
        "input;\n"
        "3 skew or its environment failed; 4 what was asked was not all checked.\n`skew COMMAND "
        "--help` lists a command's flags.");
    app_.require_subcommand(1);
    add_fuzz();
    add_merge();
    add_report();
    add_replay();
    add_reduce();
    add_import();
    add_bisect();
    add_add();
    add_gen();
    add_minimize();
    add_show();
    add_list();
    add_profile();
    add_doctor();
    add_judge();
  }

  Exit run(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-' && !actions_.contains(argv[1])) {
      throw InputError(unknown_name(
          "command", argv[1], mapped(actions_, [](const auto& entry) { return entry.first; })));
    }
    char** end = std::find(argv, argv + argc, std::string_view("--"));
    flags_.subjects.script_arguments.assign(std::min(end + 1, argv + argc), argv + argc);
    try {
      app_.parse(static_cast<int>(end - argv), argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) {
        std::cerr << app_.help();
        return Exit::bad_input;
      }
      return app_.exit(error) == 0 ? Exit::fine : Exit::bad_input;
    }
    const CLI::App& command = *app_.get_subcommands().front();
    read_file_under_flags(command);
    const std::vector<Subject> subjects = settle_subjects(command.get_name());
    for (const Subject& subject : subjects) {
      choose_program(subject.selection, argv);
    }
    for (const Subject& subject : subjects) {
      take_gpu(subject.selection);
    }
    prepare_libtorch();
    return actions_.at(command.get_name())();
  }

 private:
  // A value that a flag overrides must still be a good one.
  void read_file_under_flags(const CLI::App& command) {
    const auto set = [&](const std::string& name, const std::string& value) {
      Flags overridden;
      flag_named(name).take(command.count(name) > 0 ? overridden : flags_, value);
    };
    if (campaign_file_) {
      read_campaign_file(*campaign_file_, set, flags_.campaign.policy);
    }
  }

  // Returns those that are known before any file is read.
  std::vector<Subject> settle_subjects(std::string_view command) {
    const bool takes_several = command == "replay" || command == "bisect" || command == "add";
    const bool takes_scripts = takes_several || command == "reduce" || command == "import";
    const Subjects& given = flags_.subjects;
    if (command != "fuzz" && std::max(flags_.devices.size(), flags_.profiles.size()) > 1) {
      throw InputError(formatted("{} takes one --device and one --profile at most", command));
    }
    if (command != "fuzz" && !takes_several && given.targets.size() > 1) {
      throw InputError(formatted("{} takes one --target", command));
    }
    if (command != "fuzz" && command != "reduce" && !takes_several && given.pythons.size() > 1) {
      throw InputError(formatted("{} takes one --python", command));
    }
    if (!takes_scripts && !given.script_arguments.empty()) {
      throw InputError(formatted("what follows -- is for a script, and {} runs none", command));
    }
    subjects_ = flags_.subjects_on(flags_.devices.empty() ? "" : flags_.devices.front());
    // The default target of these depends on what they are given.
    if (command == "doctor" || (takes_scripts && given.targets.empty())) {
      return {subjects_.common};
    }
    plan_ = flags_.plan();
    return mapped(plan_.parts, &Part::subject);
  }

  // Returns if this program can do what was asked, and else hands over to one that can.
  void choose_program(const Selection& selection, char** argv) const {
    const bool guided = flags_.campaign.engine == Engine::libfuzzer;
    const char* flag = guided ? "--engine libfuzzer" : "--sanitize";
    if (!guided && !flags_.sanitize) {
      return;
    }
    if (!selection.descriptor().is_instrumented) {
      throw InputError(
          formatted("{} is for the built-in compiler, not for {}", flag, selection.target));
    }
    if (guided && !selection.options.empty()) {
      throw InputError("--engine libfuzzer chooses the options itself, and takes no --option");
    }
    if (selection.uses_gpu()) {
      throw InputError(formatted("{} is for the CPU; on a GPU, use compute-sanitizer", flag));
    }
    if (flags_.sanitize ? !is_sanitized_build() : !has_libfuzzer()) {
      continue_in(flags_.sanitize ? sanitized_program : guided_program, argv, flag);
    }
  }

  CLI::App& add_command(const std::string& name, const std::string& help,
                        std::function<Exit()> action) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, help);
  }

  // One of the table's, with other words of help if there are any.
  CLI::Option* add(CLI::App& command, const std::string& name, const std::string& help = "") {
    const Flag& flag = flag_named(name);
    const auto take = [this, &flag](const std::string& text) {
      try {
        flag.take(flags_, text);
      } catch (const InputError& error) {
        throw InputError(formatted("{}: {}", flag.name, error.what()));
      }
    };
    const std::string words = help.empty() ? std::string(flag.help) : help;
    if (flag.value.empty()) {
      return command.add_flag_callback(name, [=] { take("true"); }, words);
    }
    using Texts = std::vector<std::string>;
    CLI::Option* option =
        flag.repeats
            ? command.add_option_function<Texts>(
                  name, [=](const Texts& texts) { std::ranges::for_each(texts, take); }, words)
            : command.add_option_function<std::string>(name, take, words);
    return option->type_name(std::string(flag.value))->allow_extra_args(false);
  }

  void add_all(CLI::App& command, std::initializer_list<const char*> names) {
    for (const char* name : names) {
      add(command, name);
    }
  }

  void add_target_flags(CLI::App& command) {
    add_all(command, {"--target", "--contract", "--python", "--backend", "--device", "--fault",
                      "--option", "--timeout"});
  }

  void add_path(CLI::App& command, const std::string& name, const std::string& help) {
    command.add_option(name, path_, help)->type_name("")->required();
  }

  void add_paths(CLI::App& command, const std::string& name, const std::string& help) {
    command.add_option(name, paths_, help)->type_name("")->required();
  }

  void add_fuzz() {
    CLI::App& command =
        add_command("fuzz", "Run or resume a campaign", [this] { return fuzz_command(plan_); });
    command.add_option("FILE", campaign_file_, "A campaign file; flags override it")->type_name("");
    add_all(command,
            {"--time", "--cases", "--max-findings", "--seed", "--profile", "--corpus", "--engine",
             "--sanitize", "--jobs", "--shard", "--out", "--history", "--fail-on", "--max-memory",
             "--max-disk", "--prelude", "--op", "--baseline"});
    add_target_flags(command);
    command.footer(
        "--target, --python, --device and --profile may be repeated; each combination gets an "
        "equal share of the budget.");
  }

  void add_merge() {
    CLI::App& command = add_command("merge", "Join campaigns or shards into one", [this] {
      return merge_command(
          {paths_, flags_.campaign.folder, flags_.campaign.policy.history, flags_.fail_on});
    });
    add_paths(command, "DIR", "Campaigns' folders, merged ones too");
    add(command, "--out", "A new folder, or an earlier merge's, which then grows")->required();
    add(command, "--history", "Remember findings here (default: the campaigns' own history)");
    add(command, "--fail-on",
        "The least severity that gives exit code 1 (default: the campaigns')");
  }

  void add_report() {
    CLI::App& command =
        add_command("report", "Write a campaign's HTML, Markdown and JUnit reports again",
                    [this] { return report_command(path_); });
    add_path(command, "DIR", "The campaign's folder");
  }

  void add_replay() {
    CLI::App& command =
        add_command("replay", "Check case files, scripts or folders of them", [this] {
          return replay_command(
              subjects_, {paths_, json_, junit_, flags_.jobs, available_cores(), git_bisect_},
              flags_.fail_on.value_or(Severity::medium));
        });
    add_paths(command, "PATH", "Case files, scripts and folders");
    command.add_flag("--json", json_, "Print the results as JSON");
    command.add_option("--junit", junit_, "Also write them as JUnit XML")->type_name("FILE");
    add(command, "--jobs", "Workers (default: one for each 8 files, up to one a core)");
    command.add_flag(git_bisect_flag, git_bisect_,
                     "For `git bisect run`: exit 1 if it fails, 0 if it passes, and 125 if this "
                     "build cannot be tested");
    add_all(command, {"--sanitize", "--fail-on", "--prelude", "--baseline"});
    add_target_flags(command);
    command.footer(formatted("{} {}", about_several, about_scripts));
  }

  void add_reduce() {
    CLI::App& command =
        add_command("reduce", "Reduce one failing case or script to a finding folder", [this] {
          return reduce_command(subjects_, path_, flags_.campaign.folder, flags_.campaign.seconds);
        });
    add_path(command, "PATH", "The case file or script");
    add(command, "--out", "The folder to write")->required();
    add(command, "--time", "Stop after this wall time, and keep the best so far, as Ctrl-C does");
    add_all(command, {"--sanitize", "--prelude", "--baseline"});
    add_target_flags(command);
    command.footer(std::string(about_scripts));
  }

  void add_import() {
    CLI::App& command = add_command("import", "Turn a bug report's script into a case", [this] {
      return import_command(subjects_, path_, flags_.campaign.folder);
    });
    add_path(command, "SCRIPT", "The Python script");
    add(command, "--out", "The case file to write")->type_name("CASE.yaml")->required();
    add_target_flags(command);
    command.footer(std::string(about_scripts));
  }

  void add_bisect() {
    CLI::App& command = add_command("bisect", "Blame a stage, a pass or option, or a version",
                                    [this] { return bisect_command(subjects_, path_, json_); });
    add_path(command, "PATH", "A case file, a script or a finding's folder");
    command.add_flag("--json", json_, "Print the results as JSON");
    add(command, "--prelude");
    add_target_flags(command);
    command.footer(formatted("{} {}", about_several, about_scripts));
  }

  void add_add() {
    CLI::App& command = add_command("add", "Add findings to a regression corpus", [this] {
      return add_to_corpus_command(subjects_, paths_, path_, name_);
    });
    add_paths(command, "PATH", "Findings' folders, case files or scripts");
    command.add_option("--to", path_, "The corpus, or a folder in it")
        ->type_name("DIR")
        ->required();
    command.add_option("--name", name_, "The new file's name (default: that of PATH)")
        ->type_name("NAME");
    add_target_flags(command);
    command.footer(formatted("{} {}", about_several, about_scripts));
  }

  void add_gen() {
    CLI::App& command = add_command("gen", "Write generated cases without checking them", [this] {
      const Campaign& campaign = plan_.common;
      return path_.empty() ? gen_command(campaign)
                           : gen_from_command(campaign.subject.selection, path_, campaign.folder);
    });
    add(command, "--seed", "The same seed gives the same cases (default: 0)");
    add_all(command, {"--count", "--profile", "--op"});
    add(command, "--corpus", "Cases, or a script's model, to mutate and splice");
    command.add_option("--from", path_, "Write the cases of a file or a corpus from libFuzzer")
        ->type_name("PATH")
        ->excludes("--count", "--seed");
    add(command, "--out", "The folder to write them to")->required();
    add_target_flags(command);
  }

  void add_minimize() {
    CLI::App& command =
        add_command("minimize", "Delete what adds no coverage from libFuzzer's corpus",
                    [this] { return minimize_command(path_); });
    add_path(command, "DIR", "The corpus, or its campaign's folder");
  }

  void add_show() {
    CLI::App& command =
        add_command("show", "Print a case as a reproducer, a drawing or compiler IR", [this] {
          return show_command(plan_.common.subject.selection, path_,
                              notation_names.parse(name_.empty() ? "yaml" : name_));
        });
    add_path(command, "PATH", "The case file");
    command.add_option("--as", name_, "What to print (default: yaml, with overloads resolved)")
        ->type_name(join(notation_names.names, "|"));
    add_target_flags(command);
  }

  void add_list() {
    CLI::App& command = add_command("list", "List operators, faults, profiles or targets", [this] {
      return list_command(topic_names.parse(name_),
                          mapped(subjects_.own_targets, &Descriptor::name));
    });
    command.add_option("WHAT", name_, "What to list")
        ->type_name(join(topic_names.names, "|"))
        ->required();
  }

  void add_profile() {
    CLI::App& command = add_command("profile", "Print a shipped profile, to copy and edit", [this] {
      return profile_command(name_.empty() ? "default" : name_);
    });
    command.add_option("NAME", name_, "See `skew list profiles` (default: default)")->type_name("");
  }

  void add_doctor() {
    CLI::App& command =
        add_command("doctor", "Try all that skew can use, and say what is missing", [this] {
          return doctor_command(subjects_.pythons.empty() ? "" : subjects_.pythons.front());
        });
    add(command, "--python");
  }

  // Only the Python package starts it, so the help leaves it out.
  void add_judge() {
    CLI::App& command = add_command("judge", "Judge the calls of a Python process", [this] {
      Channel caller(socket_);
      judge_live_calls(caller);
      return Exit::fine;
    });
    command.group("")->add_option("SOCKET", socket_)->required();
  }

  CLI::App app_{"skew finds where a compiled tensor program departs from eager LibTorch.", "skew"};
  std::map<std::string, std::function<Exit()>> actions_;
  Flags flags_;
  Subjects subjects_;
  Plan plan_;
  std::optional<std::string> campaign_file_;
  std::vector<std::string> paths_;
  std::string path_;
  std::string name_;
  std::string junit_;
  int socket_ = -1;
  bool json_ = false;
  bool git_bisect_ = false;
};

Exit run_or_complain(int argc, char** argv, const std::vector<OwnTarget>& own) {
  try {
    const Exit exit = CommandLine(own).run(argc, argv);
    if (!std::cout.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return exit;
  } catch (const InputError& error) {
    std::cerr << "skew: " << error.what() << '\n';
    return Exit::bad_input;
  } catch (const std::exception& error) {
    std::cerr << "skew: failed: " << error.what() << '\n';
    return Exit::broken;
  }
}

}  // namespace

int run_command_line(int argc, char** argv, const std::vector<OwnTarget>& own) {
  const Exit exit = run_or_complain(argc, argv, own);
  // Git would take these for a bad build.
  const bool is_mistake = exit == Exit::bad_input || exit == Exit::broken;
  const bool bisects = contains(std::span(argv, argc), std::string_view(git_bisect_flag));
  return static_cast<int>(is_mistake && bisects ? Exit::aborted : exit);
}

}  // namespace skew
