// The flags that several commands or a campaign file share: one table of their names, help and
// meaning, and the values that they come to.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/campaign/plan.h"
#include "fuzz/commands/subjects.h"

namespace skew {

struct Flags {
  Campaign campaign;
  Subjects subjects;
  std::vector<std::string> devices;
  std::vector<std::string> profiles;
  std::optional<size_t> jobs;
  std::optional<Severity> fail_on;
  bool sanitize = false;

  // What is to be checked on a device, which may be empty for the default one.
  Subjects subjects_on(const std::string& device) const;
  // Each target on each device with each profile.
  Plan plan() const;
};

struct Flag {
  std::string_view name;
  std::string_view value;  // As help shows it.
  std::string_view help;
  void (*take)(Flags& flags, const std::string& text);  // It throws an InputError for a bad value.
  bool repeats = false;
};

const Flag& flag_named(std::string_view name);

// The cores that this process may use, which under a scheduler are fewer than the machine's.
size_t available_cores();

}  // namespace skew
