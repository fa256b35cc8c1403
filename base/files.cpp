#include "base/files.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <unistd.h>

#include "base/error.h"
#include "base/text.h"

namespace skew {

std::string read_file(const std::filesystem::path& path, size_t most_bytes) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) {
    throw InputError(formatted("{}: is a folder, not a file", path.string()));
  }
  std::ifstream file(path, std::ios::binary);
  if (!file) {
    throw InputError(formatted("{}: {}", path.string(), std::generic_category().message(errno)));
  }
  const auto hold_to_limit = [&](size_t bytes) {
    if (bytes > most_bytes) {
      throw InputError(
          formatted("{}: larger than the limit of {} MiB", path.string(), most_bytes >> 20U));
    }
  };
  std::string content;
  // A pipe has no size.
  if (const size_t bytes = std::filesystem::file_size(path, ignored); !ignored) {
    hold_to_limit(bytes);
    content.reserve(bytes);
  }
  std::array<char, 16384> chunk{};
  while (file.read(chunk.data(), chunk.size()) || file.gcount() > 0) {
    hold_to_limit(content.size() + file.gcount());
    content.append(chunk.data(), file.gcount());
  }
  return content;
}

void write_file(const std::filesystem::path& path, std::string_view content) {
  const std::filesystem::path draft =
      path.parent_path() / formatted(".{}.skew-{}.tmp", path.filename().string(), getpid());
  std::ofstream file(draft, std::ios::binary);
  file << content;
  file.close();
  if (!file) {
    const std::error_code cause(errno, std::generic_category());
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw std::system_error(cause, "cannot write " + path.string());
  }
  std::filesystem::rename(draft, path);
}

std::string from_anywhere(const std::string& program) {
  return program.find('/') == std::string::npos ? program
                                                : std::filesystem::absolute(program).string();
}

void make_output_folder(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (!error && access(path.c_str(), W_OK) != 0) {
    error.assign(errno, std::generic_category());
  }
  if (error) {
    throw InputError(
        formatted("cannot write to the folder {}: {}", path.string(), error.message()));
  }
}

}  // namespace skew
