#include "base/process/sanitizer.h"

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

#include "base/text.h"

// Null unless a sanitizer's runtime is linked in, whatever flags this file was compiled with.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the runtime's name.
extern "C" [[gnu::weak]] void __sanitizer_set_report_fd(void* descriptor);

namespace skew {
namespace {

// A frame reads "#2 0x55e1 in skew::compiler::(anonymous namespace)::fold(int) fuse.cpp:31:7".
std::string innermost_function(std::string_view report) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  const size_t start = report.find(" in skew::");
  if (start == std::string_view::npos) {
    return "";
  }
  std::string frame(first_line(report.substr(start)));
  for (size_t at = frame.find(anonymous); at != std::string::npos; at = frame.find(anonymous)) {
    frame.erase(at, anonymous.size());
  }
  return frame.substr(0, frame.find_first_of("(<[ ", frame.find("skew::")));
}

}  // namespace

bool is_sanitized_build() {
  return __sanitizer_set_report_fd != nullptr;
}

SanitizerLog::SanitizerLog() {
  if (is_sanitized_build()) {
    file_ = memfd_create("sanitizer-log", MFD_CLOEXEC);
    if (file_ < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot open a log for a worker");
    }
  }
}

SanitizerLog::~SanitizerLog() {
  if (file_ >= 0) {
    close(file_);
  }
}

void SanitizerLog::divert_reports() const {
  if (file_ >= 0) {
    dup2(file_, STDERR_FILENO);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the runtime takes a descriptor in this form.
    __sanitizer_set_report_fd(reinterpret_cast<void*>(static_cast<intptr_t>(file_)));
  }
}

std::string SanitizerLog::text() const {
  if (file_ < 0) {
    return "";
  }
  std::string text(std::max<off_t>(lseek(file_, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file_, text.data(), text.size(), 0), 0));
  return text;
}

std::string described_report(std::string_view log) {
  constexpr std::string_view label = "SUMMARY: ";
  const size_t start = log.find(label);
  if (start == std::string_view::npos) {
    return "";
  }
  const std::string_view summary = first_line(log.substr(start + label.size()));
  const std::string_view tool_and_error =
      summary.substr(0, summary.find(' ', summary.find(' ') + 1));
  return formatted("{}{}\n\n{}", tool_and_error, innermost_function(log),
                   trimmed(log.substr(0, start + label.size() + summary.size())));
}

}  // namespace skew
