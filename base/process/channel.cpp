#include "base/process/channel.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <system_error>

#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/algorithm.h"

namespace skew {
namespace {

struct FrameHeader {
  std::array<char, 3> mark{'s', 'k', 'w'};
  uint8_t has_file = 0;
  uint32_t length = 0;
};

// Bytes for a socket, with room for one descriptor beside them.
struct Envelope {
  Envelope(char* bytes, size_t size) : part{bytes, size} {}
  Envelope(const Envelope&) = delete;
  Envelope& operator=(const Envelope&) = delete;
  ~Envelope() = default;

  iovec part;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &part,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
};

int file_holding(ByteSpan bytes) {
  const int file = memfd_create("skew", MFD_CLOEXEC);
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot share tensors");
    }
    bytes = bytes.subspan(std::max<ssize_t>(written, 0));
  }
  return file;
}

}  // namespace

Channel::Channel(int socket) : socket_(socket), owner_(getpid()) {}

// A forked child has closed its copies already, and may use their numbers for other files.
Channel::~Channel() {
  if (getpid() == owner_) {
    close(socket_);
    std::ranges::for_each(files_, close);
  }
  unmap();
}

void Channel::unmap() {
  if (!attached_.empty()) {
    munmap(const_cast<std::byte*>(attached_.data()), attached_.size());
  }
  attached_ = {};
}

void Channel::send(const Json& message, ByteSpan attached) const {
  std::string frame = to_line(message);
  const FrameHeader header{.has_file = static_cast<uint8_t>(attached.empty() ? 0 : 1),
                           .length = static_cast<uint32_t>(frame.size())};
  frame.insert(0, reinterpret_cast<const char*>(&header), sizeof header);
  const int file = attached.empty() ? -1 : file_holding(attached);
  for (size_t done = 0; done < frame.size();) {
    Envelope envelope(&frame[done], frame.size() - done);
    cmsghdr* control = CMSG_FIRSTHDR(&envelope.message);
    *control = {CMSG_LEN(sizeof file), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(control), &file, sizeof file);
    if (file < 0 || done > 0) {
      envelope.message.msg_controllen = 0;
    }
    const ssize_t sent = sendmsg(socket_, &envelope.message, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) {
      break;
    }
    done += std::max<ssize_t>(sent, 0);
  }
  if (file >= 0) {
    close(file);
  }
}

void Channel::send_error(const std::exception& error) const {
  send({{"exception", error.what()},
        {"bad_input", dynamic_cast<const InputError*>(&error) != nullptr}});
}

// Linux ends a read at the first frame that has a file.
bool Channel::read_some() {
  std::array<char, 16384> chunk{};
  Envelope envelope(chunk.data(), chunk.size());
  const ssize_t count =
      closed_ ? 0 : recvmsg(socket_, &envelope.message, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (count <= 0) {
    closed_ = count == 0 || (errno != EAGAIN && errno != EINTR);
    return false;
  }
  received_.append(chunk.data(), count);
  if (const cmsghdr* control = CMSG_FIRSTHDR(&envelope.message)) {
    std::memcpy(&files_.emplace_back(), CMSG_DATA(control), sizeof(int));
  }
  return true;
}

std::optional<std::string> Channel::take_frame() {
  FrameHeader header;
  if (received_.size() < sizeof header) {
    return std::nullopt;
  }
  std::memcpy(&header, received_.data(), sizeof header);
  closed_ =
      closed_ || header.mark != FrameHeader().mark || (header.has_file != 0 && files_.empty());
  if (closed_ || received_.size() - sizeof header < header.length) {
    return std::nullopt;
  }
  std::string text = received_.substr(sizeof header, header.length);
  received_.erase(0, sizeof header + header.length);
  unmap();
  if (header.has_file != 0) {
    const size_t size = lseek(files_.front(), 0, SEEK_END);
    const void* start = mmap(nullptr, size, PROT_READ, MAP_SHARED, files_.front(), 0);
    const int cause = errno;
    close(files_.front());
    files_.pop_front();
    if (start == MAP_FAILED) {
      throw std::system_error(cause, std::generic_category(), "cannot map a child's tensors");
    }
    attached_ = {static_cast<const std::byte*>(start), size};
  }
  return text;
}

std::optional<Json> Channel::receive(double timeout_seconds) {
  const Clock::time_point start = Clock::now();
  std::optional<std::string> text;
  while (!(text = take_frame())) {
    if (read_some()) {
      continue;
    }
    const double left = timeout_seconds - seconds_since(start);
    if (closed_ || left <= 0) {
      return std::nullopt;
    }
    wait_for_any(std::array{this}, left);
  }
  Json message = Json::parse(*text);
  if (message.contains("exception")) {
    const std::string cause = message["exception"];
    if (message["bad_input"]) {
      throw InputError(cause);
    }
    throw std::runtime_error(cause);
  }
  return message;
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

}  // namespace skew
