#include "graph/print/python_package.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <string>

namespace skew {

std::span<const PythonFile> python_package() {
  static const auto files = std::to_array<PythonFile>({
#include "python_package.inc"
  });
  return files;
}

std::string_view python_file(std::string_view path) {
  const std::span files = python_package();
  const auto found = std::ranges::find(files, path, &PythonFile::path);
  if (found == files.end()) {
    throw std::logic_error("the Python package has no " + std::string(path));
  }
  return found->text;
}

}  // namespace skew
