#include "targets/script/host.h"

#include <cstdlib>

#include "graph/case/options.h"
#include "targets/torch/confirm.h"

namespace skew {

namespace fs = std::filesystem;

bool is_script(const fs::path& path) {
  return path.extension() == ".py" || path.extension() == ".PY";
}

ScriptHost::ScriptHost(const Selection& selection, std::vector<std::string> arguments)
    : backend_(selection.descriptor().runs_scripts ? selection.target : ""),
      arguments_(std::move(arguments)),
      options_(selection.options) {
  const char* inherited = std::getenv("PYTHONPATH");
  const std::string path = modules_.path().string();
  setenv("PYTHONPATH", (inherited != nullptr ? formatted("{}:{}", inherited, path) : path).c_str(),
         1);
  target_ = std::make_unique<TorchTarget>(torch_settings_of(selection.on("eager")));
}

ScriptVerdict ScriptHost::check(const fs::path& path, RunSettings settings) const {
  settings.backend = settings.backend.empty() ? backend_ : settings.backend;
  for (const auto& [name, value] : options_) {
    if (!name.starts_with("inductor.")) {
      throw InputError(formatted("{}: --option {} is for cases; a script takes only Inductor's",
                                 path.string(), name));
    }
    settings.options.try_emplace(name, value);
  }
  return check_script(*target_, {path, arguments_}, std::move(settings));
}

ScriptEnding ScriptHost::run(const fs::path& path, const RunSettings& settings) const {
  ScriptRun run(worker(), {path, arguments_}, settings);
  run.next_call();
  return run.ending();
}

int ScriptHost::run_afresh(const std::string& source, bool vectors) const {
  return run_reproducer(target_->settings(), source,
                        {vectors ? CpuCode::as_probed : CpuCode::scalar})
      .exit_code;
}

Cut ScriptHost::cut(const fs::path& path, const ScriptVerdict& verdict, size_t enough,
                    const std::function<bool()>& should_stop) const {
  return cut_down(*target_, {path, arguments_}, verdict, enough, should_stop);
}

Import ScriptHost::import(const fs::path& path, const ScriptVerdict& verdict,
                          ImportedData data) const {
  return import_script(*target_, {path, arguments_}, backend_, verdict, data, modules_.path());
}

TracedScript ScriptHost::trace(const fs::path& path) const {
  TracedScript traced = trace_script(*target_, {path, arguments_});
  traced.test = with_options(std::move(traced.test), inert_among(options_));
  return traced;
}

std::vector<std::string> ScriptHost::warnings() const {
  return target_->worker().is_inductor_warm() ? TorchTarget(*target_, "inductor").facts().warnings
                                              : std::vector<std::string>();
}

Selection selection_for(const Import& import, const Selection& given) {
  Selection selection = given.on(import.target);
  selection.device = import.test.device;
  selection.prelude = import.prelude.source.empty() ? given.prelude : import.prelude;
  selection.options.insert(import.options.begin(), import.options.end());
  return selection;
}

}  // namespace skew
