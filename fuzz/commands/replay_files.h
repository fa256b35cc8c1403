// Which files a PATH of `skew replay` stands for.
#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace skew {

struct ReplayFile {
  std::filesystem::path path;
  std::filesystem::path folder;  // The one that the user named; empty if they named the file.

  bool in_folder() const { return !folder.empty(); }
};

struct ReplayFiles {
  std::vector<ReplayFile> files;
  std::vector<std::pair<std::string, std::string>> errors;  // What could not be read, and why.
};

// A folder's files come in order, each once, however many links lead to it. Throws an InputError
// for a folder that has nothing to check.
ReplayFiles files_at(const std::filesystem::path& path);

}  // namespace skew
