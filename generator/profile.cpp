#include "generator/profile.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "base/algorithm.h"
#include "base/files.h"
#include "generator/menu.h"
#include "graph/yaml/value_reader.h"

namespace skew {
namespace {

constexpr int profile_format = 1;
constexpr size_t most_bytes = size_t{1} << 20U;
constexpr double highest_weight = 1000;
constexpr double most_steps = 10'000;

constexpr auto shipped = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "profiles.inc"
});

// A percentage may be typed with its sign.
double read_number(const Document& document, const Document::Entry& entry, double lowest,
                   double highest) {
  std::string text = document.text(entry.value, entry.name);
  if (text.ends_with('%')) {
    text = trimmed(std::string_view(text).substr(0, text.size() - 1));
  }
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != 0 || std::isnan(number) || number < lowest || number > highest) {
    document.fail(entry.value,
                  formatted("{} must be a number from {} to {}", entry.name, lowest, highest));
  }
  return number;
}

int read_whole_number(const Document& document, const Document::Entry& entry, double lowest,
                      double highest) {
  const double number = read_number(document, entry, lowest, highest);
  if (number != std::floor(number)) {
    document.fail(entry.value, formatted("{} must be a whole number", entry.name));
  }
  return static_cast<int>(number);
}

std::map<std::string, double> read_weights(const Document& document, const Document::Entry& section,
                                           const std::vector<std::string>& names) {
  std::map<std::string, double> weights;
  for (const Document::Entry& entry : document.entries(section.value, section.name, names)) {
    weights[entry.name] = read_number(document, entry, 0, highest_weight);
  }
  return weights;
}

std::map<std::string, double> read_shares(const Document& document,
                                          const Document::Entry& section) {
  std::map<std::string, double> shares = read_weights(document, section, profile_names());
  double total = 0;
  for (const auto& [name, percent] : shares) {
    total += percent;
  }
  if (total > 100) {
    document.fail(section.value, "the shares add up to more than 100");
  }
  return shares;
}

void check_format(const Document& document) {
  const std::vector<Document::Entry> entries = document.entries(document.root(), "a profile");
  const auto format = std::ranges::find(entries, "format", &Document::Entry::name);
  if (format == entries.end()) {
    document.fail(document.root(), "the profile has no 'format'");
  }
  if (const std::string text = document.text(format->value, "format");
      text != std::to_string(profile_format)) {
    document.fail(format->value,
                  formatted("this skew reads format {}, not '{}'", profile_format, one_line(text)));
  }
}

Profile read_over(Profile profile, std::string_view text, const std::string& file_name) {
  const Document document(std::string(text), file_name);
  check_format(document);
  profile.name = std::filesystem::path(file_name).stem();
  profile.about.clear();
  std::map<std::string, double> shares;
  profile.shares.clear();
  for (const Document::Entry& entry : document.entries(
           document.root(), "a profile",
           {"format", "about", "steps", "groups", "operators", "features", "shares"})) {
    if (entry.name == "about") {
      profile.about = entry.value.is_null() ? "" : one_line(document.text(entry.value, entry.name));
    } else if (entry.name == "steps") {
      profile.most_steps = read_whole_number(document, entry, 1, most_steps);
    } else if (entry.name == "groups") {
      profile.groups = read_weights(document, entry, group_names());
    } else if (entry.name == "operators") {
      profile.operators = read_weights(document, entry, generated_operators());
    } else if (entry.name == "shares") {
      shares = read_shares(document, entry);
    } else if (entry.name == "features") {
      for (const Document::Entry& feature :
           document.entries(entry.value, entry.name, feature_names.all())) {
        profile.features[static_cast<size_t>(feature_names.parse(feature.name))] =
            read_whole_number(document, feature, 0, 100);
      }
    }
  }
  if (Menu(profile).groups().empty()) {
    document.fail(document.root(), "the profile leaves no operator with a weight above 0");
  }
  profile.shares = std::move(shares);
  if (!profile.operators.empty()) {
    const Menu menu(profile);
    for (const auto& [name, factor] : profile.operators) {
      if (factor > 0 && !menu.draws(name)) {
        document.fail(
            document.root(),
            formatted("the generator cannot draw the operator '{}': none of the profile's "
                      "groups has it",
                      name));
      }
    }
  }
  return profile;
}

}  // namespace

uint64_t Profile::fingerprint() const {
  const auto show = [](const auto& entry) { return formatted("{} {}", entry.first, entry.second); };
  // A campaign that is resumed has stored it, perhaps before the later features were added.
  std::span<const int> used = features;
  while (used.size() > static_cast<size_t>(Feature::huge_sizes) && used.back() == 0) {
    used = used.first(used.size() - 1);
  }
  return stable_hash(formatted("{}; {}; {}; {}{}", most_steps, join(groups, ",", show),
                               join(operators, ",", show), join(used, ","),
                               join(shares, "", show)));
}

Language Profile::language() const {
  Language needed = Language::flat;
  for (size_t i = 0; i < feature_count; ++i) {
    const auto feature = static_cast<Feature>(i);
    needed = always_has(feature) ? std::max(needed, language_for(feature)) : needed;
  }
  return needed;
}

Profile read_profile(std::string_view text, const std::string& file_name) {
  static const Profile defaults = read_over({}, profile_text("default"), "default");
  return read_over(defaults, text, file_name);
}

Profile load_profile(const std::string& name_or_path) {
  std::error_code ignored;
  const bool is_path = name_or_path.find_first_of("./") != std::string::npos ||
                       std::filesystem::is_regular_file(name_or_path, ignored);
  return is_path && !contains(profile_names(), name_or_path)
             ? read_profile(read_file(name_or_path, most_bytes), name_or_path)
             : read_profile(profile_text(name_or_path), name_or_path);
}

std::vector<std::string> profile_names() {
  std::vector<std::string> names = mapped(shipped, [](const auto& entry) {
    return std::filesystem::path(entry.first).stem().string();
  });
  std::ranges::stable_partition(names, [](const std::string& name) { return name == "default"; });
  return names;
}

std::string_view profile_text(std::string_view name) {
  for (const auto& [known, text] : shipped) {
    if (known == formatted("{}.yaml", name)) {
      return text;
    }
  }
  throw InputError(unknown_name("profile", name, profile_names()));
}

}  // namespace skew
