#include "graph/print/python_library.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "base/algorithm.h"
#include "base/text.h"

namespace skew {
namespace {

using Words = std::set<std::string_view>;

constexpr std::string_view between_definitions = "\n\n\n";

size_t word_length(std::string_view code) {
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte == '_'; };
  return std::ranges::find_if_not(code, is_letter) - code.begin();
}

// Of the string or comment that the code starts with.
size_t prose_length(std::string_view code) {
  const std::string_view end =
      code[0] == '#' ? "\n" : code.substr(0, code.starts_with(R"(""")") ? 3 : 1);
  size_t at = end.size();
  while (at < code.size() && !code.substr(at).starts_with(end)) {
    at += code[at] == '\\' ? 2 : 1;
  }
  return at + end.size();
}

// Those that are no attribute's, and stand in no string or comment.
void add_names_in(std::string_view code, Words& names) {
  while (!code.empty()) {
    const size_t dot = code[0] == '.' ? 1 : 0;
    const size_t length = word_length(code.substr(dot));
    if (dot == 0 && length > 0) {
      names.insert(code.substr(0, length));
    }
    const bool is_prose = code[0] == '#' || code[0] == '"' || code[0] == '\'';
    const size_t step = is_prose ? prose_length(code) : std::max<size_t>(dot + length, 1);
    code.remove_prefix(std::min(step, code.size()));
  }
}

struct Definition {
  std::string_view name;
  std::string_view text;
  size_t source;
  bool is_used = false;
};

std::vector<Definition> definitions_in(const std::vector<std::string_view>& sources) {
  std::vector<Definition> definitions;
  for (size_t source = 0; source < sources.size(); ++source) {
    const std::string_view file = sources[source];
    for (size_t start = file.find(between_definitions); start != std::string_view::npos;) {
      const size_t end = file.find(between_definitions, start + 1);
      const std::string_view text = file.substr(start, end - start);
      const size_t line = std::min(text.find("\ndef "), text.find("\nclass "));
      const std::string_view name = text.substr(text.find(' ', line) + 1);
      definitions.push_back({name.substr(0, word_length(name)), trimmed(text), source});
      start = end;
    }
  }
  return definitions;
}

struct Usage {
  explicit Usage(const PythonScript& script)
      : names(script.exports.begin(), script.exports.end()),
        definitions(definitions_in(script.sources)) {
    add_names_in(script.program, names);
    add_names_in(script.statements, names);
    for (bool grew = true; std::exchange(grew, false);) {
      for (Definition& definition : definitions) {
        if (!definition.is_used && names.contains(definition.name)) {
          add_names_in(definition.text, names);
          grew = definition.is_used = true;
        }
      }
    }
    std::erase_if(definitions, [](const Definition& definition) { return !definition.is_used; });
  }

  Words names;
  std::vector<Definition> definitions;
};

}  // namespace

std::vector<std::string_view> names_defined_in(std::string_view source) {
  return mapped(definitions_in({source}), &Definition::name);
}

// The name that `import torch._inductor` binds does not tell who needs it, so its file does.
std::string PythonScript::imports() const {
  const Usage usage(*this);
  std::set<std::pair<bool, std::string_view>> standard;
  Words others{"import torch"};
  for (const std::string_view line :
       {"import contextlib", "import os", "import sys", "import unittest"}) {
    if (usage.names.contains(line.substr(line.find(' ') + 1))) {
      standard.emplace(false, line);
    }
  }
  for (size_t source = 0; source < sources.size(); ++source) {
    const bool is_used = contains(mapped(usage.definitions, &Definition::source), source);
    const std::string_view file = sources[source];
    for (const std::string_view line :
         split(file.substr(0, file.find(between_definitions)), '\n')) {
      const bool is_from = line.starts_with("from ") && !line.starts_with("from .");
      const std::string_view name = line.substr(line.rfind(' ') + 1);
      if ((!is_from && !line.starts_with("import ")) ||
          !(contains(name, '.') ? is_used : usage.names.contains(name))) {
        continue;
      }
      if (line.starts_with("import torch") || line.starts_with("import triton")) {
        others.insert(line);
      } else {
        standard.emplace(is_from, line);
      }
    }
  }
  const auto line_of = [](const auto& entry) { return formatted("{}\n", entry.second); };
  return formatted("{}{}{}\n", join(standard, "", line_of), standard.empty() ? "" : "\n",
                   join(others, "\n"));
}

std::string PythonScript::body() const {
  std::vector parts{trimmed(program)};
  append(parts, mapped(Usage(*this).definitions, &Definition::text));
  parts.push_back(trimmed(statements));
  return join(parts, between_definitions) + "\n";
}

}  // namespace skew
