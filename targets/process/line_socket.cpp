#include "targets/process/line_socket.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "graph/support/algorithm.h"

namespace skew {

std::array<int, 2> open_socket_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a socket to a worker");
  }
  return ends;
}

LineSocket::~LineSocket() {
  close(descriptor_);
}

void LineSocket::send(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t sent = ::send(descriptor_, text.data(), text.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return;
    }
    text.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

std::optional<std::string> LineSocket::receive(double timeout_seconds) {
  const auto start = std::chrono::steady_clock::now();
  size_t end = received_.find('\n');
  while (end == std::string::npos) {
    std::array<char, 16384> chunk{};
    const ssize_t count = closed_ ? 0 : recv(descriptor_, chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count > 0) {
      received_.append(chunk.data(), count);
      end = received_.find('\n', received_.size() - count);
      continue;
    }
    closed_ = count == 0 || (errno != EAGAIN && errno != EINTR);
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (closed_ || spent.count() >= timeout_seconds) {
      return std::nullopt;
    }
    wait_for_any(std::array{this}, timeout_seconds - spent.count());
  }
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

void LineSocket::stop_sending() const {
  shutdown(descriptor_, SHUT_WR);
}

void LineSocket::wait_for_any(std::span<LineSocket* const> sockets, double timeout_seconds) {
  constexpr double longest_wait = 3600;
  std::vector<pollfd> waits = mapped(
      sockets, [](const LineSocket* socket) { return pollfd{socket->descriptor_, POLLIN, 0}; });
  poll(waits.data(), waits.size(),
       1 + static_cast<int>(1000 * std::min(timeout_seconds, longest_wait)));
}

}  // namespace skew
