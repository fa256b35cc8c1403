// The folders that campaigns, merges and histories keep their state in.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/own_file.h"

namespace skew {

// The folder is in use, or holds a campaign that this one cannot continue.
class FolderTaken : public InputError {
 public:
  using InputError::InputError;
};

// The right to write to a folder. The kernel releases it when the process ends, however it does.
class FolderLock {
 public:
  // Creates the folder, and clears away what a killed holder had half written. Throws FolderTaken
  // if another process still holds it after `patience_seconds`.
  explicit FolderLock(const std::filesystem::path& folder, double patience_seconds = 1);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  int file_;
};

// Adds or replaces these files in one step, so that a reader or a kill sees all of them or none.
// Where the filesystem cannot swap two folders, each file by itself is still whole.
void write_files(const std::filesystem::path& folder, const Files& files);
void remove_folder(const std::filesystem::path& folder);

// What lies directly in a folder and is not hidden, in order. Nothing if there is no such folder.
std::vector<std::filesystem::path> entries_of(const std::filesystem::path& folder);

uint64_t bytes_in(const std::filesystem::path& folder);

}  // namespace skew
