#include "fuzz/campaign/corpus.h"

#include <algorithm>

#include "base/algorithm.h"
#include "base/process/child.h"
#include "generator/pieces.h"
#include "graph/yaml/case_file.h"
#include "reports/store/finding.h"
#include "targets/script/host.h"

namespace skew {
namespace {

namespace fs = std::filesystem;

// A finding's folder gives its reduced case alone.
std::vector<Case> cases_at(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) {
    return {load_case(path)};
  }
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
    const fs::path& file = entry.path();
    if (entry.is_regular_file() && is_named_as_case(file) && file.filename() != "original.yaml" &&
        file.filename() != contract_name) {
      files.push_back(file);
    }
  }
  if (files.empty()) {
    throw InputError(formatted("{}: there is no case file in this folder", path.string()));
  }
  std::ranges::sort(files);
  return mapped(files, [](const fs::path& file) { return load_case(file); });
}

// In a child, since the model runs on LibTorch too.
std::vector<Case> pieces_of_script(const Selection& selection, const fs::path& script) {
  Child child([&](Channel& parent) {
    const Case model = ScriptHost(selection, {}).trace(script).test;
    try {
      parent.send(mapped(pieces_of(model), [](const Case& piece) { return to_yaml(piece); }));
    } catch (const ProgramError& error) {
      throw InputError(
          formatted("{}: its compiled call raises: {}", script.string(), first_line(error.what())));
    }
  });
  const std::optional<Json> texts = child.channel().receive();
  if (!texts) {
    throw std::runtime_error(
        formatted("{}: cutting it up ended early: {}", script.string(), to_text(child.end())));
  }
  return mapped(*texts, [](const Json& text) { return read_case(text.get<std::string>()); });
}

}  // namespace

std::vector<Case> load_corpus(const Selection& selection, const fs::path& path) {
  if (path.empty()) {
    return {};
  }
  std::vector<Case> cases = is_script(path) ? pieces_of_script(selection, path) : cases_at(path);
  std::erase_if(
      cases, [&](const Case& test) { return language_of(test) > selection.contract().language; });
  if (cases.empty()) {
    throw InputError(formatted("{}: it gives no case that the target {} can take", path.string(),
                               selection.target));
  }
  return cases;
}

}  // namespace skew
