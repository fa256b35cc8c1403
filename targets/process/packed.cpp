#include "targets/process/packed.h"

#include "graph/support/algorithm.h"

namespace skew {
namespace {

using Json = nlohmann::json;

constexpr char escape = '\x1b';

Json encoded(const std::vector<Snapshot>& snapshots) {
  return mapped(snapshots, [](const Snapshot& one) {
    return Json::array({one.is_tensor, one.dtype, one.size, one.stride, one.offset,
                        one.requires_grad, one.storage,
                        Json::binary(mapped(one.bytes, std::to_integer<uint8_t>))});
  });
}

std::vector<Snapshot> decoded_snapshots(const Json& json) {
  return mapped(json, [](const Json& one) {
    return Snapshot{one[0],
                    one[1],
                    one[2].get<Ints>(),
                    one[3].get<Ints>(),
                    one[4],
                    one[5],
                    one[6],
                    mapped(one[7].get_binary(), [](uint8_t byte) { return std::byte{byte}; })};
  });
}

Json encoded_call(const Observation& call) {
  if (const std::optional<Failure>& failure = call.failure) {
    return Json::array({failure->type, failure->stage, failure->frame, failure->message});
  }
  return Json::array({encoded(call.outputs), encoded(call.inputs), encoded(call.gradients)});
}

Observation decoded_call(const Json& json) {
  if (json[0].is_number()) {
    return {.failure = Failure{json[0], json[1], json[2], json[3]}};
  }
  return {.outputs = decoded_snapshots(json[0]),
          .inputs = decoded_snapshots(json[1]),
          .gradients = decoded_snapshots(json[2])};
}

}  // namespace

std::string packed(const Json& message) {
  std::string line;
  for (const uint8_t byte : Json::to_cbor(message)) {
    const bool is_special = byte == '\n' || byte == escape;
    line.append(is_special ? 1 : 0, escape);
    line.push_back(static_cast<char>(is_special ? byte + 1 : byte));
  }
  return line;
}

Json unpacked(std::string_view line) {
  std::vector<uint8_t> bytes;
  bytes.reserve(line.size());
  for (size_t i = 0; i < line.size(); ++i) {
    bytes.push_back(line[i] == escape ? line[++i] - 1 : line[i]);
  }
  return Json::from_cbor(bytes);
}

Json to_message(const Observations& calls) {
  return mapped(calls, encoded_call);
}

Observations observations_in(const Json& message) {
  return mapped(message, decoded_call);
}

}  // namespace skew
