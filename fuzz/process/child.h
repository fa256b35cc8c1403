// Forked children, for whatever can crash or hang, and the messages that pass to and from them.
//
// A fork needs no new start of LibTorch, which takes a third of a second. The process that forks
// runs no compiled code itself, so each child starts clean.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include <sys/types.h>

#include "fuzz/process/sanitizer.h"
#include "reports/json.h"
#include "targets/process/line_socket.h"

namespace skew {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

// One end of a socket that carries a JSON value a line.
class Channel {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  // A closed other end shows when reading.
  void send(const Json& message) const;
  // The other end throws it when it comes to read it.
  void send_error(const std::exception& error) const;
  // Nothing if the time runs out, or the other end is closed. An exception that ended the child at
  // the other end is thrown again here.
  std::optional<Json> receive(double timeout_seconds);
  // Without a time limit.
  std::optional<Json> receive();
  bool is_closed() const { return socket_.is_closed(); }
  // Says that nothing more will be sent, and waits a while for the other end to close.
  void finish(double timeout_seconds);

  // Returns when one of them has something to read, a signal arrives or the time runs out.
  static void wait_for_any(std::span<Channel* const> channels, double timeout_seconds);

 private:
  LineSocket socket_;
};

// It dies with its parent, and leaves interrupts to it.
class Child {
 public:
  explicit Child(const std::function<void(Channel&)>& body);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { end(); }

  Channel& channel() { return channel_; }
  // How long it has been ready to run with no processor free for it; 0 if Linux does not say.
  double seconds_starved() const;
  // Kills it if it still runs, and says how it ended: "killed by a signal: Aborted". If a
  // sanitizer ended it, the first line names the error, and the report follows.
  std::string end();

 private:
  // Sets `pid_`, and returns the parent's socket.
  int start(const std::function<void(Channel&)>& body);

  SanitizerLog log_;
  pid_t pid_ = -1;
  Channel channel_;
};

}  // namespace skew
