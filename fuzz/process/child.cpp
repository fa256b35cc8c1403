#include "fuzz/process/child.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <limits>
#include <system_error>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "graph/support/algorithm.h"
#include "graph/support/error.h"
#include "graph/support/text.h"

namespace skew {
namespace {

// Sockets and locks that the parent holds must close when it closes them.
void close_all_but(int socket, int log) {
  std::vector<int> open;
  std::error_code no_proc;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", no_proc)) {
    open.push_back(std::stoi(entry.path().filename()));
  }
  for (const int descriptor : open) {
    if (descriptor > STDERR_FILENO && descriptor != socket && descriptor != log) {
      close(descriptor);
    }
  }
}

[[noreturn]] void live_as_child(int socket, pid_t parent, const SanitizerLog& log,
                                const std::function<void(Channel&)>& body) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) {
    _exit(1);
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_IGN);
  }
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  log.divert_reports();
  close_all_but(socket, log.descriptor());
  Channel channel(socket);
  try {
    body(channel);
  } catch (const std::exception& error) {
    channel.send_error(error);
  }
  // The parent's destructors and exit handlers are not the child's to run.
  _exit(0);
}

}  // namespace

Channel::~Channel() {
  close(socket_);
}

void Channel::send(const Json& message) const {
  const std::string line = to_line(message);
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t sent = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      return;
    }
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
}

void Channel::send_error(const std::exception& error) const {
  send({{"exception", error.what()},
        {"bad_input", dynamic_cast<const InputError*>(&error) != nullptr}});
}

std::optional<Json> Channel::receive(double timeout_seconds) {
  const Clock::time_point start = Clock::now();
  size_t end = received_.find('\n');
  while (end == std::string::npos) {
    std::array<char, 16384> chunk{};
    const ssize_t count = closed_ ? 0 : recv(socket_, chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count > 0) {
      received_.append(chunk.data(), count);
      end = received_.find('\n', received_.size() - count);
      continue;
    }
    closed_ = count == 0 || (errno != EAGAIN && errno != EINTR);
    const double left = timeout_seconds - seconds_since(start);
    if (closed_ || left <= 0) {
      return std::nullopt;
    }
    wait_for_any(std::array{this}, left);
  }
  Json message = Json::parse(std::string_view(received_).substr(0, end));
  received_.erase(0, end + 1);
  if (message.contains("exception")) {
    const std::string cause = message["exception"];
    if (message["bad_input"]) {
      throw InputError(cause);
    }
    throw std::runtime_error(cause);
  }
  return message;
}

std::optional<Json> Channel::receive() {
  return receive(std::numeric_limits<double>::infinity());
}

void Channel::finish(double timeout_seconds) {
  shutdown(socket_, SHUT_WR);
  wait_for_any(std::array{this}, timeout_seconds);
}

void Channel::wait_for_any(std::span<Channel* const> channels, double timeout_seconds) {
  constexpr double longest_wait = 3600;
  std::vector<pollfd> waits =
      mapped(channels, [](const Channel* channel) { return pollfd{channel->socket_, POLLIN, 0}; });
  poll(waits.data(), waits.size(),
       1 + static_cast<int>(1000 * std::min(timeout_seconds, longest_wait)));
}

Child::Child(const std::function<void(Channel&)>& body) : channel_(start(body)) {}

int Child::start(const std::function<void(Channel&)>& body) {
  std::array<int, 2> sockets{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot open a socket to a worker");
  }
  std::cout.flush();
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    live_as_child(sockets[1], parent, log_, body);
  }
  const int cause = errno;
  close(sockets[1]);
  if (pid_ < 0) {
    close(sockets[0]);
    throw std::system_error(cause, std::generic_category(), "cannot start a worker");
  }
  return sockets[0];
}

std::string Child::end() {
  if (pid_ < 0) {
    return "";
  }
  // If it is already on its way out, the signal does not change how it ends.
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = -1;
  if (std::string report = described_report(log_.text()); !report.empty()) {
    return report;
  }
  return WIFSIGNALED(status) ? formatted("killed by a signal: {}", strsignal(WTERMSIG(status)))
                             : formatted("ended with exit code {}", WEXITSTATUS(status));
}

}  // namespace skew
