#include "targets/wire.h"

#include "base/algorithm.h"

namespace skew {

Snapshot read_snapshot(const Json& json, ByteSpan attached) {
  const std::string name = json.at("dtype");
  const std::optional<DType> dtype = find_dtype(name);
  if (!dtype) {
    throw ProgramError(formatted("skew cannot read a tensor of {}", name));
  }
  const auto [start, size] = json.value("bytes", std::array<size_t, 2>());
  if (size > 0 && (start > attached.size() || size > attached.size() - start)) {
    throw std::runtime_error("a child's message lacks the bytes of a tensor");
  }
  const ByteSpan bytes = size > 0 ? attached.subspan(start, size) : ByteSpan();
  return {.is_tensor = json.value("is_tensor", true),
          .dtype = *dtype,
          .size = json.at("size").get<Ints>(),
          .stride = json.at("stride").get<Ints>(),
          .offset = json.at("offset"),
          .requires_grad = json.value("requires_grad", false),
          .storage = json.value("storage", -1),
          .bytes = {bytes.begin(), bytes.end()}};
}

Observation read_tensors(const Json& json, ByteSpan attached) {
  const auto read = [&](const char* part) {
    return mapped(json.value(part, Json::array()),
                  [&](const Json& one) { return read_snapshot(one, attached); });
  };
  return {.outputs = read("outputs"), .inputs = read("inputs"), .gradients = read("gradients")};
}

void send_observations(const Channel& channel, const Observations& calls) {
  std::vector<std::byte> attached;
  const auto tensor = [&](const Snapshot& one) {
    append(attached, one.bytes);
    return Json{{"dtype", dtype_names[one.dtype]},
                {"size", one.size},
                {"stride", one.stride},
                {"offset", one.offset},
                {"is_tensor", one.is_tensor},
                {"requires_grad", one.requires_grad},
                {"storage", one.storage},
                {"bytes", {attached.size() - one.bytes.size(), one.bytes.size()}}};
  };
  const Json message = mapped(calls, [&](const Observation& call) {
    if (const std::optional<Failure>& failure = call.failure) {
      return Json::array(
          {failure->type, failure->stage, failure->frame, failure->message, failure->loses_gpu});
    }
    return Json{{"outputs", mapped(call.outputs, tensor)},
                {"inputs", mapped(call.inputs, tensor)},
                {"gradients", mapped(call.gradients, tensor)}};
  });
  channel.send(message, attached);
}

Observations read_observations(const Json& message, ByteSpan attached) {
  return mapped(message, [&](const Json& call) {
    return call.is_array() ? Observation{Failure{call[0], call[1], call[2], call[3], call[4]}}
                           : read_tensors(call, attached);
  });
}

}  // namespace skew
