// What a sanitizer said as it ended a child. In a build without sanitizers it never says anything.
#pragma once

#include <string>
#include <string_view>

namespace skew {

bool is_sanitized_build();

// A file in memory, which a parent makes before it forks and reads once the child has ended.
class SanitizerLog {
 public:
  SanitizerLog();
  SanitizerLog(const SanitizerLog&) = delete;
  SanitizerLog& operator=(const SanitizerLog&) = delete;
  ~SanitizerLog();

  int descriptor() const { return file_; }
  // In the child: reports go here from now on, with whatever else it writes to standard error.
  void divert_reports() const;
  std::string text() const;

 private:
  int file_ = -1;
};

// A line that names the error and skew's innermost function, and then the report up to its summary:
// "AddressSanitizer: heap-use-after-free in skew::compiler::fuse\n\n...". Empty if there is none.
std::string described_report(std::string_view log);

}  // namespace skew
