#include "fuzz/commands/command_line.h"

#include <algorithm>
#include <iostream>

#include <CLI/CLI.hpp>
#include <sched.h>

#include "fuzz/commands/commands.h"
#include "fuzz/commands/flag_values.h"
#include "fuzz/commands/subjects.h"
#include "fuzz/libfuzzer/guided_worker.h"
#include "fuzz/libfuzzer/programs.h"
#include "fuzz/process/sanitizer.h"
#include "fuzz/version.h"
#include "graph/support/algorithm.h"
#include "graph/torch/settings.h"

namespace skew {
namespace {

constexpr std::string_view about_scripts =
    "A script is code, and skew runs it. It gets the arguments that follow `--`.";
constexpr std::string_view about_several = "--target and --python may be repeated.";

// The cores that this process may use, which under a scheduler are fewer than the machine's.
size_t available_cores() {
  cpu_set_t cores{};
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

// A flag whose text `take` parses and stores.
CLI::Option* add(CLI::App& command, const std::string& flag, const std::string& value,
                 const std::string& help, const std::function<void(const std::string&)>& take) {
  const auto named = [flag, take](const std::string& text) {
    try {
      take(text);
    } catch (const InputError& error) {
      throw InputError(flag.starts_with('-') ? formatted("{}: {}", flag, error.what())
                                             : error.what());
    }
  };
  return command.add_option_function<std::string>(flag, named, help)->type_name(value);
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version",
                          formatted("skew {} (PyTorch {})", skew_version(), libtorch_version()));
    app_.footer(
        "Exit codes: 0 nothing unexpected; 1 a finding or an unmet expectation; 2 bad usage or "
        "input;\n"
        "3 skew or its environment failed. `skew COMMAND --help` lists a command's flags.");
    app_.require_subcommand(1);
    add_fuzz();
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
  }

  Exit run(int argc, char** argv) {
    if (argc > 1 && argv[1][0] != '-' && !actions_.contains(argv[1])) {
      throw InputError(unknown_name(
          "command", argv[1], mapped(actions_, [](const auto& entry) { return entry.first; })));
    }
    char** end = std::find(argv, argv + argc, std::string_view("--"));
    subjects_.script_arguments.assign(std::min(end + 1, argv + argc), argv + argc);
    try {
      app_.parse(static_cast<int>(end - argv), argv);
    } catch (const CLI::ParseError& error) {
      if (argc == 1) {
        std::cerr << app_.help();
        return Exit::bad_input;
      }
      return app_.exit(error) == 0 ? Exit::fine : Exit::bad_input;
    }
    const std::string name = app_.get_subcommands().front()->get_name();
    settle_selection(name);
    choose_program(argv);
    take_gpu(selection());
    prepare_libtorch();
    return actions_.at(name)();
  }

 private:
  Selection& selection() { return campaign_.subject.selection; }

  void settle_selection(std::string_view command) {
    const bool takes_several = command == "replay" || command == "bisect" || command == "add";
    const bool takes_scripts = takes_several || command == "reduce" || command == "import";
    if (!takes_several && std::max(subjects_.targets.size(), subjects_.pythons.size()) > 1) {
      throw InputError(formatted("{} takes one --target and one --python", command));
    }
    if (!takes_scripts && !subjects_.script_arguments.empty()) {
      throw InputError(formatted("what follows -- is for a script, and {} runs none", command));
    }
    sort_unique(selection().faults);
    subjects_.common = campaign_.subject;
    // The default target of the others depends on what they are given.
    if (!takes_scripts || !subjects_.targets.empty()) {
      campaign_.subject = subjects_.for_cases().front();
    }
  }

  // Returns if this program can do what was asked, and else hands over to the sanitized one.
  void choose_program(char** argv) {
    const bool guided = campaign_.engine == Engine::libfuzzer;
    const char* flag = guided ? "--engine libfuzzer" : "--sanitize";

    if ((guided || sanitize_) && !selection().is_builtin()) {
      throw InputError(
          formatted("{} is for the built-in compiler, not for {}", flag, selection().target));
    }
    if ((guided || sanitize_) && selection().uses_gpu()) {
      throw InputError(formatted("{} is for the CPU; on a GPU, use compute-sanitizer", flag));
    }
    if (guided ? !has_libfuzzer() : sanitize_ && !is_sanitized_build()) {
      continue_sanitized(argv, flag);
    }
  }

  CLI::App& add_command(const std::string& name, const std::string& help,
                        std::function<Exit()> action) {
    actions_[name] = std::move(action);
    return *app_.add_subcommand(name, help);
  }

