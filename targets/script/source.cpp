#include "targets/script/source.h"

namespace skew {
namespace {

Json ask_about_source(Worker& worker, std::string_view what, Json given) {
  given.update({{"do", "source"}, {"what", what}});
  return worker.ask(given);
}

// A path need not be UTF-8, which JSON must be.
Json place_of(const UserScript& script) {
  const std::string path = std::filesystem::absolute(script.path);
  return std::vector<uint8_t>(path.begin(), path.end());
}

}  // namespace

std::string prelude_of(Worker& worker, const UserScript& script, size_t line) {
  return ask_about_source(worker, "prelude", {{"script", place_of(script)}, {"line", line}});
}

std::string movable_source(Worker& worker, const UserScript& script) {
  return ask_about_source(worker, "movable",
                          {{"script", place_of(script)}, {"arguments", script.arguments}});
}

std::string with_backend(Worker& worker, const std::string& source, const std::string& backend) {
  return ask_about_source(worker, "with_backend", {{"source", source}, {"backend", backend}});
}

std::string runnable_alone(Worker& worker, const std::string& source, const Options& options) {
  Json literals = Json::object();
  for (const auto& [name, value] : options) {
    literals[name.substr(name.find('.') + 1)] = to_text(value);
  }
  return ask_about_source(worker, "runnable_alone", {{"source", source}, {"options", literals}});
}

SourceEdit edit_of(Worker& worker, const std::string& source, size_t step, size_t start) {
  const Json answer =
      ask_about_source(worker, "edited", {{"source", source}, {"step", step}, {"start", start}});
  if (!answer.contains("source")) {
    return {.has_step = !answer.contains("is_past_the_last")};
  }
  return {.index = answer.at("index"), .source = answer.at("source")};
}

}  // namespace skew
