// What a row of PyTorch's targets comes to for campaigns and triage.
#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "graph/case/options.h"
#include "targets/selection.h"
#include "targets/torch/compilation.h"
#include "targets/torch/confirm.h"
#include "targets/torch/cures.h"
#include "targets/torch/environment.h"
#include "targets/torch/inductor_options.h"
#include "targets/torch/torch_target.h"

namespace skew {
namespace {

// One row stands for all other backends.
TorchRow named(TorchRow row, const Selection& selection) {
  row.name = selection.target;
  return row;
}

std::vector<OptionRange> inductor_options_for(const Selection& selection) {
  return inductor_options(selection.device);
}

PythonWay python_way(const TorchRow& row) {
  const auto print = [row](const Selection& selection, const Case& test, const TargetFacts& facts,
                           const Trimmings& trimmings) {
    PythonScript script = standalone(with_options(test, active_among(selection.options)),
                                     named(row, selection), trimmings, folder_if_lent(facts.cxx));
    script.prelude = selection.prelude.source;
    return script;
  };
  const auto run = [is_inductor = row.name == "inductor"](
                       const Selection& selection, const Target& host, const std::string& script,
                       bool compiles, bool vectors) {
    const TorchSettings settings = torch_settings_of(selection);
    // A prelude may set anything before its imports, and importing may start a GPU's driver.
    if (is_inductor && settings.prelude.empty() && !settings.uses_gpu && !(vectors && compiles)) {
      Preloader& preloader = dynamic_cast<const TorchTarget&>(host).worker().preloader();
      return preloader.run(script, compiles, settings.timeout_seconds);
    }
    return run_reproducer(
        settings, script,
        {.code = vectors ? CpuCode::as_probed : CpuCode::scalar, .compiles = compiles});
  };
  const auto command = [](const Selection& selection) {
    return shell_word(from_anywhere(torch_settings_of(selection).python));
  };
  const auto environment = [](const Target& host) {
    return dynamic_cast<const TorchTarget&>(host)
        .worker()
        .ask({{"do", "describe_environment"}})
        .get<std::string>();
  };
  return {print, run, command, environment};
}

std::vector<Cure> cures_on(const TorchRow& row, const Trial& trial) {
  if (!row.find_cure) {
    return cures_in_pytorch(trial, row.switches);
  }
  const std::optional<Cure> cure = row.find_cure(trial);
  return cure ? std::vector{*cure} : std::vector<Cure>();
}

ReachNews take_reach(Target& target) {
  return dynamic_cast<TorchTarget&>(target).worker().take_reach();
}

using ModelFiles = decltype(Descriptor::model_files);

// None if the model cannot be made.
std::map<std::string, std::string> model_files(TorchRow row, const Selection& selection,
                                               const Target& host, const Case& test) {
  const ScratchFolder folder(torch_settings_of(selection).scratch);
  row.loader = row.saver;
  row.options[std::string(runtime_prefix) + "folder"] = folder.path().string();
  TorchTarget saving(dynamic_cast<const TorchTarget&>(host), row, Scrutiny::full);
  std::map<std::string, std::string> files;
  if (!saving.run_compiled(test).back().failure) {
    files["run_model.py"] = row.model_script;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(folder.path())) {
      if (!file.filename().string().starts_with('.')) {
        files[file.filename()] = read_file(file);
      }
    }
  }
  return files;
}

}  // namespace

TorchSettings torch_settings_of(const Selection& selection) {
  return {.target = selection.target,
          .python = selection.python.empty() ? default_python() : selection.python,
          .timeout_seconds = selection.timeout(),
          .uses_gpu = selection.uses_gpu(),
          .options = active_among(selection.options),
          .prelude = selection.prelude.source};
}

Descriptor describe(const TorchRow& row) {
  const auto start = [row](const Selection& selection, const Start& how) {
    const auto* sibling = dynamic_cast<const TorchTarget*>(how.beside);
    const TorchSettings settings = torch_settings_of(selection);
    return sibling != nullptr && sibling->settings().prelude == settings.prelude
               ? std::make_unique<TorchTarget>(*sibling, settings, named(row, selection),
                                               how.scrutiny)
               : std::make_unique<TorchTarget>(settings, named(row, selection));
  };
  return {.name = row.name,
          .start = start,
          .contract = row.contract,
          .has_worker = true,
          .timeout_seconds = TorchSettings().timeout_seconds,
          .builds_kernels = row.uses_inductor(),
          .runs_scripts = row.adapter.empty() && !row.exports,
          .is_listed = row.is_listed,
          .share_of_huge = row.loader.empty() ? 1 : 0.2,
          .options = row.uses_inductor() ? inductor_options_for : nullptr,
          .screens = row.screens,
          .program_screen = row.program_screen,
          .take_reach = row.loader.empty() ? take_reach : nullptr,
          .earlier_stages = row.earlier_stages,
          .is_witness = row.is_witness,
          .find_cures = [row](const Trial& trial) { return cures_on(row, trial); },
          .find_cause =
              [row](const Trial& trial) {
                return row.find_cure ? row.find_cure(trial) : cause_in_pytorch(trial, row.switches);
              },
          .cure_among = cure_in_pytorch_among,
          .python = python_way(row),
          .model_files = row.saver.empty() ? ModelFiles() : std::bind_front(model_files, row)};
}

}  // namespace skew