  void add_target_flags(CLI::App& command) {
    command
        .add_option("--target", subjects_.targets,
                    "What to test; see `skew list targets` (default: builtin, or a script's own)")
        ->type_name("NAME")
        ->allow_extra_args(false);
    command
        .add_option(
            "--python", subjects_.pythons,
            "The Python whose PyTorch is tested (default: the one that skew was built with)")
        ->type_name("PATH")
        ->allow_extra_args(false);
    add(command, "--backend", "interp|llvm|cuda", "Use only this back end of the built-in compiler",
        [this](const std::string& text) {
          selection().backend = compiler::backend_names.parse(text);
          selection().device = text == "cuda" ? text : selection().device;
        });
    add(command, "--device", "cpu|cuda[:N,...]", "Where tensors live (default: cpu)",
        [this](const std::string& text) { select_device(selection(), text); });
    command
        .add_option("--fault", selection().faults,
                    "Plant a bug in the built-in compiler; see `skew list faults`")
        ->type_name("NAME")
        ->allow_extra_args(false);
    add(command, "--timeout", "TIME",
        "What counts as a hang (default: 20s; for PyTorch targets or a GPU, 2m)",
        [this](const std::string& text) { selection().timeout_seconds = parse_duration(text); });
  }

  void add_sanitize(CLI::App& command) {
    command.add_flag("--sanitize", sanitize_, "Run the built-in compiler under ASan and UBSan");
  }

  void add_engine_flags(CLI::App& command) {
    add(command, "--engine", join(engine_names.names, "|"),
        "libfuzzer follows the built-in compiler's coverage, under sanitizers (default: random)",
        [this](const std::string& text) { campaign_.engine = engine_names.parse(text); });
    add_sanitize(command);
  }

  void add_fail_on(CLI::App& command) {
    add(command, "--fail-on", "low|medium|high",
        "The least severity that gives exit code 1 (default: medium)",
        [this](const std::string& text) { fail_on_ = severity_names.parse(text); });
  }

  void add_time(CLI::App& command, const std::string& help) {
    add(command, "--time", "TIME", help,
        [this](const std::string& text) { campaign_.seconds = parse_duration(text); });
  }

  void add_generator_flags(CLI::App& command, const std::string& default_seed) {
    add(command, "--seed", "N",
        formatted("The same seed gives the same cases (default: {})", default_seed),
        [this](const std::string& text) { campaign_.seed = parse_count(text); });
    add(command, "--profile", "NAME|FILE", "What to generate; see `skew list profiles`",
        [this](const std::string& text) { campaign_.profile = text; });
    add(command, "--corpus", "PATH",
        "Cases to mutate and splice. Under libFuzzer, its own corpus (default: corpus in --out, or "
        "else skew-out/corpus)",
        [this](const std::string& text) { campaign_.corpus = text; });
  }

  CLI::Option* add_out(CLI::App& command, const std::string& help) {
    return add(command, "--out", "DIR", help,
               [this](const std::string& text) { campaign_.folder = text; });
  }

  void add_fuzz() {
    CLI::App& command = add_command("fuzz", "Run or resume a campaign",
                                    [this] { return fuzz_command(campaign_, fail_on_); });
    add_time(command, "Stop after this wall time, as in 45s, 10m or 8h (default: at Ctrl-C)");
    add(command, "--cases", "N", "Stop when the whole campaign has checked this many",
        [this](const std::string& text) { campaign_.cases = parse_count(text); });
    add(command, "--max-findings", "N", "Stop when the whole campaign has this many",
        [this](const std::string& text) {
          campaign_.most_findings = parse_count(text);
          if (campaign_.most_findings == 0U) {
            throw InputError("it must be at least 1");
          }
        });
    add_generator_flags(command, "a random one");
    add_engine_flags(command);
    add(command, "--jobs", "N", "Workers (default: one for each core)",
        [this](const std::string& text) {
          campaign_.jobs = parse_count(text);
          if (campaign_.jobs == 0 || campaign_.jobs > lane_count) {
            throw InputError(formatted("there must be from 1 to {} jobs", lane_count));
          }
        });
    add(command, "--shard", "I/N", "Check only part I, from 0, of N",
        [this](const std::string& text) { campaign_.shard = parse_shard(text); });
    add_out(command,
            "The campaign's folder; one that exists is resumed (default: a new one in skew-out/)");
    add_target_flags(command);
    add_fail_on(command);
  }

  void add_replay() {
    CLI::App& command =
        add_command("replay", "Check case files, scripts or folders of them",
                    [this] { return replay_command(subjects_, replay_, fail_on_); });
    command.add_option("PATH", replay_.paths, "Case files, scripts and folders")
        ->type_name("")
        ->required();
    command.add_flag("--json", replay_.json, "Print the results as JSON");
    command.add_option("--junit", replay_.junit, "Also write them as JUnit XML")->type_name("FILE");
    add(command, "--jobs", "N", "Workers (default: one for each 8 files, up to one a core)",
        [this](const std::string& text) {
          replay_.jobs = parse_count(text);
          if (replay_.jobs == 0U) {
            throw InputError("it must be at least 1");
          }
        });
    command.footer(formatted("{} {}", about_several, about_scripts));
    add_sanitize(command);
    add_target_flags(command);
    add_fail_on(command);
  }

