#include "targets/torch/confirm.h"

#include <cstdlib>

#include "base/files.h"
#include "base/process/scratch_folder.h"
#include "targets/torch/environment.h"

namespace skew {

FreshRun run_reproducer(const TorchSettings& settings, const std::string& script,
                        const FreshStart& start) {
  constexpr double start_up_seconds = 180;
  const ScratchFolder folder(settings.scratch);
  write_file(folder.path() / "repro.py", script);
  std::vector<std::string> command{settings.python, folder.path() / "repro.py"};
  if (!start.argument.empty()) {
    command.push_back(start.argument);
  }
  std::vector<std::string> environment{
      formatted("TORCHINDUCTOR_CACHE_DIR={}", (folder.path() / "cache").string()),
      "TORCHINDUCTOR_COMPILE_THREADS=1"};
  if (!start.compiles) {
    environment.emplace_back("TORCHDYNAMO_DISABLE=1");
  }
  if (start.code == CpuCode::scalar) {
    environment.emplace_back("TORCHINDUCTOR_VEC_ISA_OK=0");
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
  std::string output = process.log_tail();
  const std::string here = (folder.path() / "").string();
  for (size_t at = 0; (at = output.find(here, at)) != std::string::npos;) {
    output.erase(at, here.size());
  }
  return {ending.timed_out || ending.signal != 0 ? -1 : ending.exit_code, output};
}

}  // namespace skew
