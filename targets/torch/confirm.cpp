#include "targets/torch/confirm.h"

#include <cstdlib>

#include "base/files.h"
#include "targets/torch/environment.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr double start_up_seconds = 180;

std::vector<std::string> variables_for(const fs::path& folder, CpuCode code) {
  std::vector<std::string> variables{
      formatted("TORCHINDUCTOR_CACHE_DIR={}", (folder / "cache").string()),
      "TORCHINDUCTOR_COMPILE_THREADS=1"};
  if (code == CpuCode::scalar) {
    variables.emplace_back("TORCHINDUCTOR_VEC_ISA_OK=0");
  }
  return variables;
}

std::string without_folder(std::string output, const fs::path& folder) {
  const std::string here = (folder / "").string();
  for (size_t at = 0; (at = output.find(here, at)) != std::string::npos;) {
    output.erase(at, here.size());
  }
  return output;
}

}  // namespace

FreshRun run_reproducer(const TorchSettings& settings, const std::string& script,
                        const FreshStart& start) {
  const ScratchFolder folder(settings.scratch);
  write_file(folder.path() / "repro.py", script);
  std::vector<std::string> command{settings.python, folder.path() / "repro.py"};
  if (!start.argument.empty()) {
    command.push_back(start.argument);
  }
  std::vector<std::string> environment = variables_for(folder.path(), start.code);
  if (!start.compiles) {
    environment.emplace_back("TORCHDYNAMO_DISABLE=1");
  }
  // The worker finds a user's backend in the current folder too.
  if (settings.target.find(':') != std::string::npos) {
    std::error_code deleted;
    const char* inherited = std::getenv("PYTHONPATH");
    environment.push_back(formatted("PYTHONPATH={}:{}", inherited != nullptr ? inherited : "",
                                    std::filesystem::current_path(deleted).string()));
  }
  Child process({std::move(command), for_pytorch(settings.python, std::move(environment)),
                 folder.path() / "log"});
  process.receive(settings.timeout_seconds + start_up_seconds);
  const Ending ending = process.end();
  return {ending.timed_out || ending.signal != 0 ? -1 : ending.exit_code,
          without_folder(process.log_tail(), folder.path())};
}

Preloader::Preloader(const std::string& python, const fs::path& scratch)
    : folder_(scratch),
      process_({running_module(python, folder_.path(), "preloader"),
                for_pytorch(python, variables_for(folder_.path() / "run", CpuCode::scalar)),
                folder_.path() / "log"}) {}

FreshRun Preloader::run(const std::string& script, bool compiles, double timeout_seconds) {
  const fs::path folder = folder_.path() / "run";
  fs::remove_all(folder);
  fs::create_directories(folder);
  write_file(folder / "repro.py", script);
  process_.clear_log();
  process_.channel().send(
      {{"do", "run"},
       {"script", (folder / "repro.py").string()},
       {"variables", compiles ? Json::object() : Json{{"TORCHDYNAMO_DISABLE", "1"}}}});
  const std::optional<Json> reply = process_.receive(timeout_seconds + start_up_seconds);
  is_alive_ = reply.has_value();
  if (!is_alive_) {
    process_.end();
  }
  return {reply ? std::max(reply->at("code").get<int>(), -1) : -1,
          without_folder(process_.log_tail(), folder)};
}

}  // namespace skew
