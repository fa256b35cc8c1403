#include "reports/store/folder.h"

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// As `write_file` names its own.
fs::path draft_of(const fs::path& folder) {
  return folder.parent_path() / formatted(".{}.skew-{}.tmp", folder.filename().string(), getpid());
}

bool is_draft(const fs::path& path) {
  constexpr std::string_view mark = ".skew-";
  const std::string process = path.stem().extension();
  return path.filename().string().starts_with('.') && path.extension() == ".tmp" &&
         process.starts_with(mark) && process.size() > mark.size() &&
         process.find_first_not_of("0123456789", mark.size()) == std::string::npos;
}

// A folder with a lock of its own has another holder.
void remove_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (is_draft(entry.path())) {
      fs::remove_all(entry.path(), ignored);
    } else if (fs::is_directory(entry.symlink_status(ignored)) &&
               !fs::exists(entry.path() / ".lock", ignored)) {
      remove_drafts(entry.path());
    }
  }
}

void write_each(const fs::path& folder, const Files& files) {
  fs::create_directories(folder);
  for (const auto& [name, content] : files) {
    write_file(folder / name, content);
  }
}

void put_in_place(const fs::path& draft, const fs::path& folder, const Files& files) {
  if (!fs::exists(folder)) {
    fs::rename(draft, folder);
    return;
  }
  // Whatever the user has put there stays.
  fs::copy(folder, draft,
           fs::copy_options::recursive | fs::copy_options::skip_existing |
               fs::copy_options::copy_symlinks);
  if (renameat2(AT_FDCWD, draft.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) != 0) {
    for (const auto& file : files) {
      fs::rename(draft / file.first, folder / file.first);
    }
  }
}

}  // namespace

FolderLock::FolderLock(const fs::path& folder, double patience_seconds) {
  constexpr std::chrono::duration<double> pause(0.05);
  make_output_folder(folder);
  file_ = open((folder / ".lock").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666);
  // Some shared filesystems have no locks at all; only a lock that is held counts.
  for (int tries = 0; flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; ++tries) {
    if (tries * pause.count() >= patience_seconds) {
      close(file_);
      throw FolderTaken(formatted("another campaign is running in {}", folder.string()));
    }
    std::this_thread::sleep_for(pause);
  }
  remove_drafts(folder);
}

FolderLock::~FolderLock() {
  close(file_);
}

void write_files(const fs::path& folder, const Files& files) {
  const fs::path draft = draft_of(folder);
  std::error_code ignored;
  try {
    write_each(draft, files);
    put_in_place(draft, folder, files);
  } catch (const std::exception&) {
    fs::remove_all(draft, ignored);
    throw;
  }
  fs::remove_all(draft, ignored);
}

void remove_folder(const fs::path& folder) {
  fs::rename(folder, draft_of(folder));
  fs::remove_all(draft_of(folder));
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code missing;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, missing)) {
    if (!entry.path().filename().string().starts_with('.')) {
      paths.push_back(entry.path());
    }
  }
  std::ranges::sort(paths);
  return paths;
}

uint64_t bytes_in(const fs::path& folder) {
  uint64_t bytes = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code gone;
    const uint64_t size = entry->file_size(gone);
    bytes += gone ? 0 : size;
  }
  return bytes;
}

}  // namespace skew
