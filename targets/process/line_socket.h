// One end of a socket that carries lines of text between a process and its child.
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace skew {

// As a time limit.
inline constexpr double for_ever = std::numeric_limits<double>::infinity();

// Both ends close on exec.
std::array<int, 2> open_socket_pair();

class LineSocket {
 public:
  explicit LineSocket(int descriptor) : descriptor_(descriptor) {}
  LineSocket(const LineSocket&) = delete;
  LineSocket& operator=(const LineSocket&) = delete;
  ~LineSocket();

  // `text` holds its own line ends. A closed other end shows when reading.
  void send(std::string_view text) const;
  // Nothing if the time runs out, or the other end is closed.
  std::optional<std::string> receive(double timeout_seconds);
  bool is_closed() const { return closed_; }
  void stop_sending() const;

  // Returns when one of them has something to read, a signal arrives or the time runs out.
  static void wait_for_any(std::span<LineSocket* const> sockets, double timeout_seconds);

 private:
  int descriptor_;
  std::string received_;
  bool closed_ = false;
};

}  // namespace skew
