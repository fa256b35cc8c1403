// A Python worker that can run scripts and what is imported from them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process/scratch_folder.h"
#include "targets/script/cut.h"
#include "targets/script/import.h"
#include "targets/selection.h"

namespace skew {

bool is_script(const std::filesystem::path& path);

// It sets PYTHONPATH, so it belongs in a child process.
class ScriptHost {
 public:
  ScriptHost(const Selection& selection, std::vector<std::string> arguments);

  ScriptVerdict check(const std::filesystem::path& path, RunSettings settings = {}) const;
  // To its end, with nothing checked.
  ScriptEnding run(const std::filesystem::path& path, const RunSettings& settings) const;
  // In a new process with empty caches. Returns its exit code.
  int run_afresh(const std::string& source, bool vectors) const;
  Cut cut(const std::filesystem::path& path, const ScriptVerdict& verdict, size_t enough,
          const std::function<bool()>& should_stop) const;
  Import import(const std::filesystem::path& path, const ScriptVerdict& verdict,
                ImportedData data) const;
  TracedScript trace(const std::filesystem::path& path) const;

  // For others to start beside.
  const Target& target() const { return *target_; }
  Worker& worker() const { return target_->worker(); }
  // It starts the worker, and throws an InputError if the Python will not do.
  const std::string& torch_version() const { return target_->worker().torch_version(); }
  // About the compilers that scripts have used so far.
  std::vector<std::string> warnings() const;

 private:
  std::string backend_;
  std::vector<std::string> arguments_;
  Options options_;
  ScratchFolder modules_;
  std::unique_ptr<TorchTarget> target_;
};

// What a script's imported case is checked on.
Selection selection_for(const Import& import, const Selection& given);

}  // namespace skew
