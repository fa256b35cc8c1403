#include "graph/yaml/call_reader.h"

#include "base/algorithm.h"
#include "graph/yaml/value_reader.h"

namespace skew {
namespace {

int64_t read_count(const Document& document, const Document::Entry& entry) {
  constexpr int64_t most = 100;
  const Value value = read_literal(document, entry.value);
  if (!value.is<int64_t>() || value.as<int64_t>() < 1 || value.as<int64_t>() > most) {
    document.fail(entry.value,
                  formatted("{} must be a whole number from 1 to {}", entry.name, most));
  }
  return value.as<int64_t>();
}

DType read_dtype_among(const Document& document, const Document::Entry& entry,
                       const std::vector<DType>& allowed) {
  const DType dtype = read_enum(document, entry.value, dtype_names);
  if (!contains(allowed, dtype)) {
    document.fail(entry.value,
                  formatted("{} takes {}", entry.name,
                            join(allowed, " or ", [](DType one) { return dtype_names[one]; })));
  }
  return dtype;
}

}  // namespace

void read_call_modes(const Document& document, const YamlNode& with, Call& call) {
  using enum DType;
  for (const Document::Entry& entry :
       document.entries(with, "with",
                        {"after", "export", "again", "grad", "autocast", "default_dtype",
                         "backward", "optimizer", "rounds", "accumulate"})) {
    const std::string& key = entry.name;
    if (key == "after") {
      call.after = read_enum(document, entry.value, interlude_names);
    } else if (key == "export") {
      call.exported = document.flag(entry.value, key);
    } else if (key == "again") {
      call.again = document.flag(entry.value, key);
    } else if (key == "autocast") {
      call.modes.autocast = read_dtype_among(document, entry, {bfloat16, float16, float32});
    } else if (key == "default_dtype") {
      call.modes.default_dtype = read_dtype_among(document, entry, {float32, float64});
    } else if (key == "optimizer") {
      call.training.optimizer = read_enum(document, entry.value, optimizer_names);
    } else if (key == "rounds" || key == "accumulate") {
      (key == "rounds" ? call.training.rounds : call.training.accumulate) =
          read_count(document, entry);
    } else {
      (key == "grad" ? call.grad : call.backward) = document.flag(entry.value, key);
    }
  }
  if (call.training != Training() && !call.trains()) {
    document.fail(with, "a call that trains needs backward: true, and grad mode on");
  }
}

}  // namespace skew
