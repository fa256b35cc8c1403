// Temporary folders that do not outlive their use, even after a kill.
#pragma once

#include <filesystem>

#include <sys/types.h>

namespace skew {

// A new folder, removed with all its content by the process that made it, or if that is killed,
// when the next one is made beside it.
class ScratchFolder {
 public:
  // Inside `parent`, or inside the system's temporary folder if that is empty.
  explicit ScratchFolder(const std::filesystem::path& parent = {});
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  pid_t owner_;
  int lock_ = -1;
};

}  // namespace skew
