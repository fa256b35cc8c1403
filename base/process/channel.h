// One end of the socket between a process and its child. python/skew/channel.py is the other end
// for a Python child.
//
// A frame is "skw", a byte that says whether a file comes with it, the length of its text in four
// bytes, and that text, which is JSON. The file lies in memory and holds the bytes of tensors.
#pragma once

#include <chrono>
#include <cstddef>
#include <deque>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include <sys/types.h>

#include "base/json.h"

namespace skew {

using Clock = std::chrono::steady_clock;
using ByteSpan = std::span<const std::byte>;

inline constexpr double for_ever = std::numeric_limits<double>::infinity();

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class Channel {
 public:
  explicit Channel(int socket);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  // A closed other end shows when reading.
  void send(const Json& message, ByteSpan attached = {}) const;
  // The other end throws it when it comes to read it.
  void send_error(const std::exception& error) const;

  // Nothing if the time runs out, or the other end is closed or sends what is no frame.
  std::optional<Json> receive(double timeout_seconds = for_ever);
  // What came with the latest message. It stays mapped until the next.
  ByteSpan attached() const { return attached_; }
  bool is_closed() const { return closed_; }

  // Says that nothing more will be sent, and waits a while for the other end to close.
  void finish(double timeout_seconds);

  // Returns when one of them has something to read, a signal arrives or the time runs out.
  static void wait_for_any(std::span<Channel* const> channels, double timeout_seconds);

 private:
  bool read_some();
  std::optional<std::string> take_frame();
  void unmap();

  int socket_;
  pid_t owner_;
  std::string received_;
  std::deque<int> files_;
  ByteSpan attached_;
  bool closed_ = false;
};

}  // namespace skew
