// Progress for people: one line that rewrites itself on a terminal, and plain lines in a log.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace skew {

// Writes to standard error.
class StatusLine {
 public:
  StatusLine();
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;
  ~StatusLine() { clear(); }

  // Whether it is time for `show`: often on a terminal, seldom in a log.
  bool is_due() const;
  void show(std::string_view status);
  // A line that stays.
  void say(std::string_view line);
  void clear();

 private:
  bool live_;
  bool showing_ = false;
  std::chrono::steady_clock::time_point shown_;
};

// "45s", "3m05s", "2h10m"
std::string duration_text(double seconds);
// "12.5%"
std::string percentage(uint64_t part, uint64_t whole);

}  // namespace skew
