// JUnit XML, as CI servers read it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace skew {

struct JunitCase {
  enum class Result : uint8_t { passed, failure, error, skipped };
  std::string name;
  Result result = Result::passed;
  std::string message;
  std::string detail;
  double seconds = 0;
  std::string output;
};

std::string to_junit(const std::string& suite, const std::vector<JunitCase>& cases);

}  // namespace skew
