// The one way to start, talk to, limit and end a child process.
//
// A fork needs no new start of LibTorch, which takes a third of a second. The process that forks
// runs no compiled code itself, so each child starts clean.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/process/channel.h"
#include "base/process/sanitizer.h"

namespace skew {

struct Ending {
  bool timed_out = false;  // It was still running.
  int signal = 0;
  int exit_code = 0;
  std::string report;  // A sanitizer's. Its first line names the error.

  // SIGKILL comes from a user, or from the kernel when memory is short, and says nothing of the
  // work at hand. Such work is tried this many times.
  bool was_killed() const;
  static constexpr int tries_after_kills = 4;
};

// The report, "killed by a signal: Aborted", "ended with exit code 3" or "no answer in time".
std::string to_text(const Ending& ending);

// Another program. It leads its own process group, and has the channel as descriptor 3.
struct Command {
  std::vector<std::string> words;
  // NAME=value entries that override this process's. An empty value unsets.
  std::vector<std::string> environment;
  std::filesystem::path log;  // For standard output and error.
};

// It dies with the thread that started it, and leaves no core file. A forked copy of this object
// leaves it alone.
class Child {
 public:
  // A fork, which leaves interrupts to its parent. What `body` throws is sent to the parent.
  explicit Child(const std::function<void(Channel&)>& body);
  // Throws an InputError if the program cannot be run.
  explicit Child(Command command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  Channel& channel() { return channel_; }

  // Nothing if it has ended, the time ran out or `give_up` said so. Unlike the channel, this sees
  // the end of a child whose own children hold the socket open.
  std::optional<Json> receive(double timeout_seconds,
                              const std::function<bool()>& give_up = nullptr);

  // Kills it, or its whole group, and says how it had ended.
  Ending end();

  bool is_mine() const;
  size_t resident_bytes() const;
  // How long it has been ready to run with no processor free for it; 0 if Linux does not say.
  double seconds_starved() const;

  std::string log_tail() const;
  void clear_log() const;

 private:
  // Returns the parent's socket. `live` gets the child's, and never returns.
  int start(const std::function<void(int)>& live);
  int start(Command command);
  bool has_ended() const;

  std::filesystem::path log_;  // Only another program has one.
  SanitizerLog reports_;
  pid_t owner_;
  pid_t pid_ = -1;
  Channel channel_;
};

// Of a process and all that descend from it.
size_t resident_bytes_of(pid_t process);

}  // namespace skew
