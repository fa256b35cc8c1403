// A YAML file as people save it, with errors that give file, line and column.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/yaml/tree.h"

namespace skew {

class Document {
 public:
  struct Entry {
    std::string name;
    YamlNode key;
    YamlNode value;
  };

  // Takes UTF-8, or UTF-16 with a byte-order mark, and any line ending.
  // Only a document with a `folder` may name files, and only files in that folder.
  Document(std::string bytes, std::string file_name, const YamlLimits& limits = {},
           std::filesystem::path folder = {});

  const std::filesystem::path& folder() const { return folder_; }
  YamlNode root() const { return {tree_, 0}; }

  // These check the node's shape; `what` names it in the error. An empty value is an empty
  // collection.
  std::vector<Entry> entries(const YamlNode& node, std::string_view what) const;
  std::vector<Entry> entries(const YamlNode& node, std::string_view what,
                             const std::vector<std::string>& keys) const;
  std::vector<YamlNode> items(const YamlNode& node, std::string_view what) const;
  std::string text(const YamlNode& node, std::string_view what) const;
  bool flag(const YamlNode& node, std::string_view what) const;

  // These throw an InputError. The second points at an offset into the node's text.
  [[noreturn]] void fail(const YamlNode& node, std::string_view cause) const;
  [[noreturn]] void fail(const YamlNode& node, size_t offset, std::string_view cause) const;

 private:
  [[noreturn]] void fail_at(size_t position, std::string_view cause) const;

  std::string file_name_;
  std::filesystem::path folder_;
  std::string source_;
  YamlTree tree_;
};

}  // namespace skew
