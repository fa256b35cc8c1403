#include "base/own_file.h"

#include <array>
#include <iostream>
#include <optional>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view seal_words = "Written by skew";

// Nothing for a link, a folder or a device, which skew never writes, and for what cannot be read.
std::optional<std::string> bytes_at(const fs::path& path) {
  constexpr size_t most_bytes = size_t{4} << 30U;
  if (std::error_code ignored; !fs::is_regular_file(fs::symlink_status(path, ignored))) {
    return std::nullopt;
  }
  try {
    return read_file(path, most_bytes);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::string last_line_for(const OwnFile& file, std::string_view content) {
  using Brackets = std::pair<std::string_view, std::string_view>;
  constexpr std::array<Brackets, 3> brackets{{{"# ", ""}, {"<!-- ", " -->"}, {"\n", "."}}};
  const auto& [open, close] = brackets[static_cast<size_t>(file.syntax)];
  const std::string checksum = checksum_of(
      formatted("{}/{}/{}", file.author, file.path.filename().string(), checksum_of(content)));
  return formatted("{}Written by {}, checksum {}{}\n", open, file.author, checksum, close);
}

std::string line_for_companion(std::string_view name, std::string_view bytes) {
  return formatted("# {} beside it: {}, checksum {}\n", seal_words, one_line(name),
                   checksum_of(bytes));
}

// An empty file, as mktemp makes one, has nothing to lose.
bool is_unedited(const OwnFile& file, std::string_view text) {
  const size_t length = last_line_for(file, "").size();
  return text.empty() ||
         (text.size() >= length &&
          text.ends_with(last_line_for(file, text.substr(0, text.size() - length))));
}

[[noreturn]] void refuse(const fs::path& path) {
  throw InputError(
      formatted("{} is in the way: skew replaces only what this command wrote and nobody has "
                "edited. Move it, or write elsewhere",
                path.string()));
}

void set_aside(const fs::path& path) {
  const fs::path spare = spare_name_for(path);
  fs::rename(path, spare);
  std::cerr << formatted("skew: {} may hold someone's work, and is now {}\n", path.string(),
                         spare.filename().string());
}

}  // namespace

void OwnFile::claim() const {
  const std::optional<std::string> text = bytes_at(path);
  const bool is_earlier = text && !earlier_mark.empty() &&
                          text->find(earlier_mark) != std::string::npos &&
                          text->find(seal_words) == std::string::npos;
  if (is_there(path) && !is_earlier && !(text && is_unedited(*this, *text))) {
    refuse(path);
  }
}

void OwnFile::write(std::string_view content) const {
  if (const std::optional<std::string> text = bytes_at(path);
      is_there(path) && !(text && (*text == content || is_unedited(*this, *text)))) {
    set_aside(path);
  }
  const std::string lines = formatted("{}{}", content, content.ends_with('\n') ? "" : "\n");
  write_file(path, lines + last_line_for(*this, lines));
}

void OwnFile::remove() const {
  if (const std::optional<std::string> text = bytes_at(path); text && is_unedited(*this, *text)) {
    fs::remove(path);
  } else if (is_there(path)) {
    set_aside(path);
  }
}

void OwnFile::write_with(std::string content, const Files& companions) const {
  claim();
  const std::string before = bytes_at(path).value_or("");
  for (const auto& [name, bytes] : companions) {
    const std::optional<std::string> there = bytes_at(path.parent_path() / name);
    if (!there || before.find(line_for_companion(name, *there)) == std::string::npos) {
      claim_vacant(path.parent_path() / name, bytes);
    }
    content += line_for_companion(name, bytes);
  }
  for (const auto& [name, bytes] : companions) {
    write_file(path.parent_path() / name, bytes);
  }
  write(content);
}

std::string checksum_of(std::string_view bytes) {
  return formatted("{:016x}", stable_hash(bytes));
}

bool has_checksum(const fs::path& path, std::string_view checksum) {
  const std::optional<std::string> bytes = bytes_at(path);
  return bytes && checksum_of(*bytes) == checksum;
}

std::string without_checksums(std::string_view text) {
  const std::string start = formatted("# {}", seal_words);
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase_if(lines, [&](std::string_view line) {
    return line.starts_with(start) && line.find(", checksum ") != std::string_view::npos;
  });
  return join(lines, "\n");
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

void claim_vacant(const fs::path& path, std::string_view content) {
  if (is_there(path) && bytes_at(path) != content) {
    refuse(path);
  }
}

void make_way(const fs::path& path, std::string_view content) {
  if (is_there(path) && bytes_at(path) != content) {
    set_aside(path);
  }
}

fs::path spare_name_for(const fs::path& path) {
  for (int number = 1;; ++number) {
    if (fs::path spare = formatted("{}.~{}~", path.string(), number); !is_there(spare)) {
      return spare;
    }
  }
}

}  // namespace skew
