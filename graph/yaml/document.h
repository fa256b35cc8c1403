// A YAML file as people save it, with errors that give file, line and column.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <yaml-cpp/yaml.h>

namespace skew {

class Document {
 public:
  struct Entry {
    std::string name;
    YAML::Node key;
    YAML::Node value;
  };

  // Takes UTF-8 or UTF-16, with or without a byte-order mark, and any line ending.
  // Only a document with a `folder` may name files, and only files in that folder.
  Document(std::string_view bytes, std::string file_name, std::filesystem::path folder = {});

  const std::filesystem::path& folder() const { return folder_; }
  const YAML::Node& root() const { return root_; }

  // These check the node's shape; `what` names it in the error. An empty value is an empty
  // collection.
  std::vector<Entry> entries(const YAML::Node& node, std::string_view what) const;
  std::vector<Entry> entries(const YAML::Node& node, std::string_view what,
                             const std::vector<std::string>& keys) const;
  std::vector<YAML::Node> items(const YAML::Node& node, std::string_view what) const;
  std::string text(const YAML::Node& node, std::string_view what) const;
  bool flag(const YAML::Node& node, std::string_view what) const;

  // These throw an InputError. The second points at an offset into the node's text.
  [[noreturn]] void fail(const YAML::Node& node, std::string_view cause) const;
  [[noreturn]] void fail(const YAML::Node& node, size_t offset, std::string_view cause) const;

 private:
  [[noreturn]] void fail_at(size_t position, std::string_view cause) const;
  void spend(const YAML::Node& node) const;

  std::string file_name_;
  std::filesystem::path folder_;
  std::string source_;
  YAML::Node root_;
  mutable size_t items_read_ = 0;  // Aliases let a small file name a huge collection.
};

}  // namespace skew
