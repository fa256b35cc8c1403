// The Python package in python/skew, which the build embeds so that skew needs no file beside it.
#pragma once

#include <span>
#include <string_view>

namespace skew {

struct PythonFile {
  std::string_view path;  // "printed/case.py"
  std::string_view text;
};

std::span<const PythonFile> python_package();
std::string_view python_file(std::string_view path);

}  // namespace skew
