#include "base/process/openmp_marks.h"

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include <unistd.h>

#include "base/text.h"

namespace skew {

void remove_stale_openmp_marks() {
  constexpr std::string_view stem = "__KMP_REGISTERED_LIB_";
  const std::string user = formatted("_{}", getuid());
  std::error_code ignored;
  for (const auto& file : std::filesystem::directory_iterator("/dev/shm", ignored)) {
    const std::string name = file.path().filename();
    if (name.starts_with(stem) && name.ends_with(user)) {
      const auto process = static_cast<pid_t>(std::strtol(&name[stem.size()], nullptr, 10));
      if (kill(process, 0) != 0 && errno == ESRCH) {
        std::filesystem::remove(file, ignored);
      }
    }
  }
}

}  // namespace skew
