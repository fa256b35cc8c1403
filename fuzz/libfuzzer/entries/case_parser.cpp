// `skew_fuzz_case_parser`: any bytes are a case that survives being written and read again, or get
// an error that says where they went wrong. Any other exception ends the process.
#include <optional>

#include "base/error.h"
#include "base/text.h"
#include "fuzz/libfuzzer/entries/property.h"
#include "graph/yaml/case_file.h"

namespace skew {
namespace {

bool is_position(std::string_view text) {
  return !text.empty() && text[0] != '0' && text.find_first_not_of("0123456789") == text.npos;
}

std::optional<Case> read_or_refuse(std::string_view text) {
  try {
    return read_case(text, "input");
  } catch (const InputError& error) {
    const std::vector<std::string_view> parts = split(error.what(), ':');
    require(parts.size() > 3 && parts[0] == "input" && is_position(parts[1]) &&
                is_position(parts[2]) && !trimmed(parts[3]).empty(),
            "an error names its file, line, column and cause", error.what());
    return std::nullopt;
  }
}

void check_round_trip(const Case& test) {
  const std::string written = to_yaml(test);
  try {
    const Case again = read_case(written);
    require(again == test, "a case that is written and read again is the same",
            formatted("{}\nbecame\n\n{}", written, to_yaml(again)));
  } catch (const InputError& error) {
    require(false, "what skew writes, it can read", formatted("{}\n{}", written, error.what()));
  }
}

}  // namespace
}  // namespace skew

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  if (const auto test = skew::read_or_refuse({reinterpret_cast<const char*>(data), size})) {
    skew::check_round_trip(*test);
  }
  return 0;
}
