#include "fuzz/process/child.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <system_error>
#include <utility>

#include <unistd.h>

#include "graph/support/algorithm.h"
#include "graph/support/error.h"
#include "graph/support/text.h"
#include "targets/process/lifetime.h"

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
  tie_to_parent(parent);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    std::signal(signal, SIG_IGN);
  }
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

void Channel::send(const Json& message) const {
  socket_.send(to_line(message));
}

void Channel::send_error(const std::exception& error) const {
  send({{"exception", error.what()},
        {"bad_input", dynamic_cast<const InputError*>(&error) != nullptr}});
}

std::optional<Json> Channel::receive(double timeout_seconds) {
  const std::optional<std::string> line = socket_.receive(timeout_seconds);
  if (!line) {
    return std::nullopt;
  }
  Json message = Json::parse(*line);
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
  socket_.stop_sending();
  wait_for_any(std::array{this}, timeout_seconds);
}

void Channel::wait_for_any(std::span<Channel* const> channels, double timeout_seconds) {
  LineSocket::wait_for_any(mapped(channels, [](Channel* channel) { return &channel->socket_; }),
                           timeout_seconds);
}

Child::Child(const std::function<void(Channel&)>& body) : channel_(start(body)) {}

int Child::start(const std::function<void(Channel&)>& body) {
  const std::array<int, 2> sockets = open_socket_pair();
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

double Child::seconds_starved() const {
  double nanoseconds_running = 0;
  double nanoseconds_waiting = 0;
  std::ifstream(formatted("/proc/{}/schedstat", pid_)) >> nanoseconds_running >>
      nanoseconds_waiting;
  return nanoseconds_waiting * 1e-9;
}

std::string Child::end() {
  if (pid_ < 0) {
    return "";
  }
  // If it is already on its way out, the signal does not change how it ends.
  kill(pid_, SIGKILL);
  const auto ending = reap(std::exchange(pid_, -1));
  std::string report = described_report(log_.text());
  return report.empty() ? to_text(ending) : report;
}

}  // namespace skew
