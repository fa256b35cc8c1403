// A supervised child process that runs another program.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "targets/process/lifetime.h"
#include "targets/process/line_socket.h"
#include "targets/process/scratch_folder.h"

namespace skew {

using Seconds = std::chrono::duration<double>;

// As a shell finds it: a name without a slash is looked up on PATH.
std::optional<std::string> find_program(const std::string& name);

// The child leads its own process group, has a socket to this process as descriptor 3, and dies
// with the thread that started it. A forked copy of this object leaves it alone.
class Process {
 public:
  // `environment` holds NAME=value entries that override this process's; an empty value unsets.
  // Standard output and error go to `log`. Throws an InputError if there is no such program.
  Process(std::vector<std::string> command, std::vector<std::string> environment,
          std::filesystem::path log);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // A dead child shows when its answer is read.
  void write_line(const std::string& line) const;
  // Nothing if the child ended, the time ran out or `give_up` said so.
  std::optional<std::string> read_line(Seconds timeout,
                                       const std::function<bool()>& give_up = nullptr);

  // Kills the whole group, and says how the child had ended, if it had.
  Ending stop();

  bool is_mine() const;
  size_t resident_bytes() const;
  std::string log_tail() const;
  void clear_log() const;

 private:
  bool has_ended() const;

  std::filesystem::path log_;
  pid_t owner_;
  pid_t child_ = -1;
  std::unique_ptr<LineSocket> socket_;
};

}  // namespace skew
