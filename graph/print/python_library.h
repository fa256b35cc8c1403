// Joins what skew prints of a case with the definitions that it uses from real Python files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace skew {

struct PythonScript {
  std::string program;     // It comes first, so it may only define.
  std::string statements;  // They come last.
  // The text of files to take definitions from. Two blank lines stand before each.
  std::vector<std::string_view> sources;
  std::vector<std::string_view> exports;  // Definitions that it must hold, used or not.
  std::string prelude;                    // The user's own code. It stands before the imports.
  bool returns_list = true;               // Otherwise `program` returns its one output as it is.

  std::string imports() const;
  std::string body() const;
  std::string text() const {
    return prelude + (prelude.empty() ? "" : "\n") + imports() + "\n\n" + body();
  }
};

std::vector<std::string_view> names_defined_in(std::string_view source);

}  // namespace skew