  void add_reduce() {
    CLI::App& command = add_command(
        "reduce", "Reduce one failing case or script to a finding folder",
        [this] { return reduce_command(subjects_, path_, campaign_.folder, campaign_.seconds); });
    command.add_option("PATH", path_, "The case file or script")->type_name("")->required();
    command.footer(std::string(about_scripts));
    add_out(command, "The folder to write")->required();
    add_time(command, "Stop after this wall time, and keep the best so far, as Ctrl-C does");
    add_sanitize(command);
    add_target_flags(command);
  }

  void add_import() {
    CLI::App& command = add_command("import", "Turn a bug report's script into a case", [this] {
      return import_command(subjects_, path_, campaign_.folder);
    });
    command.add_option("SCRIPT", path_, "The Python script")->type_name("")->required();
    add_out(command, "The case file to write")->type_name("CASE.yaml")->required();
    add_target_flags(command);
    command.footer(std::string(about_scripts));
  }

  void add_bisect() {
    CLI::App& command =
        add_command("bisect", "Blame a stage, a pass or option, or a version",
                    [this] { return bisect_command(subjects_, path_, replay_.json); });
    command.add_option("PATH", path_, "A case file, a script or a finding's folder")
        ->type_name("")
        ->required();
    command.add_flag("--json", replay_.json, "Print the results as JSON");
    add_target_flags(command);
    command.footer(formatted("{} {}", about_several, about_scripts));
  }

  void add_add() {
    CLI::App& command = add_command("add", "Add findings to a regression corpus", [this] {
      return add_to_corpus_command(subjects_, replay_.paths, campaign_.folder, path_);
    });
    command.add_option("PATH", replay_.paths, "Findings' folders, case files or scripts")
        ->type_name("")
        ->required();
    add(command, "--to", "DIR", "The corpus, or a folder in it", [this](const std::string& text) {
      campaign_.folder = text;
    })->required();
    command.add_option("--name", path_, "The new file's name (default: that of PATH)")
        ->type_name("NAME");
    add_target_flags(command);
    command.footer(formatted("{} {}", about_several, about_scripts));
  }

  void add_gen() {
    CLI::App& command = add_command("gen", "Write generated cases without checking them", [this] {
      if (!path_.empty()) {
        return gen_from_command(selection(), path_, campaign_.folder);
      }
      return gen_command(campaign_);
    });
    add(command, "--count", "N", "How many (default: 10)",
        [this](const std::string& text) { campaign_.cases = parse_count(text); });
    add_generator_flags(command, "0");
    command.add_option("--from", path_, "Write the cases of a file or a corpus from libFuzzer")
        ->type_name("PATH")
        ->excludes("--count", "--seed");
    add_out(command, "The folder to write them to")->required();
    add_target_flags(command);
  }

  void add_minimize() {
    CLI::App& command =
        add_command("minimize", "Delete what adds no coverage from libFuzzer's corpus",
                    [this] { return minimize_command(path_); });
    command.add_option("DIR", path_, "The corpus, or its campaign's folder")
        ->type_name("")
        ->required();
  }

  void add_show() {
    CLI::App& command =
        add_command("show", "Print a case as a reproducer, a drawing or compiler IR",
                    [this] { return show_command(selection(), path_, notation_); });
    command.add_option("PATH", path_, "The case file")->type_name("")->required();
    add(command, "--as", join(notation_names.names, "|"),
        "What to print (default: yaml, with overloads resolved)",
        [this](const std::string& text) { notation_ = notation_names.parse(text); });
    add_target_flags(command);
  }

  void add_list() {
    CLI::App& command = add_command("list", "List operators, faults, profiles or targets",
                                    [this] { return list_command(topic_); });
    add(command, "WHAT", join(topic_names.names, "|"), "What to list",
        [this](const std::string& text) { topic_ = topic_names.parse(text); })
        ->required();
  }

  void add_profile() {
    CLI::App& command = add_command("profile", "Print a shipped profile, to copy and edit",
                                    [this] { return profile_command(campaign_.profile); });
    command.add_option("NAME", campaign_.profile, "See `skew list profiles` (default: default)")
        ->type_name("");
  }

  CLI::App app_{"skew finds where a compiled tensor program departs from eager LibTorch.", "skew"};
  std::map<std::string, std::function<Exit()>> actions_;
  Campaign campaign_{.jobs = std::min(available_cores(), lane_count)};
  Severity fail_on_ = Severity::medium;
  bool sanitize_ = false;
  Subjects subjects_;
  ReplayFlags replay_{.cores = available_cores()};
  std::string path_;
  Notation notation_ = Notation::yaml;
  Topic topic_ = Topic::ops;
};

}  // namespace

int run_command_line(int argc, char** argv) {
  try {
    const Exit exit = CommandLine().run(argc, argv);
    if (!std::cout.flush()) {
      throw std::runtime_error("cannot write to standard output");
    }
    return static_cast<int>(exit);
  } catch (const InputError& error) {
    std::cerr << "skew: " << error.what() << '\n';
    return static_cast<int>(Exit::bad_input);
  } catch (const std::exception& error) {
    std::cerr << "skew: failed: " << error.what() << '\n';
    return static_cast<int>(Exit::broken);
  }
}

}  // namespace skew
