// Checking files one after another, in one process of `skew replay`.
#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "fuzz/commands/replay_files.h"
#include "fuzz/commands/subjects.h"
#include "reports/render/replay_results.h"

namespace skew {

// Each file gets one call of `on_result` or `on_error`, in order.
struct ReplayJob {
  Subject subject;
  std::vector<std::string> script_arguments;
  Severity fail_on = Severity::medium;
  std::function<void(const ReplayResult&)> on_result;
  std::function<void(const std::string&)> on_error;
  std::function<void(const std::string&)> on_warning;
  std::function<void(size_t calls, const Outcome& so_far)> on_progress;  // Of a script.

  void run(std::span<const ReplayFile> files) const;
};

}  // namespace skew
