#include "graph/yaml/case_edit.h"

#include <algorithm>
#include <span>

#include <yaml-cpp/yaml.h>

#include "base/text.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view heading = "expect:";

// "expect:" and a line for each.
std::string section_of(const std::vector<Expectation>& expectations) {
  const std::string text = to_yaml(Case{.expectations = expectations});
  const size_t start = text.find(formatted("\n{}\n", heading));
  return start == std::string::npos ? "" : text.substr(start + 1);
}

bool has_content(std::string_view line) {
  return !trimmed(line).empty() && !trimmed(line).starts_with('#');
}

// The comments on a target's expectation, or above it, stay above that target's.
std::string with_comments_of(Lines old, std::string section) {
  std::string waiting;
  for (const std::string_view line : old) {
    if (const std::string comment = comments_in(line); !comment.empty()) {
      waiting += "  " + comment;
    }
    if (has_content(line)) {
      const std::string_view item = trimmed(line);
      const size_t same = item.starts_with("- {")
                              ? section.find(formatted("  {},", item.substr(0, item.find(','))))
                              : std::string::npos;
      const size_t first = section.find("\n  - ") + 1;
      section.insert(same == std::string::npos ? first : same, std::exchange(waiting, ""));
    }
  }
  return section;
}

bool differs_only_in(const std::string& section, std::string_view before,
                     const std::string& after) {
  try {
    YAML::Node old_root = YAML::Load(std::string(before));
    YAML::Node new_root = YAML::Load(after);
    const bool has_section =
        YAML::Dump(new_root["expect"]) == YAML::Dump(YAML::Load(section)["expect"]);
    old_root.remove("expect");
    new_root.remove("expect");
    return has_section && YAML::Dump(old_root) == YAML::Dump(new_root);
  } catch (const YAML::Exception&) {
    return false;
  }
}

}  // namespace

std::optional<std::string> with_expectations(std::string_view text,
                                             const std::vector<Expectation>& expectations) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const auto start =
      std::ranges::find_if(lines, [](std::string_view line) { return line.starts_with(heading); });
  auto end = start;
  for (auto line = start; line != lines.end(); ++line) {
    if (has_content(*line)) {
      if (line != start && !line->starts_with(' ') && !line->starts_with("- ")) {
        break;
      }
      end = line + 1;
    }
  }
  const std::string section = section_of(expectations);
  const char* line_end = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
  std::string edited = join(Lines(lines.begin(), start), "\n");
  edited += edited.empty() || (start == lines.end() && edited.ends_with('\n')) ? "" : "\n";
  edited += join(split(with_comments_of(Lines(start, end), section), '\n'), line_end);
  edited += join(Lines(end, lines.end()), "\n");
  return differs_only_in(section, text, edited) ? std::optional(edited) : std::nullopt;
}

std::string comments_in(std::string_view text) {
  return join(split(text, '\n'), "", [](std::string_view line) {
    const size_t start = line.find('#');
    return start == std::string_view::npos ? "" : formatted("{}\n", trimmed(line.substr(start)));
  });
}

}  // namespace skew
