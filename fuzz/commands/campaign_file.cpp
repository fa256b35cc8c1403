#include "fuzz/commands/campaign_file.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>

#include "base/algorithm.h"
#include "base/files.h"
#include "generator/profile.h"
#include "graph/yaml/document.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

constexpr int campaign_format = 1;
constexpr size_t most_bytes = size_t{4} << 20U;
constexpr size_t most_values = 64;

enum class Reading : uint8_t { text, truth, path, program, profile };

struct Key {
  std::string_view name;  // The flag's. One that may be repeated also goes by its plural.
  Reading reading = Reading::text;
  bool repeats = false;
};

constexpr auto keys = std::to_array<Key>({
    {"target", Reading::text, true},
    {"device", Reading::text, true},
    {"profile", Reading::profile, true},
    {"python", Reading::program, true},
    {"fault", Reading::text, true},
    {"op", Reading::text, true},
    {"baseline", Reading::program},
    {"contract", Reading::path},
    {"backend"},
    {"engine"},
    {"sanitize", Reading::truth},
    {"corpus", Reading::path},
    {"seed"},
    {"time"},
    {"cases"},
    {"jobs"},
    {"shard"},
    {"timeout"},
    {"max_findings"},
    {"max_memory"},
    {"max_disk"},
    {"fail_on"},
    {"history", Reading::path},
    {"out", Reading::path},
});

std::string replaced(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

YamlLimits list_limits() {
  YamlLimits limits;
  for (const Key& key : keys) {
    for (const std::string& name : {std::string(key.name), formatted("{}s", key.name)}) {
      if (key.repeats) {
        limits.keys.push_back(
            {name, most_values, formatted("{} may have {} values at most", name, most_values)});
      }
    }
  }
  return limits;
}

class CampaignReader {
 public:
  CampaignReader(const fs::path& path, const SetFlag& set, Policy& policy)
      : document_(read_file(path, most_bytes), path.string(), list_limits()),
        folder_(path.parent_path()),
        set_(set),
        policy_(policy) {}

  void read() {
    const std::vector<Document::Entry> entries = document_.entries(document_.root(), "a campaign");
    std::ranges::for_each(entries, [this](const Document::Entry& entry) { check_kind(entry); });
    for (const Document::Entry& entry : entries) {
      if (entry.name == "title") {
        policy_.title = one_line(text_or_nothing(entry));
      } else if (entry.name == "known") {
        for (const YamlNode& item : document_.items(entry.value, entry.name)) {
          read_known_issue(item);
        }
      } else if (entry.name == "budget" || entry.name == "limits") {
        for (const Document::Entry& inner : document_.entries(entry.value, entry.name)) {
          read_flag(inner);
        }
      } else if (entry.name != "format") {
        read_flag(entry);
      }
    }
  }

 private:
  // Before all else: a later format may have keys that this one does not know.
  void check_kind(const Document::Entry& entry) const {
    if (entry.name == "graph") {
      document_.fail(entry.key, "this is a case, and no campaign; `skew replay` checks it");
    }
    if (entry.name == "format" &&
        document_.text(entry.value, entry.name) != std::to_string(campaign_format)) {
      document_.fail(entry.value, formatted("this skew reads format {}, not '{}'", campaign_format,
                                            one_line(entry.value.text())));
    }
  }

  std::string text_or_nothing(const Document::Entry& entry) const {
    return entry.value.is_null() ? ""
                                 : std::string(trimmed(document_.text(entry.value, entry.name)));
  }

  const Key& key_for(const Document::Entry& entry) const {
    const std::string name = replaced(entry.name, '-', '_');
    std::vector<std::string> known{"format", "title", "known", "budget", "limits"};
    for (const Key& key : keys) {
      known.push_back(formatted("{}{}", key.name, key.repeats ? "s" : ""));
      if (name == key.name || name == known.back()) {
        return key;
      }
      if (key.repeats) {
        known.emplace_back(key.name);
      }
    }
    document_.fail(entry.key, unknown_name("key", entry.name, known));
  }

  // No shell has been at a file's `~`.
  std::string located(const std::string& path) const {
    const char* home = std::getenv("HOME");
    return path.starts_with("~/") && home != nullptr ? home + path.substr(1)
                                                     : (folder_ / path).string();
  }

  std::string value_of(const Key& key, const YamlNode& node) const {
    if (key.reading == Reading::truth) {
      return document_.flag(node, key.name) ? "true" : "false";
    }
    std::string text(trimmed(document_.text(node, key.name)));
    if (text.empty()) {
      document_.fail(node, formatted("{} is empty", key.name));
    }
    std::error_code ignored;
    const bool is_path =
        key.reading == Reading::path || (key.reading == Reading::program && contains(text, '/')) ||
        (key.reading == Reading::profile && !contains(profile_names(), text) &&
         (contains(text, '/') || contains(text, '.') || fs::exists(located(text), ignored)));
    return is_path ? located(text) : text;
  }

  // A key without a value is as good as none.
  void read_flag(const Document::Entry& entry) {
    const Key& key = key_for(entry);
    if (!seen_.insert(key.name).second) {
      document_.fail(entry.key, formatted("'{}' is given twice", key.name));
    }
    const bool is_list = entry.value.is_null() || (key.repeats && entry.value.is_list());
    const std::vector<YamlNode> values =
        is_list ? document_.items(entry.value, entry.name) : std::vector{entry.value};
    for (const YamlNode& node : values) {
      const std::string value = value_of(key, node);
      try {
        set_("--" + replaced(std::string(key.name), '_', '-'), value);
      } catch (const InputError& error) {
        document_.fail(node, formatted("{}: {}", entry.name, error.what()));
      }
    }
  }

  void read_known_issue(const YamlNode& node) {
    KnownIssue issue;
    const std::map<std::string, std::string*> fields{{"signature", &issue.signature},
                                                     {"id", &issue.signature},
                                                     {"target", &issue.target},
                                                     {"note", &issue.note},
                                                     {"link", &issue.link}};
    const auto names = mapped(fields, [](const auto& field) { return field.first; });
    for (const Document::Entry& entry : document_.entries(node, "a known issue", names)) {
      *fields.at(entry.name) = one_line(text_or_nothing(entry));
    }
    if (issue.signature.empty()) {
      document_.fail(node, "a known issue needs the signature or the id from a finding.json");
    }
    policy_.known.push_back(std::move(issue));
  }

  Document document_;
  fs::path folder_;
  const SetFlag& set_;
  Policy& policy_;
  std::set<std::string_view> seen_;
};

}  // namespace

void read_campaign_file(const fs::path& path, const SetFlag& set, Policy& policy) {
  CampaignReader(path, set, policy).read();
}

}  // namespace skew
