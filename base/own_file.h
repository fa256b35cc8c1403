// skew replaces or deletes only what it can tell that it wrote, and it tells by a checksum. A
// file's last line holds its own; a file that can have no such line is vouched for by one beside
// it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace skew {

// The text of a folder's files, by name.
using Files = std::map<std::string, std::string>;

// One that a command writes among files that may be the user's. The checksum covers the author and
// the file's name too, so a copy under another name, or another command's output, is the user's.
struct OwnFile {
  enum class Syntax : uint8_t { yaml, markup, prose };

  std::filesystem::path path;
  std::string author = "skew";
  Syntax syntax = Syntax::yaml;
  // What shows that a file with no checksum is from a release that wrote none. Since it may have
  // been edited, it is then set aside.
  std::string earlier_mark;

  // For before any work. Throws an InputError, which names the file, if something is in the way.
  void claim() const;
  // These two set aside whatever is not skew's, since by now a refusal would lose work.
  void write(std::string_view content) const;
  void remove() const;
  // With files that belong beside it. Throws as `claim` does, before it writes any.
  void write_with(std::string content, const Files& companions) const;
};

std::string checksum_of(std::string_view bytes);
// Whether this is a plain file with that checksum.
bool has_checksum(const std::filesystem::path& path, std::string_view checksum);
// A YAML file's text, without the lines that an OwnFile has added.
std::string without_checksums(std::string_view text);

// A link counts, even one that leads nowhere.
bool is_there(const std::filesystem::path& path);
// Throws an InputError unless nothing is there, or a file that holds just `content`.
void claim_vacant(const std::filesystem::path& path, std::string_view content = "");
// The same for when the work is done: what is in the way is set aside.
void make_way(const std::filesystem::path& path, std::string_view content);

// "NAME.~1~", or the next such name that is free.
std::filesystem::path spare_name_for(const std::filesystem::path& path);

}  // namespace skew
