#include "reports/render/terminal.h"

#include <cstdlib>
#include <iostream>

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/text.h"

namespace skew {
namespace {

bool is_terminal() {
  const char* kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

size_t terminal_width() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

StatusLine::StatusLine() : live_(is_terminal()), shown_(std::chrono::steady_clock::now()) {}

bool StatusLine::is_due() const {
  using namespace std::chrono_literals;
  return std::chrono::steady_clock::now() - shown_ >= (live_ ? 200ms : 10'000ms);
}

void StatusLine::show(std::string_view status) {
  shown_ = std::chrono::steady_clock::now();
  showing_ = live_;
  // A line that wraps could not be rewritten.
  std::cerr << (live_ ? formatted("\r{}\x1b[K", status.substr(0, terminal_width() - 1))
                      : formatted("{}\n", status));
}

void StatusLine::say(std::string_view line) {
  clear();
  std::cerr << formatted("{}\n", line);
}

void StatusLine::clear() {
  if (showing_) {
    std::cerr << "\r\x1b[K";
    showing_ = false;
  }
}

std::string duration_text(double seconds) {
  const auto whole = static_cast<int64_t>(seconds);
  if (whole < 60) {
    return formatted("{}s", whole);
  }
  return whole < 3600 ? formatted("{}m{:02}s", whole / 60, whole % 60)
                      : formatted("{}h{:02}m", whole / 3600, whole % 3600 / 60);
}

std::string percentage(uint64_t part, uint64_t whole) {
  const double share =
      whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
  return formatted("{:.{}f}%", share, share > 0 && share < 1 ? 2 : 1);
}

}  // namespace skew
