#include "base/process/scratch_folder.h"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// Machines that share a temporary folder may not see each other's locks.
std::string scratch_prefix() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return formatted("skew-{:06x}-", stable_hash(host.data()) >> 40U);
}

// Its maker locks a scratch folder, and then marks it. So one with a mark and no lock was left by a
// process that was killed.
constexpr const char* scratch_mark = ".skew-scratch";

int lock_folder(const fs::path& folder) {
  const int lock = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0) {
    close(lock);
    return -1;
  }
  return lock;
}

void remove_abandoned(const fs::path& base) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(base, ignored)) {
    struct stat mark{};
    if (entry.path().filename().string().starts_with(scratch_prefix()) &&
        lstat((entry.path() / scratch_mark).c_str(), &mark) == 0 && mark.st_uid == getuid()) {
      if (const int lock = lock_folder(entry.path()); lock >= 0) {
        fs::remove_all(entry.path(), ignored);
        close(lock);
      }
    }
  }
}

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) : owner_(getpid()) {
  const fs::path base = parent.empty() ? fs::temp_directory_path() : parent;
  make_output_folder(base);
  remove_abandoned(base);
  std::string name = fs::absolute(base / (scratch_prefix() + "XXXXXX"));
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(),
                            "cannot create a folder in " + base.string());
  }
  path_ = name;
  lock_ = lock_folder(path_);
  if (lock_ >= 0) {
    write_file(path_ / scratch_mark, "");
  }
}

ScratchFolder::~ScratchFolder() {
  if (getpid() == owner_) {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
    close(lock_);
  }
}

}  // namespace skew
