// Reading and writing whole files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace skew {

// Throws an InputError if the file is missing, unreadable or larger than `most_bytes`.
std::string read_file(const std::filesystem::path& path, size_t most_bytes = size_t{64} << 20U);

// Writes beside `path` and renames, so that a reader sees the old file or the new one, whole.
void write_file(const std::filesystem::path& path, std::string_view content);

// A program as it can be named from any folder. One without a slash is left to the PATH.
std::string from_anywhere(const std::string& program);

// Creates a folder that the user named for output. Throws an InputError if that cannot be done.
void make_output_folder(const std::filesystem::path& path);

}  // namespace skew
